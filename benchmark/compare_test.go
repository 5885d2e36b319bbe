package benchmark_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

// storedRow is a row on article number n, scored earlier.
func storedRow(model string, n int, ha float64) dataset.Row {
	return dataset.Row{
		Model: model, Text: fmt.Sprint("Articolo ", n), Title: fmt.Sprint("Titolo ", n), Candidate: "Riapre il museo",
		File: model + ".jsonl", Line: n + 1,
		Fields: dataset.Fields{
			{Name: "format", Value: 1}, {Name: "article_key"},
			{Name: "scores", Value: json.RawMessage(fmt.Sprintf(`{"ha":%v}`, ha))}, {Name: "signature", Value: "one"},
		},
	}
}

// storedRun has a row for each score, on the articles from first on.
func storedRun(model string, first int, scores ...float64) (rows []dataset.Row) {
	for i, ha := range scores {
		rows = append(rows, storedRow(model, first+i, ha))
	}
	return rows
}

func failedOn(model string, n int) []dataset.Row {
	row := storedRow(model, n, 1)
	row.Error = "no reply"
	return []dataset.Row{row}
}

func streamOf(runs ...[]dataset.Row) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		for _, row := range slices.Concat(runs...) {
			if !yield(row, nil) {
				return
			}
		}
	}
}

func compareStored(t testing.TB, runs ...[]dataset.Row) *benchmark.Comparison {
	t.Helper()
	c, err := benchmark.Compare(t.Context(), nil, streamOf(runs...), benchmark.CompareOptions{Controls: -1})
	require.NoError(t, err)
	return c
}

// board words each standing as rank, name, n, failed and mean ha.
func board(standings []benchmark.Standing) (rows []string) {
	for _, s := range standings {
		rows = append(rows, fmt.Sprintf("%d %s n=%d failed=%d %.3f", s.Rank, s.Name, s.N, s.Failed, s.Scores[gattina.HA].Mean))
	}
	return rows
}

func sampleNews(t *testing.T) (gattina.Scorer, []dataset.Row) {
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin})
	require.NoError(t, err)
	t.Cleanup(func() { judge.Close() })
	rows, err := dataset.ReadAll(dataset.Options{}, "../examples/news.jsonl", "../examples/news-b.jsonl")
	require.NoError(t, err)
	return judge, rows
}

func TestCompareTestsAllPairs(t *testing.T) {
	c := compareStored(t, storedRun("c", 0, .1, .3, .2, .25), storedRun("a", 0, .9, .8, .7, .85), storedRun("b", 0, .8, .85, .5, .6))
	assert.Equal(t, []string{"1 a n=4 failed=0 0.812", "2 b n=4 failed=0 0.688", "3 c n=4 failed=0 0.212"}, board(c.Models))
	var ps, corrected []float64
	for _, test := range c.Tests {
		ps, corrected = append(ps, test.P), append(corrected, test.Holm)
	}
	// scipy.stats.ttest_rel of a and b, a and c, b and c.
	want := []float64{0.15518171533, 0.0034369455006, 0.014271463996}
	assert.InEpsilonSlice(t, want, ps, 1e-8)
	assert.InEpsilonSlice(t, []float64{want[0], 3 * want[1], 2 * want[2]}, corrected, 1e-8)
	assert.Contains(t, c.Verdict(), "may be chance: it is not significantly ahead of b.")

	assert.Contains(t, compareStored(t, storedRun("c", 0, .1, .3, .2, .25), storedRun("a", 0, .9, .8, .7, .85)).Verdict(), "a leads on ha, and the lead is real")
}

func TestCompareGivesEqualMeansOneRank(t *testing.T) {
	c := compareStored(t, storedRun("b", 0, .5, .7), storedRun("a", 0, .5, .7))
	assert.Equal(t, []string{"1 a n=2 failed=0 0.600", "1 b n=2 failed=0 0.600"}, board(c.Models))
	assert.Contains(t, c.Verdict(), "No model leads")
}

func TestCompareGivesNoGainForFailingOnHardArticles(t *testing.T) {
	c := compareStored(t, storedRun("steady", 0, .9, .8, .1), storedRun("picky", 0, .8, .7), failedOn("picky", 2), failedOn("broken", 0))
	assert.Equal(t, []string{"1 steady n=2 failed=0 0.850", "2 picky n=2 failed=1 0.750", "0 broken n=0 failed=1 0.000"}, board(c.Models))
	assert.Contains(t, board(c.Whole), "0 steady n=3 failed=0 0.600")
	assert.Contains(t, c.Notes, "picky failed on 1 of its articles, which are in none of its means.")
}

func TestCompareCountsAnArticleOnce(t *testing.T) {
	c := compareStored(t, failedOn("a", 1), storedRun("a", 0, .2, .9), storedRun("a", 0, .4), storedRun("a", 0, .3))
	assert.Equal(t, []string{"1 a n=2 failed=0 0.600"}, board(c.Models), "and a mended failure is none")
}

func TestCompareWithoutSharedArticles(t *testing.T) {
	c := compareStored(t, storedRun("a", 0, .2, .4), storedRun("b", 2, .5, .7))
	assert.Equal(t, []string{"1 b n=2 failed=0 0.600", "2 a n=2 failed=0 0.300"}, board(c.Models))
	assert.Empty(t, c.Tests)
	assert.Contains(t, c.Verdict(), "share no articles, so they cannot be tested in pairs")

	c = compareStored(t, storedRun("a", 0, .2, .4), storedRun("b", 2, .5, .7), storedRun("c", 2, .1, .2))
	require.Len(t, c.Tests, 1)
	assert.Equal(t, "b c", c.Tests[0].A+" "+c.Tests[0].B)
}

func TestCompareDoesNotPairRowsWithNoArticle(t *testing.T) {
	rows := slices.Concat(storedRun("a", 0, .2, .4), storedRun("b", 0, .5, .7))
	for i := range rows {
		rows[i].Text, rows[i].Title, rows[i].Candidate = "", "", fmt.Sprint("Titolo ", i%2)
	}
	c := compareStored(t, rows)
	assert.Equal(t, []string{"1 b n=2 failed=0 0.600", "2 a n=2 failed=0 0.300"}, board(c.Models))
	assert.Empty(t, c.Tests)
}

func TestCompareBySource(t *testing.T) {
	rows := slices.Concat(storedRun("a", 0, .9, .7, .1), storedRun("b", 0, .5, .3, .6))
	for i := range rows {
		rows[i].Source = []string{"nord", "nord", "sud"}[i%3]
	}
	sources := compareStored(t, rows).Sources
	require.Len(t, sources, 2)
	assert.Equal(t, []string{"1 a n=2 failed=0 0.800", "2 b n=2 failed=0 0.400"}, board(sources[0].Models))
	assert.Equal(t, []string{"1 b n=1 failed=0 0.600", "2 a n=1 failed=0 0.100"}, board(sources[1].Models))
}

func TestCompareRefusals(t *testing.T) {
	with := func(name string, value any) []dataset.Row {
		row := storedRow("b", 4, .5)
		row.Fields = row.Fields.With(dataset.Field{Name: name, Value: value})
		return append(storedRun("a", 0, .5), row)
	}
	var crowd []dataset.Row
	for n := range 501 {
		crowd = append(crowd, storedRow(fmt.Sprint(n), n, .5))
	}
	for want, c := range map[string]struct {
		rows []dataset.Row
		by   gattina.Metric
	}{
		`b.jsonl:5 has "two"`:              {rows: with("signature", "two")},
		"b.jsonl:5: ":                      {rows: with("scores", json.RawMessage(`{"ha":"high"}`))},
		"b.jsonl:5: the row has no scores": {rows: with("judged", "the headline before it was edited")},
		"limit of 500 models":              {rows: crowd},
		"no rows":                          {},
		"every row is a failed row":        {rows: failedOn("a", 0)},
		"cannot rank by ar":                {storedRun("a", 0, .5), gattina.AR},
		"have scores only for [ha]":        {storedRun("a", 0, .5), gattina.Overall},
	} {
		_, err := benchmark.Compare(t.Context(), nil, streamOf(c.rows), benchmark.CompareOptions{By: c.by})
		assert.ErrorContains(t, err, want)
	}
}

func TestCompareControlsAndHabits(t *testing.T) {
	judge, rows := sampleNews(t)
	c, err := benchmark.Compare(t.Context(), judge, streamOf(rows), benchmark.CompareOptions{Exhibits: true})
	require.NoError(t, err)
	require.Len(t, c.Controls, 3)
	human, first, another := c.Controls[0], c.Controls[1], c.Controls[2]
	for _, control := range c.Controls {
		assert.Zero(t, control.Rank)
		assert.Equal(t, 12, control.N)
	}
	assert.NotContains(t, human.Scores, gattina.RougeL, "a title is not its own reference")
	assert.Greater(t, human.Scores[gattina.HA].Low, another.Scores[gattina.HA].High)
	assert.Zero(t, first.Scores[gattina.SA].Mean, "the first sentence is wholly copied")

	b := c.Models[slices.IndexFunc(c.Models, func(s benchmark.Standing) bool { return s.Name == "model-b" })]
	assert.Greater(t, b.Habits.Colon.Mean, .8)
	assert.Less(t, c.Titles.Colon.Mean, .1)
	assert.Equal(t, 12, c.Titles.Colon.N)
	assert.Greater(t, b.Best[0].Score, b.Scores[c.By].Mean)
	assert.Less(t, b.Worst[0].Score, b.Scores[c.By].Mean)

	firstAuthors := map[string]bool{}
	for _, article := range c.Blind {
		require.Len(t, article.Headlines, 3)
		firstAuthors[article.Headlines[0].Author] = true
	}
	assert.Greater(t, len(firstAuthors), 1, "a headline's place must not give its author away")
}

func TestCompareTablesAreRectangular(t *testing.T) {
	judge, rows := sampleNews(t)
	for name, change := range map[string]func(*dataset.Row){
		"titles alone":     func(r *dataset.Row) { r.Human, r.Model = true, dataset.HumanModel },
		"no titles":        func(r *dataset.Row) { r.Title = "" },
		"no articles":      func(r *dataset.Row) { r.Text = "" },
		"empty candidates": func(r *dataset.Row) { r.Candidate = "" },
	} {
		changed := slices.Clone(rows)
		for i := range changed {
			change(&changed[i])
		}
		c, err := benchmark.Compare(t.Context(), judge, streamOf(changed), benchmark.CompareOptions{Exhibits: true})
		require.NoError(t, err, name)
		assert.NotContains(t, c.Markdown(), "NaN", name)
		for _, table := range c.Report().Tables {
			for _, row := range table.Rows {
				assert.Len(t, row.Cells, len(table.Header), "%s: %s", name, table.Title)
			}
		}
	}
}

func TestCompareGoesOnWithoutControls(t *testing.T) {
	judge, _ := sampleNews(t)
	for want, err := range map[string]error{"another signature": nil, "no network": errors.New("no network")} {
		c, err := benchmark.Compare(t.Context(), nil, streamOf(storedRun("a", 0, .2, .4)), benchmark.CompareOptions{
			ControlScorer: func(string, []gattina.Metric) (gattina.Scorer, error) { return judge, err },
		})
		require.NoError(t, err)
		assert.Empty(t, c.Controls)
		assert.Contains(t, strings.Join(c.Notes, " "), want)
	}
}

func TestCompareIgnoresOrder(t *testing.T) {
	judge, rows := sampleNews(t)
	for i, row := range rows[:9] {
		row.Candidate, row.Source = row.Title, "Altra fonte"
		if i%2 == 0 {
			row.Model, row.Error = "model-b", "no reply"
		}
		rows = append(rows, row)
	}
	rows = rows[1:] // model-a lacks an article
	rng := rand.New(rand.NewPCG(1, 2))
	var want string
	for range 5 {
		c, err := benchmark.Compare(t.Context(), judge, streamOf(rows), benchmark.CompareOptions{Controls: 5, Exhibits: true})
		require.NoError(t, err)
		assert.Contains(t, c.Notes, "The control rows are scored on a fixed random sample of 5 of the 11 articles.")
		got := fmt.Sprintf("%+v", *c) // with every digit
		if want == "" {
			want = got
		}
		require.Equal(t, want, got)
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
}

func TestCompareStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := benchmark.Compare(ctx, nil, streamOf(storedRun("a", 0, .5)), benchmark.CompareOptions{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestCompareOutputsKeepNamesAsText(t *testing.T) {
	c := compareStored(t, storedRun("=a_b|<i>&\\x{\n\x1b", 0, .5, .6), storedRun("z", 0, .1))
	assert.Contains(t, c.Markdown(), `| 1 | =a\_b\|&lt;i>&amp;\\x{   | 1 | 0 | **0.500** |`)
	assert.Contains(t, c.LaTeX(), `1 & =a\_b\textbar\allowbreak{}\textless{}i\textgreater{}\&\textbackslash{}x\{   & 1 & 0 & \textbf{0.500} \\`)
	assert.Contains(t, c.Markdown(), "Signature: `one`")
	assert.Contains(t, c.LaTeX(), `Signature: \texttt{one}`)

	var csv strings.Builder
	w, err := dataset.NewWriter(&csv, "csv")
	require.NoError(t, err)
	for _, record := range c.Records() {
		require.NoError(t, w.Write(record))
	}
	require.NoError(t, w.Close())
	assert.Contains(t, csv.String(), `"'=a_b`)
	assert.NotContains(t, csv.String()+c.Markdown(), "NaN")
}

// BenchmarkCompare compares 5 scored runs of 30,000 rows, already read, with articles of about 3 KB.
func BenchmarkCompare(b *testing.B) {
	news, err := dataset.ReadAll(dataset.Options{}, "../examples/news.jsonl")
	require.NoError(b, err)
	rng := rand.New(rand.NewPCG(1, 2))
	var rows []dataset.Row
	for n := range 30_000 {
		sample := news[n%len(news)]
		sample.Text = fmt.Sprintln(sample.Text, sample.Text, n)
		key := dataset.Field{Name: "article_key", Value: sample.Key()}
		for model := range 5 {
			row := storedRow(fmt.Sprint(model), n, rng.Float64())
			row.Text, row.Title, row.Candidate, row.Source, row.Fields = sample.Text, sample.Title, sample.Candidate, sample.Source, row.Fields.With(key)
			rows = append(rows, row)
		}
	}
	for b.Loop() {
		require.Equal(b, 30_000, compareStored(b, rows).Shared)
	}
}
