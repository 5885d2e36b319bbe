package head_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/lexical"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
	"gattina/internal/tfidf"
)

// These tests need no data: they use the fictional sample articles, which no head was fitted on.
func TestBuiltinHeadsOnTheSamples(t *testing.T) { testSamples(t, gattina.Builtin) }

func TestRealCompactHeadsOnTheSamples(t *testing.T) {
	testenv.RealModels(t)
	testSamples(t, gattina.Compact)
}

func testSamples(t *testing.T, profile gattina.Profile) {
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: profile, Metrics: []gattina.Metric{gattina.HA, gattina.NS}})
	require.NoError(t, err)
	defer judge.Close()
	score := func(metric gattina.Metric, headline, article string) float64 {
		results, err := judge.Score(t.Context(), gattina.Item{Headline: headline, Article: article})
		require.NoError(t, err)
		return results[0].Scores[metric]
	}
	rows := testrows.Read[struct{ Title, Candidate, Text string }](t, "../../examples/news.jsonl")
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.Text)
	}
	corpus := tfidf.New(texts)

	t.Run("a headline must say something", func(t *testing.T) {
		for i, row := range rows {
			k := corpus.Keywords(i, 3)
			framed := func(frame string) float64 {
				return score(gattina.HA, lexical.Capitalise(fmt.Sprintf(frame, k[0], k[1], k[2])), row.Text)
			}
			assert.Less(t, framed("Il caso %s: cosa sappiamo su %s e %s"), 0.5, k)
			assert.Less(t, framed("%s, %s e %s: tutte le novità"), 0.5, k)
			// HA was fitted on no frame like this one, so it only has to lose.
			assert.Less(t, framed("Sotto il segno di %s, pensando a %s e %s"), score(gattina.HA, row.Title, row.Text), k)
		}
	})
	t.Run("a heading that repeats the headline supports nothing", func(t *testing.T) {
		stranger, article := rows[1].Title, rows[0].Text
		assert.InDelta(t, score(gattina.HA, stranger, article), score(gattina.HA, stranger, stranger+"\n"+article), 1e-9)
	})
	t.Run("Title Case never helps, and capitals throughout do no harm", func(t *testing.T) {
		for _, row := range rows {
			for _, headline := range []string{row.Title, row.Candidate} {
				plain, words := score(gattina.NS, headline, row.Text), strings.Fields(headline)
				for i, word := range words {
					words[i] = lexical.Capitalise(word)
				}
				assert.LessOrEqual(t, score(gattina.NS, strings.Join(words, " "), row.Text), plain, headline)
				if profile == gattina.Builtin {
					assert.GreaterOrEqual(t, score(gattina.NS, strings.ToUpper(headline), row.Text), plain-0.05, headline)
				}
			}
		}
		assert.Less(t, score(gattina.NS, "Api: Nuova Frontiera della Ricerca", rows[0].Text), 0.5)
	})
}
