package benchmark_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

func compareWords(t *testing.T, by gattina.Metric, runs ...[]dataset.Row) *benchmark.Comparison {
	t.Helper()
	c, err := benchmark.Compare(t.Context(), wordJudge{}, streamOf(runs...), benchmark.CompareOptions{By: by, Exhibits: true})
	require.NoError(t, err)
	return c
}

var (
	honest = written("honest", "vero", "vero", "forse", "vero", "vero", "vero")
	liar   = written("liar", "falso", "falso", "falso", "falso", "falso falso", "falso")
)

func titlesAlone() []dataset.Row {
	rows := slices.Clone(honest)
	for i := range rows {
		rows[i].Model, rows[i].Candidate, rows[i].Human = dataset.HumanModel, "", true
	}
	return rows
}

func TestCompareRanksByQualityWhereItHasTheSameParts(t *testing.T) {
	c := compareWords(t, "", honest, liar)
	assert.Contains(t, c.Verdict(), "honest leads on quality, and the lead is real")
	assert.Empty(t, c.AheadOnFacts)
	assert.Regexp(t, `\| quality \| facts \| with fact \| with doubt \| ha \|\n.*\n\| 1 \| honest .* \| 0% \| 17% \| .*\n\| 2 \| liar .* \| 100% \| 0% \| `, c.Markdown())
	assert.Equal(t, 1.0, c.Records()[1].Get("fact_share"))
	assert.NotContains(t, c.Controls[0].Scores, gattina.Quality, "the human title has no reference")
	assert.Contains(t, c.Controls[0].Scores, gattina.Facts)
	assert.Contains(t, c.Controls[1].Scores, gattina.Quality)

	c = compareWords(t, "", honest, titlesAlone())
	assert.Equal(t, gattina.HA, c.By)
	assert.Contains(t, strings.Join(c.Notes, " "), "do not all have quality from the same parts")

	c = compareWords(t, "", titlesAlone())
	assert.Equal(t, gattina.Quality, c.By)
	assert.Contains(t, c.Controls[0].Scores, gattina.Quality, "no model has a reference either")

	// An article that lacks a title lacks it for every model.
	patchy := slices.Concat(honest, liar)
	patchy[0].Title, patchy[len(honest)].Title = "", ""
	assert.Equal(t, gattina.Quality, compareWords(t, "", patchy).By)
	assert.Equal(t, gattina.Quality, compareWords(t, "", honest, liar, written("broken", "boh")).By)
}

func TestVerdictWarnsOfALeaderThatIsBehindOnFacts(t *testing.T) {
	c := compareWords(t, gattina.HA, honest, liar)
	assert.Regexp(t, `^liar leads on ha, .* But it is significantly behind honest on facts`, c.Verdict())
	assert.True(t, slices.ContainsFunc(c.Records(), func(r dataset.Fields) bool { return r.Text("kind") == "facts_test" && r.Text("against") == "liar" }))

	sloppy := written("sloppy", "falso", "vero", "vero", "vero", "vero", "vero")
	assert.NotContains(t, compareWords(t, gattina.HA, honest, sloppy).Verdict(), "facts", "one error in six may be chance")
}

func TestVerdictCountsRivalsWithLongNames(t *testing.T) {
	var rows []dataset.Row
	for i := range 8 {
		rows = append(rows, storedRun(fmt.Sprintf("meta-llama/Meta-Llama-3.1-%d0B-Instruct-Turbo", i), 0, .1, .9-float64(i)/100, .5)...)
	}
	assert.Contains(t, compareStored(t, rows).Verdict(), "it is not significantly ahead of 7 other models.")
}

func TestNoHeadlineIsAmongBothTheBestAndTheWorst(t *testing.T) {
	for articles := 1; articles <= 8; articles++ {
		for _, tied := range []bool{false, true} {
			var scores []float64
			for i := range articles {
				scores = append(scores, map[bool]float64{false: float64(i) / 10, true: .5}[tied])
			}
			c, err := benchmark.Compare(t.Context(), nil, streamOf(storedRun("m", 0, scores...)), benchmark.CompareOptions{Exhibits: true})
			require.NoError(t, err)
			m := c.Models[0]
			assert.Len(t, m.Best, min(3, (articles+1)/2))
			assert.Len(t, m.Worst, min(3, articles/2))
			assert.Equal(t, slices.Max(scores), m.Best[0].Score)
			for _, worst := range m.Worst {
				assert.NotContains(t, m.Best, worst)
				assert.Equal(t, slices.Min(scores), m.Worst[0].Score)
			}
		}
	}
}

func TestRetypedArticlesPair(t *testing.T) {
	typed := func(model, text string, scores ...float64) []dataset.Row {
		rows := storedRun(model, 0, scores...)
		for i := range rows {
			rows[i].Text = fmt.Sprint(text, i)
		}
		return rows
	}
	straight, curly := typed("a", `L'isola "nuova" di 3 km `, .9, .8, .7), typed("b", "L’isola “nuova” di 3\u00a0km ", .5, .3, .4)
	// This model's articles were dropped after scoring, which leaves only their stored keys.
	dropped := typed("c", "L’isola “nuova” di 3\u00a0km ", .1, .2, .1)
	for i, row := range dropped {
		dropped[i].Text, dropped[i].Fields = "", row.Fields.With(dataset.Field{Name: "article_key", Value: row.Key()})
	}
	c := compareStored(t, dropped, straight, curly)
	assert.Equal(t, 3, c.Shared)
	assert.Len(t, c.Tests, 3)
	assert.Equal(t, 3, c.Titles.Words.N)
	assert.Equal(t, c.Markdown(), compareStored(t, curly, straight, dropped).Markdown())
	assert.Zero(t, compareStored(t, straight, typed("b", `L'isola "vecchia" di 3 km `, .5, .3, .4)).Shared)
}
