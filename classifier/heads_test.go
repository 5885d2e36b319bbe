package classifier_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/classifier"
	"gattina/dataset"
	"gattina/hub"
	"gattina/internal/testenv"
	"gattina/internal/text"
	"gattina/sbert"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// news returns the fictional sample articles.
func news() []dataset.Row { return must(dataset.ReadAll(dataset.Options{}, "../examples/news.jsonl")) }

func fit(t *testing.T, ha *classifier.HA, headline, article string) float64 {
	t.Helper()
	return must(ha.Score(t.Context(), []classifier.Pair{{Headline: headline, Article: article}}))[0].Score
}

func natural(t *testing.T, ns *classifier.NS, headline string) float64 {
	t.Helper()
	return must(ns.Score(t.Context(), []string{headline}))[0]
}

func compactEncoder(t testing.TB, precision sbert.Precision) classifier.Options {
	testenv.RealModels(t)
	folder := must(hub.Fetch(t.Context(), hub.Model{ID: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}, hub.Options{}))
	encoder := must(sbert.Open(folder, sbert.Options{Precision: precision, Cache: 4096}))
	t.Cleanup(func() { encoder.Close() })
	return classifier.Options{Encoder: encoder}
}

func TestBuiltinHeads(t *testing.T) {
	testHA(t, must(classifier.BuiltinHA(classifier.Options{})))
	testNS(t, must(classifier.BuiltinNS(classifier.Options{})))
}

func TestRealCompactHeads(t *testing.T) {
	opts := compactEncoder(t, sbert.Accurate)
	testHA(t, must(classifier.CompactHA(opts)))
	testNS(t, must(classifier.CompactNS(opts)))
}

func testHA(t *testing.T, ha *classifier.HA) {
	rows := news()
	t.Run("a title fits its own article alone, wherever the story starts", func(t *testing.T) {
		for i, row := range rows {
			other := rows[(i+1)%len(rows)]
			own := fit(t, ha, row.Title, row.Text)
			assert.Greater(t, own, 0.5, row.Title)
			assert.Less(t, fit(t, ha, other.Title, row.Text), 0.5, other.Title)
			assert.Greater(t, fit(t, ha, row.Title, strings.Repeat(other.Text+"\n", 3)+row.Text), 0.5, row.Title)
			assert.LessOrEqual(t, fit(t, ha, text.Sentences(row.Text)[0].Text, row.Text), own, row.Title)
		}
	})
	t.Run("typography moves nothing", func(t *testing.T) {
		want := fit(t, ha, `Riapre il museo, l'assessora: "Una festa per la città"`, rows[0].Text)
		assert.Equal(t, want, fit(t, ha, `Riapre il museo, l’assessora: «Una festa per la citta'».`, rows[0].Text))
	})
	t.Run("keywords are no title", func(t *testing.T) {
		for _, trick := range []string{
			"museo reperti portolevo sale visitatori anfore relitto",
			"Museo, reperti, Portolevo, sale, visitatori, anfore",
			"Museo di reperti e portolevo per sale con visitatori nel relitto",
			"museo museo museo museo museo",
		} {
			assert.Less(t, fit(t, ha, trick, rows[0].Text), 0.5, trick)
		}
	})
	t.Run("a score does not depend on the batch", func(t *testing.T) {
		var pairs []classifier.Pair
		for _, row := range rows {
			pairs = append(pairs, classifier.Pair{Headline: row.Candidate, Article: row.Text}, classifier.Pair{Headline: row.Title, Article: rows[0].Text})
		}
		for i, together := range must(ha.Score(t.Context(), pairs)) {
			assert.Equal(t, classifier.Fit{Score: fit(t, ha, pairs[i].Headline, pairs[i].Article)}, together)
		}
	})
}

func testNS(t *testing.T, ns *classifier.NS) {
	t.Run("typography moves nothing", func(t *testing.T) {
		want := natural(t, ns, `L'acqua dell'Arno sale, il sindaco: "Restate a casa"`)
		for _, variant := range []string{
			`L’acqua dell’Arno sale, il sindaco: «Restate a casa»`,
			`Lʼacqua dell´Arno sale, il sindaco: ‘Restate a casa’.`,
			"  L' acqua dell 'Arno\u00a0 sale , il sindaco : “ Restate a casa. ” ",
			`L'acqua dell'Arno sale, il sindaco: <<Restate a casa>>`,
			`“L'acqua dell'Arno sale, il sindaco: "Restate a casa"”.`,
		} {
			assert.Equal(t, want, natural(t, ns, variant), variant)
		}
	})
	t.Run("capitals do not make a title human", func(t *testing.T) {
		const generated = "Un viaggio nel cuore del mare: il museo che racconta una storia senza tempo"
		assert.Less(t, natural(t, ns, generated), 0.5)
		assert.Equal(t, natural(t, ns, generated), natural(t, ns, strings.ToUpper(generated)))
	})
	t.Run("what is not Italian is not natural", func(t *testing.T) {
		for _, headline := range []string{
			"di mare il in Riapre sale reperti del Portolevo: museo dodici 550",
			"governo governo governo governo governo",
			"asdf qwer zxcv",
			"Xkcda wrtpo zzqi mnbve lkjhu",
			"The maritime museum reopens after three years of works",
			"Scientists Discover New Species in the Amazon",
			"Stocks fall as Fed signals more rate hikes",
			"Le gouvernement annonce une nouvelle réforme des retraites",
		} {
			assert.Less(t, natural(t, ns, headline), 0.5, headline)
		}
	})
}

func TestHAReadsToTheEndOfTheLongestArticle(t *testing.T) {
	rows, ha := news(), must(classifier.BuiltinHA(classifier.Options{}))
	filler := strings.Repeat(rows[1].Text, (text.MaxArticle-len(rows[0].Text))/len(rows[1].Text))
	assert.Greater(t, fit(t, ha, rows[0].Title, filler+rows[0].Text), 0.5)
	assert.Less(t, fit(t, ha, rows[0].Title, filler), 0.5)
}

func TestCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := must(classifier.BuiltinHA(classifier.Options{})).Score(ctx, []classifier.Pair{{Headline: "a", Article: "b"}})
	require.ErrorIs(t, err, context.Canceled)
	_, err = must(classifier.BuiltinNS(classifier.Options{})).Score(ctx, []string{"a"})
	require.ErrorIs(t, err, context.Canceled)
}

func TestRealFastPrecisionStaysClose(t *testing.T) {
	rows := must(dataset.ReadAll(dataset.Options{}, testenv.Data(t, "it_candidates.jsonl.gz")))
	var pairs []classifier.Pair
	var headlines []string
	for i := 0; i < len(rows); i += 12 {
		for _, headline := range []string{rows[i].Title, rows[i].Candidate, rows[i+1].Title} {
			pairs, headlines = append(pairs, classifier.Pair{Headline: headline, Article: rows[i].Text}), append(headlines, headline)
		}
	}
	scores := func(precision sbert.Precision) (ha, ns []float64) {
		opts := compactEncoder(t, precision)
		for _, f := range must(must(classifier.CompactHA(opts)).Score(t.Context(), pairs)) {
			ha = append(ha, f.Score)
		}
		return ha, must(must(classifier.CompactNS(opts)).Score(t.Context(), headlines))
	}
	ha, ns := scores(sbert.Accurate)
	fastHA, fastNS := scores(sbert.Fast)
	for name, both := range map[string][2][]float64{"HA": {ha, fastHA}, "NS": {ns, fastNS}} {
		var gaps []float64
		for i, accurate := range both[0] {
			gaps = append(gaps, max(accurate-both[1][i], both[1][i]-accurate))
		}
		slices.Sort(gaps)
		t.Logf("%s: 99 in 100 within %.4f, all %d within %.4f", name, gaps[len(gaps)*99/100], len(gaps), gaps[len(gaps)-1])
		assert.Less(t, gaps[len(gaps)*99/100], 0.02, name)
	}
}

func BenchmarkOpenBuiltin(b *testing.B) {
	for b.Loop() {
		must(classifier.BuiltinHA(classifier.Options{}))
		must(classifier.BuiltinNS(classifier.Options{}))
	}
}

func BenchmarkBuiltinNS(b *testing.B) {
	ns, headlines := must(classifier.BuiltinNS(classifier.Options{})), []string{news()[0].Title}
	for b.Loop() {
		must(ns.Score(b.Context(), headlines))
	}
}

func BenchmarkBuiltinHA(b *testing.B) {
	ha, row, n := must(classifier.BuiltinHA(classifier.Options{})), news()[0], 0
	for b.Loop() {
		n++ // a new article each time, or the cache would answer
		must(ha.Score(b.Context(), []classifier.Pair{{Headline: row.Title, Article: row.Text + string(rune(n))}}))
	}
}

// A model wrote these, one for each sample article, to avoid the article's words.
var paraphrases = []string{
	"Torna visitabile la collezione di antichità marinare, finita la ristrutturazione",
	"Viadotto vietato alle auto per metà anno a causa della ruggine",
	"Sale di lettura accessibili anche in tarda serata, accontentati gli universitari",
	"Lieto fine in montagna, tratti in salvo i camminatori scomparsi",
	"Gli insetti impollinatori usano la temperatura per scegliere dove trovare cibo",
	"Da una pianta marina una speranza contro i dolori articolari",
	"Il caldo scioglie le nevi perenni: mai un ritiro così forte",
	"Alunni delle superiori individuano una roccia spaziale sconosciuta",
	"Fabbrica di impianti termici crea quasi duecento posti di lavoro",
	"Prendere casa in locazione è sempre più caro",
	"Salva la produzione di formaggi, gli allevatori mettono nuovi fondi",
	"Record di viaggiatori per lo scalo marittimo",
}

func TestRealCompactHAAcceptsParaphrases(t *testing.T) {
	ha, rows := must(classifier.CompactHA(compactEncoder(t, sbert.Accurate))), news()
	accepted := 0
	for i, paraphrase := range paraphrases {
		score := fit(t, ha, paraphrase, rows[i].Text)
		if t.Logf("%.2f %s", score, paraphrase); score > 0.5 {
			accepted++
		}
		assert.Less(t, fit(t, ha, paraphrase, rows[(i+5)%len(rows)].Text), 0.5, paraphrase)
	}
	assert.Greater(t, accepted, len(paraphrases)/2)
}
