package docs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/abstractiveness"
	"gattina/gattinatest"
	"gattina/internal/stats"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
)

type frankRow struct {
	ID, Source, Text, Reference, Candidate string
	Factuality                             float64
	signals                                map[string]float64 // oriented so that higher should mean more factual
}

// TestAgreementWithFRANK logs the tables of metrics.md.
func TestAgreementWithFRANK(t *testing.T) {
	rows := testrows.Read[frankRow](t, testenv.Data(t, "en_frank.jsonl.gz"))
	items := make([]gattina.Item, len(rows))
	for i, r := range rows {
		items[i] = gattina.Item{Headline: r.Candidate, Article: r.Text, Reference: r.Reference}
		rows[i].signals = map[string]float64{}
		for name, overlap := range map[string]abstractiveness.Overlap{"novel words": abstractiveness.Unigrams, "novel bigrams": abstractiveness.Bigrams} {
			if m, ok := abstractiveness.Of(r.Candidate, r.Text, abstractiveness.Options{Overlap: overlap}); ok {
				rows[i].signals[name] = m.Copied - 1
			}
		}
	}
	names := []string{"novel words", "novel bigrams"}
	chosen := []gattina.Metric{gattina.SA, gattina.SA2, gattina.AR, gattina.AR2}
	results, err := gattinatest.Shared(gattina.Options{Metrics: chosen}).Score(t.Context(), items...)
	require.NoError(t, err)
	for _, m := range chosen {
		names = append(names, string(m))
		for i, r := range results {
			if value, ok := r.Scores[m]; ok {
				rows[i].signals[string(m)] = -value
			}
		}
	}

	var table strings.Builder
	for _, name := range names {
		fmt.Fprintf(&table, "\n| %s |", name)
		for _, source := range []string{"cnndm", "xsum"} {
			n, rho, auc := agreement(rows, source, name)
			fmt.Fprintf(&table, " %d | %.2f | %.2f |", n, rho, auc)
		}
	}
	t.Log("n, Spearman and AUC on cnndm, then on xsum:", table.String())
	t.Log("summaries with an error, by AR's level:", errorsByLevel(rows))

	_, _, plain := agreement(rows, "cnndm", "novel bigrams")
	_, _, ar := agreement(rows, "cnndm", "ar")
	assert.Greater(t, ar, 0.5, "the docs say that AR beats chance")
	assert.Greater(t, plain, ar, "the docs say that novel bigrams beat AR")
}

func agreement(rows []frankRow, source, signal string) (n int, rho, auc float64) {
	var values, ratings, factual, faulty []float64
	for _, r := range rows {
		if value, ok := r.signals[signal]; ok && r.Source == source {
			values, ratings = append(values, value), append(ratings, r.Factuality)
			if r.Factuality == 1 {
				factual = append(factual, value)
			} else {
				faulty = append(faulty, value)
			}
		}
	}
	return len(values), stats.Spearman(values, ratings), stats.AUC(factual, faulty)
}

func errorsByLevel(rows []frankRow) (table string) {
	for _, level := range []abstractiveness.Level{abstractiveness.Normal, abstractiveness.Look, abstractiveness.Urgent} {
		table += fmt.Sprintf("\n| %s |", level)
		for _, source := range []string{"cnndm", "xsum"} {
			var n, faulty int
			for _, r := range rows {
				if value, ok := r.signals["ar"]; ok && r.Source == source && abstractiveness.LevelOf(-value) == level {
					if n++; r.Factuality < 1 {
						faulty++
					}
				}
			}
			table += fmt.Sprintf(" %d of %d (%.0f%%) |", faulty, n, 100*float64(faulty)/float64(n))
		}
	}
	return table
}
