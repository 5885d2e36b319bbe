package gattina_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"gattina"
)

var museum = gattina.Item{
	Headline:  "Sabato la città riavrà il museo",
	Article:   "Il museo della città riapre sabato, dopo due anni di lavori al tetto.",
	Reference: "Riapre il museo civico",
}

// ownMetrics are gattina's own, taken before any test defines another.
var ownMetrics = gattina.AllMetrics()

func open(t testing.TB, opts gattina.Options) *gattina.Judge {
	t.Helper()
	judge, err := gattina.Open(context.Background(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, judge.Close()) })
	return judge
}

func score(t testing.TB, s gattina.Scorer, items ...gattina.Item) []gattina.Result {
	t.Helper()
	results, err := s.Score(t.Context(), items...)
	require.NoError(t, err)
	require.Len(t, results, len(items))
	return results
}

func present(r gattina.Result) []gattina.Metric { return slices.Collect(maps.Keys(r.Scores)) }

func codes(r gattina.Result) (codes []string) {
	for _, note := range r.Notes {
		codes = append(codes, note.Code)
	}
	return codes
}

func metrics(names string) (metrics []gattina.Metric) {
	for name := range strings.FieldsSeq(names) {
		metrics = append(metrics, gattina.Metric(name))
	}
	return metrics
}

func TestWordMetrics(t *testing.T) {
	// The article has 13 words. The headline has 6, of which it copies 4 words, 1 bigram of 5
	// and a subsequence of 2; the reference has 4, and copies 3, 1 of 3, and 2.
	cube := func(x float64) float64 { return x * x * x }
	want := map[gattina.Metric]float64{
		"rouge_1": 2 * 2.0 / 10, "rouge_2": 2 * 1.0 / 8, "rouge_l": 2 * 2.0 / 10,
		"sa": 156.0 / 19 * cube(2.0/6), "sa_2": 156.0 / 19 * cube(4.0/5), "sa_l": 156.0 / 19 * cube(4.0/6),
		"ra": 104.0 / 17 * cube(1.0/4), "ra_2": 104.0 / 17 * cube(2.0/3), "ra_l": 104.0 / 17 * cube(2.0/4),
		"ar":   cube(2.0/6) / (cube(1.0/4) + 1e-8),
		"ar_2": cube(4.0/5) / (cube(2.0/3) + 1e-8),
		"ar_l": cube(4.0/6) / (cube(2.0/4) + 1e-8),
	}
	got := score(t, open(t, gattina.Options{Metrics: slices.Collect(maps.Keys(want))}), museum)[0]
	assert.InDeltaMapValues(t, want, got.Scores, 1e-12)
	assert.Empty(t, got.Notes)
}

func TestStemming(t *testing.T) {
	item := gattina.Item{Headline: "Ministri divisi", Reference: "Ministro diviso"}
	exact := score(t, open(t, gattina.Options{Metrics: metrics("rouge_l")}), item)[0]
	stemmed := score(t, open(t, gattina.Options{Metrics: metrics("rouge_l"), Stem: true}), item)[0]
	assert.Equal(t, 0.0, exact.Scores[gattina.RougeL])
	assert.Equal(t, 1.0, stemmed.Scores[gattina.RougeL])
	assert.NotEqual(t, exact.Signature, stemmed.Signature)
}

func TestMissingInputsMakeMetricsAbsent(t *testing.T) {
	judge := open(t, tiny(t, gattina.DefaultMetrics()...))
	for want, item := range map[string]gattina.Item{
		"rouge_l sbert ha ns overall facts quality ra sa ar": museum,
		"rouge_l sbert ns":       {Headline: museum.Headline, Article: "<p>?!</p>", Reference: museum.Reference},
		"ha ns facts quality sa": {Headline: museum.Headline, Article: museum.Article, Reference: " - "},
		"ns":                     {Headline: museum.Headline},
	} {
		assert.ElementsMatch(t, metrics(want), present(score(t, judge, item)[0]))
	}
}

func TestAbsentAbstractivenessHasANote(t *testing.T) {
	judge := open(t, gattina.Options{Metrics: metrics("ra ar sa_2 ar_2")})
	results := score(t, judge,
		gattina.Item{Headline: museum.Headline, Article: museum.Article, Reference: "Sabato riapre"},
		gattina.Item{Headline: "Riapertura", Article: museum.Article, Reference: museum.Reference})
	assert.ElementsMatch(t, metrics("ra sa_2 ar_2"), present(results[0]))
	assert.Equal(t, []string{gattina.NoteCopiedReference}, codes(results[0]))
	assert.ElementsMatch(t, metrics("ra ar"), present(results[1]))
	assert.Equal(t, []string{gattina.NoteTooShort}, codes(results[1]))
}

func TestAHeadlineWithNoWordsScoresZero(t *testing.T) {
	judge := open(t, tiny(t, metrics("rouge_l sbert ha ns overall sa ar")...))
	for _, empty := range []string{"", "   ", "?!", "&nbsp;\u00ad"} {
		results := score(t, judge, gattina.Item{Headline: empty, Article: museum.Article, Reference: museum.Reference}, museum)
		assert.Equal(t, map[gattina.Metric]float64{"rouge_l": 0, "sbert": 0, "ha": 0, "ns": 0, "overall": 0}, results[0].Scores)
		assert.Equal(t, []string{gattina.NoteEmptyHeadline}, codes(results[0]))
		assert.Equal(t, score(t, judge, museum)[0], results[1])
	}
}

func TestEverySpellingOfATextScoresTheSame(t *testing.T) {
	for _, opts := range []gattina.Options{tiny(t, ownMetrics...), {Profile: gattina.Builtin}} {
		results := score(t, open(t, opts), museum,
			gattina.Item{Headline: norm.NFD.String(museum.Headline), Article: norm.NFD.String(museum.Article), Reference: museum.Reference},
			gattina.Item{
				Headline:  "Sa\u00adbato la citt&agrave; riavr&#224; il museo",
				Article:   "<p>Il <b>museo</b> della citt&agrave; riapre sabato,\r\ndopo due anni di lavori al tetto.</p>",
				Reference: "<h1>Riapre il museo civico</h1>",
			})
		assert.Equal(t, results[0].Scores, results[1].Scores)
		assert.Equal(t, results[0].Scores, results[2].Scores)
	}
}

func TestLimits(t *testing.T) {
	judge := open(t, gattina.Options{Metrics: metrics("sa")})
	score(t, judge, gattina.Item{Headline: strings.Repeat("a ", 32<<10), Article: strings.Repeat("a ", 512<<10)})

	_, err := judge.Score(t.Context(), museum, gattina.Item{Article: strings.Repeat("a", 1<<20+1)})
	assert.EqualError(t, err, "item 1: the article has 1048577 bytes, over the limit of 1 MiB")
	var at *gattina.ItemError
	require.ErrorAs(t, err, &at)
	assert.Equal(t, 1, at.Index)
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]gattina.Options{
		`unknown profile "large"`: {Profile: "large"},
		`unknown metric "bleu"`:   {Metrics: metrics("ha bleu")},
		"threads is -1":           {Threads: -1},
	} {
		_, err := gattina.Open(t.Context(), opts)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzScore(f *testing.F) {
	f.Add(museum.Headline, museum.Article, museum.Reference)
	f.Add("[SEP] \xff İ \u0300", "</p>"+strings.Repeat("a", 10_000), "🙂 [PAD]")
	judges := []*gattina.Judge{open(f, tiny(f, ownMetrics...)), open(f, gattina.Options{Profile: gattina.Builtin, Stem: true})}
	f.Fuzz(func(t *testing.T, headline, article, reference string) {
		if len(headline)+len(article)+len(reference) > 64<<10 {
			t.Skip()
		}
		for _, judge := range judges {
			for m, value := range score(t, judge, gattina.Item{Headline: headline, Article: article, Reference: reference})[0].Scores {
				assert.True(t, value >= 0 || m == gattina.SBERT || m == gattina.Overall, "%s is %v", m, value)
				assert.True(t, value <= 1 || !m.HigherIsBetter(), "%s is %v", m, value)
			}
		}
	})
}
