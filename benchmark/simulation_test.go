package benchmark

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
)

// simulatedWins counts the comparisons, out of 1,000, that find any significant
// difference among models on 30 articles. The first model is better by lead.
func simulatedWins(t *testing.T, models int, lead float64) (wins int) {
	rng := rand.New(rand.NewPCG(uint64(models), 0))
	for range 1000 {
		l := newLedger(CompareOptions{Metrics: []gattina.Metric{gattina.HA}})
		for a := range 30 {
			story, ease := &article{key: fmt.Sprint(a)}, rng.Float64()/2
			l.articles[story.key] = story
			for m := range models {
				ha := ease + rng.Float64()*rng.Float64()/2 + lead*indicator(m == 0) // skewed, as scores are
				model := l.model(fmt.Sprint(m))
				model.entries = append(model.entries, entry{article: story, measures: l.pack(map[measure]float64{gattina.HA: ha})})
			}
		}
		c, _, err := l.compare()
		require.NoError(t, err)
		if slices.ContainsFunc(c.Tests, PairTest.Significant) {
			wins++
		}
	}
	return wins
}

func TestEqualModelsRarelyDiffer(t *testing.T) {
	for _, models := range []int{2, 5, 10} {
		wins := simulatedWins(t, models, 0)
		t.Logf("%d equal models: %d false wins in 1,000", models, wins)
		assert.LessOrEqual(t, wins, 64, "5% of 1,000, plus two standard errors")
	}
	assert.Greater(t, simulatedWins(t, 2, 0.1), 850, "a real lead must be found")
}
