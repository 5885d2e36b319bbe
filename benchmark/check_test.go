package benchmark_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/check"
	"gattina/dataset"
	"gattina/dataset/xlsx"
)

// A wordJudge takes its orders from a headline's words: "falso" is a fact, "forse" a doubt and "boh" a
// failure. Facts is 0.9 less 0.4 for each of the first and 0.2 for each of the second. HA is 0.9 for a false
// headline and else 0.8, plus a little for the article's length. Quality is their product.
type wordJudge struct{}

func (wordJudge) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, _ error) {
	for _, item := range items {
		r := gattina.Result{Signature: "words", Findings: []check.Finding{}}
		facts, ha := 0.9, 0.8+float64(len(item.Article)%7)/1000
		for _, word := range strings.Fields(item.Headline) {
			finding := check.Finding{Field: item.Field, Kind: check.Number, Message: "says [1]", Evidence: "Two\nlines."}
			switch word {
			case "falso":
				finding.Group, facts, ha = check.Fact, facts-0.4, 0.9
			case "forse":
				finding.Group, facts = check.Doubt, facts-0.2
			case "boh":
				r.Err = errors.New("no reply")
			}
			if finding.Group != "" {
				r.Findings = append(r.Findings, finding)
			}
		}
		r.Scores = map[gattina.Metric]float64{gattina.HA: ha, gattina.Facts: facts, gattina.Quality: facts * ha}
		results = append(results, r)
	}
	return results, nil
}

// written has a row for each headline, on the articles from 0 on.
func written(model string, headlines ...string) (rows []dataset.Row) {
	for i, headline := range headlines {
		rows = append(rows, dataset.Row{
			ID: fmt.Sprint(i), Model: model, Candidate: headline, Title: fmt.Sprint("Titolo ", i), Text: "Un articolo breve" + strings.Repeat(" lungo", i),
		})
	}
	return rows
}

func collect(t *testing.T, rows iter.Seq2[benchmark.Scored, error]) (all []benchmark.Scored) {
	t.Helper()
	for s, err := range rows {
		require.NoError(t, err)
		all = append(all, s)
	}
	return all
}

func audited(t *testing.T, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) *benchmark.Audit {
	t.Helper()
	var audit benchmark.Audit
	for s, err := range benchmark.Check(t.Context(), scorer, rows, benchmark.CheckOptions{}) {
		require.NoError(t, err)
		require.NoError(t, audit.Add(s))
	}
	return &audit
}

func TestFindingsAreStoredAndReadBackInEveryFormat(t *testing.T) {
	rows := written("m", "vero", "falso forse", "forse", "boh")
	for _, name := range []string{"a.jsonl", "a.csv", "a.tsv", "a.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		out, err := dataset.Create(path, nil, xlsx.Format)
		require.NoError(t, err)
		for _, s := range collect(t, benchmark.Score(t.Context(), wordJudge{}, streamOf(rows))) {
			require.NoError(t, out.Write(s.Output()))
		}
		require.NoError(t, out.Close())

		stored, err := dataset.ReadAll(dataset.Options{Formats: []dataset.Format{xlsx.Format}}, path)
		require.NoError(t, err)
		result, err := benchmark.Stored(stored[1])
		require.NoError(t, err)
		require.Len(t, result.Findings, 2, name)
		assert.Equal(t, check.Number, result.Findings[1].Kind)

		model := compareStored(t, stored).Models[0]
		assert.Equal(t, []any{3, 1, 1.0 / 3, 2.0 / 3}, []any{model.Findings.Fact.N, model.Failed, model.Findings.Fact.Mean, model.Findings.Doubt.Mean}, name)

		again := benchmark.Scored{Row: stored[1], Result: gattina.Result{Signature: "no facts"}}
		assert.Nil(t, again.Output().Get("findings"), "findings come with facts, and not otherwise")
	}
}

func TestFailOn(t *testing.T) {
	noArticle, withKicker := written("m", "vero"), written("m", "vero")
	noArticle[0].Text = " … "
	withKicker[0].Extras = []dataset.Extra{{Role: dataset.Kicker, Column: "occhiello", Text: "falso"}}
	for want, rows := range map[string][]dataset.Row{
		"m: 1 of 2 rows have a fact finding": written("m", "vero", "falso"),
		"m: 1 of 1 rows have a fact finding": withKicker,
		"1 of 2 rows failed":                 written("m", "vero", "boh"),
		"1 of 1 rows have no article":        noArticle,
	} {
		err := benchmark.FailOn(check.Fact, &audited(t, wordJudge{}, streamOf(rows)).Summary)
		assert.ErrorIs(t, err, benchmark.ErrGate)
		assert.ErrorContains(t, err, want)
	}

	doubtful := &audited(t, wordJudge{}, streamOf(written("m", "forse"))).Summary
	assert.NoError(t, benchmark.FailOn(check.Fact, doubtful))
	assert.ErrorContains(t, benchmark.FailOn(check.Doubt, doubtful), "a doubt finding")
	assert.ErrorContains(t, benchmark.FailOn(check.Style, doubtful), "a doubt finding")
	doubtful.Skip(errors.New("broken"))
	assert.ErrorContains(t, benchmark.FailOn(check.Fact, doubtful), "1 bad row skipped")
	assert.ErrorContains(t, benchmark.Gate{gattina.Facts: 0}.Check(doubtful), "1 bad row skipped")

	partly := summaryOf(t, gattina.Facts, 0.9)
	require.NoError(t, partly.Add(benchmark.Scored{Row: dataset.Row{Model: "m"}}))
	assert.ErrorContains(t, benchmark.Gate{gattina.Facts: 0.5}.Check(partly), "1 of 2 rows have no facts")

	blind := audited(t, echoScorer{}, streamOf(written("m", "1")))
	assert.ErrorIs(t, benchmark.FailOn(check.Fact, &blind.Summary), benchmark.ErrGate)
	assert.Contains(t, blind.FirstError, "it must compute facts")
	assert.ErrorContains(t, benchmark.FailOn(check.Fact, summaryOf(t, gattina.HA, 1)), "were not checked")
}

func TestAuditPutsTheWorstFirstAndGivesRates(t *testing.T) {
	rows := written("m", "forse", "vero", "falso", "boh", "forse forse forse", "falso falso", "vero")
	rows[6].Text = ""
	for i := range rows {
		rows[i].Author = []string{"Anna", "Bruno"}[i%2]
	}
	audit := audited(t, wordJudge{}, streamOf(rows))
	ids := func(stories []benchmark.Story) (ids string) {
		for _, story := range stories {
			ids += story.ID
		}
		return ids
	}
	assert.Equal(t, "5240", ids(audit.Worst))
	assert.Equal(t, "36", ids(audit.NotChecked))
	assert.Equal(t, map[check.Group]int{check.Fact: 2, check.Doubt: 2, "": 1}, audit.Gravest)
	anna := audit.ByAuthor()[0]
	assert.Equal(t, []any{"Anna", 3, 1, 1.0 / 3, 2.0 / 3}, []any{anna.Name, anna.N, anna.Failed, anna.Findings.Fact.Mean, anna.Findings.Doubt.Mean})
}

func TestAuditMemoryDoesNotGrowWithTheArchive(t *testing.T) {
	held := func(stories int) uint64 {
		audit := audited(t, wordJudge{}, func(yield func(dataset.Row, error) bool) {
			for i := range stories {
				row := dataset.Row{Candidate: "forse", Text: "Un articolo breve", Author: fmt.Sprint(i), Source: fmt.Sprint(i)}
				if i == stories-1 {
					row.Candidate = "falso"
				}
				yield(row, nil)
			}
		})
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		assert.Equal(t, "falso", audit.Worst[0].Texts[0].Text, "the worst may come last")
		assert.Equal(t, stories-1, audit.Gravest[check.Doubt])
		return stats.HeapAlloc
	}
	assert.Less(t, held(15_000), held(1_500)+500_000)
}
