package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

var articles = map[string]string{
	"<b>Citt&agrave;</b> senz&#8217;acqua":             "Città senz’acqua",
	"Inflazione < 2% e Pil > 1%":                       "Inflazione < 2% e Pil > 1%",
	"x<y e z>w":                                        "x<y e z>w",
	"<p>Se x &lt;y e z&gt; w</p>":                      "Se x <y e z> w",
	"uno<br>due<BR />tre":                              "uno\ndue\ntre",
	"<p>uno\n  due</p><p>t<i>r</i>e</p>":               "uno due\ntre",
	"<style>p{}</style><script>a<b</script><!--c-->sì": "sì",
	"&lt;p&gt;Dal feed &amp;egrave; così&lt;/p&gt;":    "Dal feed è così",
	"<p>Disse <<torno subito>> e uscì</p>":             "Disse <<torno subito>> e uscì",
	"<p>vale</p> se a<b sempre":                        "vale\nse a<b sempre",
	"Giorno&notte; S&P, R&reg":                         "Giorno&notte; S&P, R&reg",
	"\ufeff go\u00adver&shy;no\u200b\r\ncitta\u0300 ":  "governo\ncittà",
	"e\u00ad\u0300 e&#x300;":                           "è è",
	"a\xff\xfeb":                                       "a\ufffd\ufffdb",
	"&" + strings.Repeat("amp;", 200_000):              "&",
}

func TestArticle(t *testing.T) {
	for raw, want := range articles {
		assert.Equal(t, want, Article(raw))
		assert.Equal(t, want, Article(want))
	}
}

func TestHeadlineKeepsTags(t *testing.T) {
	assert.Equal(t, "<b>Città</b>", Headline("<b>Citt&agrave;</b>"))
}

func TestArticleKey(t *testing.T) {
	// printf '6:CittàTitolo' | sha256sum
	assert.Equal(t, "e7a60d4ffa4f5867635bed741cdfeccb", ArticleKey("<p>Citt&agrave;</p>", "Titolo\r\n"))
	assert.NotEqual(t, ArticleKey("ab", "c"), ArticleKey("a", "bc"))
}

func TestCheckLimits(t *testing.T) {
	headline, article := strings.Repeat("a", MaxHeadline), strings.Repeat("a", MaxArticle)
	assert.NoError(t, CheckLimits(headline, article, headline))
	assert.ErrorContains(t, CheckLimits(headline+"a", "", ""), "headline has 65537 bytes, over the limit of 64 KiB")
	assert.ErrorContains(t, CheckLimits("", article+"a", ""), "1 MiB")
	assert.ErrorContains(t, CheckLimits("", "", headline+"a"), "reference")
}

func TestWords(t *testing.T) {
	for s, want := range map[string]string{
		"Più caffe\u0300, meno ETÀ!":     "più caffè meno età",
		"L'acqua dell’Arno all\u02bcuna": "l acqua dell arno all una",
		"1.500 km/h snake_case ×2":       "1 500 km h snake case 2",
		"Привет, नमस्ते":                 "привет नमस्ते",
		"?! ❤️ \xff":                     "",
	} {
		assert.Equal(t, want, strings.Join(Words(s), " "))
		assert.Equal(t, want != "", HasWords(s))
	}
}

func TestFastPathsAgreeWithUnicode(t *testing.T) {
	for r := range rune(0x2100) {
		s := "a" + string(r)
		for _, s := range []string{s, "1234567" + string(r) + "Z"} {
			assert.Equal(t, strings.ToLower(Normalize(s)), Fold(s))
		}
		if isPlain(s) {
			assert.True(t, norm.NFC.IsNormalString(s) && !unicode.Is(unicode.Cf, r), "%U", r)
		}
		if (r < 0x2b9 || r > 0x2bd) && !unicode.Is(unicode.Variation_Selector, r) {
			assert.Equal(t, unicode.In(r, unicode.L, unicode.M, unicode.Nd), HasWords(string(r)), "%U", r)
		}
	}
}

func TestStem(t *testing.T) {
	assert.Equal(t, "abbandon", Stem("abbandonata"))
	assert.Equal(t, "abbandon", Stem("abbandonerà"))
}

func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"Piove. |Il prof. Rossi e il dott. G. B. Neri escono. |Fine",
		"Costa 1.500,50 euro alle 18.30. |Lo dice l'art. 5 su ansa.it oggi.",
		"«Vieni?», chiese. |«No!» |Poi uscì… |Era tardi... ma non troppo.",
		"Torna in serie A. |Ci sono 30°C. |Vende la Alfa S.p.A. |Oggi chiude.",
		"Finisce qui.|Poi riparte.|\"Bene\", dice.|L'altro no.",
		"Sommario\n|Una riga che\ncontinua.\n\n|e un capoverso",
	} {
		s := strings.ReplaceAll(marked, "|", "")
		var want, got []string
		for part := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimSpace(part))
		}
		for _, sentence := range Sentences(s) {
			got = append(got, sentence.Text)
		}
		assert.Equal(t, want, got)
	}
}

func FuzzText(f *testing.F) {
	for raw := range articles {
		f.Add(raw[:min(len(raw), 100)])
	}
	f.Fuzz(func(t *testing.T, raw string) {
		s := Article(raw)
		require.True(t, utf8.ValidString(s))
		require.Equal(t, s, Article(s))
		require.Equal(t, Headline(raw), Headline(Headline(raw)))
		require.Equal(t, strings.ToLower(Normalize(raw)), Fold(raw))
		require.Equal(t, strings.FieldsFunc(Fold(raw), func(r rune) bool { return !HasWords(string(r)) }), Words(raw))
		words := []string{}
		for _, sentence := range Sentences(s) {
			require.Equal(t, s[sentence.Start:sentence.End], sentence.Text)
			words = append(words, Words(sentence.Text)...)
		}
		require.Equal(t, Words(s), words)
	})
}

func BenchmarkArticle(b *testing.B) {
	s := strings.Repeat("Il Comune riapre l’antico museo della città, chiuso da 12 anni. ", 40)
	for name, run := range map[string]func(){
		"prepare":   func() { Article(s) },
		"words":     func() { Words(s) },
		"sentences": func() { Sentences(s) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				run()
			}
		})
	}
}
