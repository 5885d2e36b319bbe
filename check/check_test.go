package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"gattina/check"
	"gattina/internal/text"
)

const mill = "La città festeggia. Alla cartiera di Valdoro tornano 550 operai. Lo annuncia Ilaria Brentani."

func TestFindingPlacesItsSpanAndEvidence(t *testing.T) {
	want := []check.Finding{{
		Field: check.Headline, Group: check.Fact, Kind: check.Number, Span: check.Span{Text: "650", Start: 25, End: 28, RawStart: 25, RawEnd: 28},
		Message:  "the article says 550, the headline says 650",
		Evidence: "Alla cartiera di Valdoro tornano 550 operai.", EvidenceStart: 20, EvidenceEnd: 64, EvidenceRawStart: 20, EvidenceRawEnd: 64,
	}}
	const headline = "🏭 Città in festa tornano 650 operai"
	assert.Equal(t, want, run(t, check.Options{}, headline, mill+filler).Findings)

	shift := func(span, evidence int) {
		want[0].Span.RawStart, want[0].Span.RawEnd = 25+span, 28+span
		want[0].EvidenceRawStart, want[0].EvidenceRawEnd = 20+evidence, 64+evidence
	}
	shift(1, 1)
	assert.Equal(t, want, run(t, check.Options{}, norm.NFD.String(headline), norm.NFD.String(mill+filler)).Findings)
	shift(len("&agrave;"), len("<b>"))
	assert.Equal(t, want, run(t, check.Options{}, strings.Replace(headline, "à", "&agrave;\u00ad", 1), "<b>"+mill+"</b>"+filler).Findings)
}

func TestWhatAShortTextLacksIsOnlyADoubt(t *testing.T) {
	for words, want := range map[int]check.Group{199: check.Doubt, 200: check.Fact} {
		article := mill + strings.Repeat(" eccetera", words-len(text.Words(mill)))
		report := run(t, check.Options{}, "La cartiera vale 650 milioni", article)
		require.Len(t, report.Findings, 1)
		assert.Equal(t, want, report.Findings[0].Group)
	}
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ headline, english, italian string }{
		{"Tornano 650 operai", "the article says 550, the headline says 650", "l'articolo dice 550, il titolo dice 650"},
		{"L'annuncio di Brentoni", "the article does not name Brentoni: did you mean Brentani?", "l'articolo non nomina Brentoni: forse intendevi Brentani?"},
		{"L'annuncio di Bretnani", "the article does not name Bretnani: did you mean Brentani?", "l'articolo non nomina Bretnani: forse intendevi Brentani?"},
		{"Gli operai non tornano", `the headline says "non tornano", the article says "tornano"`, "il titolo dice «non tornano», l'articolo dice «tornano»"},
	} {
		for language, want := range map[check.Language]string{check.English: c.english, check.Italian: c.italian} {
			report := run(t, check.Options{Language: language, Ignore: []check.Kind{check.Clickbait}}, c.headline, mill+filler)
			require.Len(t, report.Findings, 1, c.headline)
			assert.Equal(t, want, report.Findings[0].Message)
		}
	}
}

func TestOptions(t *testing.T) {
	assert.Equal(t, []check.Kind{check.Name, check.Number, check.Colon}, kinds(run(t, check.Options{}, "Lavoro: la Zarina richiama 650 operai", mill)))
	opts := check.Options{Ignore: []check.Kind{check.Colon}, Aliases: [][]string{{"la Zarina", "Brentani"}}}
	assert.Equal(t, []check.Kind{check.Number}, kinds(run(t, opts, "Lavoro: parla Zarina, 650 operai", mill)))
	assert.Contains(t, kinds(run(t, opts, "Parla la Zarina", "Parla Ugo Malaspina.")), check.Name)

	_, err := check.New(check.Options{Language: "fr"})
	assert.EqualError(t, err, `unknown language "fr": use en or it`)
	_, err = check.New(check.Options{Ignore: []check.Kind{check.Empty}})
	require.ErrorContains(t, err, "cannot be ignored")
	_, err = check.New(check.Options{Ignore: []check.Kind{"numbers"}})
	assert.ErrorContains(t, err, `unknown kind of finding "numbers"`)
}

func TestParseAliases(t *testing.T) {
	want := [][]string{{"Zarina", "Brentani"}, {"Città Alta", "Valdoro"}}
	for _, file := range []string{
		"Zarina, Brentani\nCittà Alta, Valdoro",
		"\ufeff# people\r\nZarina = Brentani\r\n\r\n\"Città Alta\";Valdoro;;\r\n",
		"Zarina\tBrentani\rCittà Alta\tValdoro\r",
	} {
		got, err := check.ParseAliases(file)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := check.ParseAliases("a, b\nZarina")
	assert.ErrorContains(t, err, `line 2: "Zarina" has no alias`)
}

func TestLimits(t *testing.T) {
	checker, err := check.New(check.Options{})
	require.NoError(t, err)
	_, err = checker.Check("Titolo", strings.Repeat("a", text.MaxArticle+1))
	assert.ErrorContains(t, err, "1 MiB")
}

// fill repeats a format, numbered, up to a size.
func fill(format string, size int) string {
	var s strings.Builder
	for i := 0; s.Len() < size; i++ {
		fmt.Fprintf(&s, format, i)
	}
	return strings.ToValidUTF8(s.String()[:size], "")
}

// floods are headlines and articles that repeat what is most costly to check.
var floods = map[string][2]string{
	"numbers":   {"%d1 operai, ", "%d7 operai e "},
	"names":     {"con Bre%dni ", "a Bra%dni con "},
	"places":    {"a Torino %d, ", "a Roma con Milano%d "},
	"quotes":    {"«vento gelido forte%d» ", "vento%d "},
	"negations": {"non sale prezzo%d cala, ", "forse cala non sale prezzo%d "},
	"one word":  {"A%d", "B%d"},
}

func TestFloodsGiveBoundedReports(t *testing.T) {
	for name, flood := range floods {
		report := run(t, check.Options{}, fill(flood[0], text.MaxHeadline/8), fill(flood[1], text.MaxArticle/32))
		assert.Less(t, len(report.Findings), 100, name)
		for _, f := range report.Findings {
			assert.Less(t, len(f.Evidence), 2000, name)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("Clima: «650 operai» non tornano a Cremona, è ufficiale!", mill)
	f.Add("L'1 su 2 dell'UFR, 3-1 e 20:30", "Un terzo forse\xff no. 1.500,5 € a Pavia")
	f.Fuzz(func(t *testing.T, headline, article string) {
		if text.CheckLimits(headline, article, "") != nil {
			t.Skip()
		}
		report := run(t, check.Options{}, headline, article)
		for _, found := range report.Findings {
			assert.True(t, found.Span.Text != "" || found.Kind == check.Empty)
			assert.Equal(t, found.Span.Text, string([]rune(report.Headline)[found.Span.Start:found.Span.End]))
			assert.Equal(t, found.Evidence, string([]rune(report.Article)[found.EvidenceStart:found.EvidenceEnd]))
		}
		if report.Headline == report.Article {
			assert.Empty(t, report.In(check.Fact))
		}
	})
}

func FuzzParseAliases(f *testing.F) {
	f.Add("# people\nZarina~, Brentani\n")
	f.Fuzz(func(t *testing.T, file string) {
		groups, _ := check.ParseAliases(file)
		for _, names := range groups {
			assert.Greater(t, len(names), 1)
		}
		run(t, check.Options{Aliases: groups}, "Parla la Zarina", mill)
	})
}

func benchmark(b *testing.B, rows ...row) {
	checker, err := check.New(check.Options{})
	require.NoError(b, err)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := checker.Check(rows[i%len(rows)].Title, rows[i%len(rows)].Text); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "articles/s")
}

func BenchmarkRealArticles(b *testing.B) { benchmark(b, readRows(b, "it_articles.jsonl.gz")...) }

// BenchmarkLength shows that time grows as the article does.
func BenchmarkLength(b *testing.B) {
	article, err := os.ReadFile("../examples/article.txt")
	require.NoError(b, err)
	for _, times := range []int{1, 10, 100} {
		b.Run(fmt.Sprint(times, "x"), func(b *testing.B) {
			benchmark(b, row{Title: "Cremona, 650 posti in calo: Brentoni non firma", Text: strings.Repeat(string(article), times)})
		})
	}
}

// BenchmarkFloods checks the longest headline against the longest article.
func BenchmarkFloods(b *testing.B) {
	for name, flood := range floods {
		b.Run(name, func(b *testing.B) {
			benchmark(b, row{Title: fill(flood[0], text.MaxHeadline), Text: fill(flood[1], text.MaxArticle)})
		})
	}
}
