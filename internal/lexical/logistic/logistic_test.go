package logistic

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With no penalty, the best logit for a feature is the log of its odds.
func TestFitFindsTheOdds(t *testing.T) {
	one, two := []uint32{1}, []uint32{2}
	m := Model{Cells: 4}
	params, err := m.Fit(t.Context(), []Example{{one, nil, true, 0.3}, {one, nil, false, 0.1}, {two, nil, true, 0.1}, {two, nil, false, 0.5}},
		func(step int, _ []float64) bool { return step < 50 })
	require.NoError(t, err)
	table := m.Table(params)
	assert.InDelta(t, math.Log(3), table.Logit(one), 0.02)
	assert.InDelta(t, math.Log(0.2), table.Logit(two), 0.02)
}
