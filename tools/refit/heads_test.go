package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/stats"
	"gattina/internal/testenv"
	"gattina/train"
)

// These tests guard the figures of docs/models.md. Each bound leaves room for a refit's luck, and no more.
func TestBuiltinHeadsKeepTheirAccuracy(t *testing.T) {
	testHeads(t, &profile{name: "builtin"}, 1)
}

func TestRealCompactHeadsKeepTheirAccuracy(t *testing.T) {
	testenv.RealModels(t)
	testenv.Data(t, "")
	encoder, _, err := gattina.OpenEncoder(t.Context(), gattina.Options{Precision: gattina.Fast})
	require.NoError(t, err)
	defer encoder.Close()
	ha := testHeads(t, &profile{name: "compact", encoder: encoder}, 4)
	assert.Greater(t, stats.Mean(ha.values["paraphrase with no names above 0.5"]).Mean, 0.68)
}

// testHeads measures on one in so many of the test split's rows.
func testHeads(t *testing.T, p *profile, sample uint32) *tally {
	folder, err := filepath.Abs(testenv.Data(t, ""))
	require.NoError(t, err)
	t.Chdir("../..")
	p.data = newData(folder, false)
	sampled := func(r row) bool { return r.test && oneIn(2*sample+1, r) }

	ha, err := p.openHA(t.Context(), holdout{})
	require.NoError(t, err)
	var figures tally
	require.NoError(t, measureTricks(t.Context(), ha, p.data, func(r row) bool { return oneIn(sample, r) }, &figures))
	require.NoError(t, p.measureParaphrases(t.Context(), ha, &figures))
	mean := func(name string) float64 {
		require.NotEmpty(t, figures.values[name], name)
		return stats.Mean(figures.values[name]).Mean
	}
	assert.Less(t, mean("hard triplets: errors"), 0.08)
	assert.Greater(t, mean("own title above 0.5"), 0.87)
	assert.Less(t, mean("unrelated title above 0.5"), 0.03)
	assert.Less(t, mean("beats the title: all unseen kinds"), 0.11)

	ns, err := p.openNS(t.Context(), holdout{})
	require.NoError(t, err)
	rows, s := where(slices.Concat(p.data.human(), p.data.generated()), sampled), scores{}
	require.NoError(t, s.add(t.Context(), ns, rows))
	report, err := train.EvalNS(t.Context(), scorer(func(item gattina.Item) (float64, error) { return s[item.Headline], nil }), titles(rows), train.Options{})
	require.NoError(t, err)
	assert.Greater(t, report.BalancedAccuracy.Mean, 0.86)
	assert.Greater(t, report.AUC, 0.94)
	return &figures
}
