package stats_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/stats"
)

func TestAgreesWithSciPy(t *testing.T) {
	stored, err := os.ReadFile("testdata/scipy.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, stored)
	flat := func(e stats.Estimate) []float64 { return []float64{e.Mean, e.Low, e.High} }
	for line := range bytes.Lines(stored) {
		var c struct {
			A, B, Mean, Difference, Share []float64
			P, Median, Spearman, AUC      float64
			Wins                          int
		}
		require.NoError(t, json.Unmarshal(line, &c))
		n := len(c.A)
		difference, p := stats.PairedT(c.A, c.B)
		assert.InDeltaSlice(t, c.Mean, flat(stats.Mean(c.A)), 1e-10, "mean of %d", n)
		assert.InDeltaSlice(t, c.Difference, flat(difference), 1e-10, "difference of %d", n)
		assert.InEpsilon(t, c.P, p, 1e-9, "p of %d", n)
		assert.InDeltaSlice(t, c.Share, flat(stats.Proportion(c.Wins, n)), 1e-10, "share of %d", n)
		assert.InDelta(t, c.Median, stats.Median(c.A), 1e-12, "median of %d", n)
		assert.InDelta(t, c.Spearman, stats.Spearman(c.A, c.B), 1e-12, "Spearman of %d", n)
		assert.InDelta(t, c.AUC, stats.AUC(c.A, c.B[1:]), 1e-12, "AUC of %d", n)
	}
}

func TestHolm(t *testing.T) {
	// In order: 5×0.005, 4×0.01, 3×0.03, then 2×0.04 lifted to the step before, and 1×0.6.
	assert.InDeltaSlice(t, []float64{0.04, 0.09, 0.09, 0.025, 0.6}, stats.Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6}), 1e-15)
	assert.Equal(t, []float64{1, 1}, stats.Holm([]float64{0.7, 0.7}))
}

func TestSamplesWithoutSpread(t *testing.T) {
	_, p := stats.PairedT([]float64{1, 2, 3}, []float64{1, 2, 3})
	assert.InDelta(t, 1, p, 0)
	_, p = stats.PairedT([]float64{2, 3, 4}, []float64{1, 2, 3})
	assert.Zero(t, p)
}

func TestUndefinedIsNaN(t *testing.T) {
	_, p := stats.PairedT([]float64{1}, []float64{1})
	for name, value := range map[string]float64{
		"mean of none":     stats.Mean(nil).Mean,
		"interval of one":  stats.Mean([]float64{1}).Low,
		"share of none":    stats.Proportion(0, 0).Mean,
		"median of none":   stats.Median(nil),
		"test of one pair": p,
		"constant ranks":   stats.Spearman([]float64{1, 1}, []float64{1, 2}),
		"no negatives":     stats.AUC([]float64{1}, nil),
	} {
		assert.True(t, math.IsNaN(value), name)
	}
}

func TestMeanIgnoresOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	xs := make([]float64, 1000)
	for i := range xs {
		xs[i] = rng.ExpFloat64()
	}
	want := stats.Mean(xs)
	rng.Shuffle(len(xs), func(i, j int) { xs[i], xs[j] = xs[j], xs[i] })
	assert.Equal(t, want, stats.Mean(xs))
}
