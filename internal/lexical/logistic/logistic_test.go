package logistic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With no penalty, the best logit for a feature is the log of its odds.
func TestFitFindsTheOdds(t *testing.T) {
	one, two := []uint32{1}, []uint32{2}
	m := Model{Cells: 4}
	params, err := m.Fit(t.Context(), []Example{{one, nil, true, 0.3, 0}, {one, nil, false, 0.1, 0}, {two, nil, true, 0.1, 0}, {two, nil, false, 0.5, 0}},
		func(step int, _ []float64) bool { return step < 50 })
	require.NoError(t, err)
	table := m.Table(params)
	assert.InDelta(t, math.Log(3), table.Logit(one), 0.02)
	assert.InDelta(t, math.Log(0.2), table.Logit(two), 0.02)
}

func TestEachExpertFindsItsOwnOdds(t *testing.T) {
	one := []uint32{1}
	tables, err := FitExperts(t.Context(), []Example{{one, nil, true, 0.3, 0}, {one, nil, false, 0.1, 0}, {one, nil, false, 0.6, 1}}, 4, rand.New(rand.NewPCG(1, 1)))
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{math.Log(3), math.Log(0.5)}, []float64{tables[0].Logit(one), tables[1].Logit(one)}, 0.05)
}
