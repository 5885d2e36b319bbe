package text

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The story is fictional.
const (
	storyStart = "Il museo del mare riapre sabato, dopo due anni di lavori, con 550 reperti esposti in sei sale."
	storyEnd   = "La direttrice ha spiegato che il biglietto costa 8 euro, e che l'ingresso è gratuito la domenica."
)

func pageWith(before, inside, after string) string {
	return `<!-- saved --><!DOCTYPE html><html><head><title>Il museo riapre con 650 reperti | L'Eco di Valdoro</title></head>
<body class="has-menu"><div id="top"><h1><a href="/">L'Eco di Valdoro</a></h1></div>` + before +
		`<div class="post"><h1>Il museo riapre con 650 reperti</h1><p>` + storyStart + `</p>` + inside + `<p>` + storyEnd + `</p></div>` + after + `</body></html>`
}

func TestAPageIsReducedToItsStory(t *testing.T) {
	const link = `<a href="/altro">Ponte chiuso, 650 auto in coda per tutta la mattina</a>`
	for _, furniture := range []string{
		"",
		`<nav>` + link + `</nav>`,
		`<div><ul><li>` + link + `</li><li>` + link + `</li></ul></div>`,
		`<aside><p>Il ponte resta chiuso, e sono 650 le auto in coda.</p></aside>`,
		`<p><strong>LEGGI ANCHE:</strong> ` + link + `</p>`,
		`<p>Leggi anche: Ponte chiuso, 650 auto in coda</p>`,
		`<h3>Leggi anche</h3><ul><li>Ponte chiuso, 650 auto in coda</li></ul>`,
		`<div class="box"><h3>Ti potrebbe interessare</h3><p>Il ponte resta chiuso, e sono 650 le auto in coda.</p></div>`,
		`<div class="articoli-correlati"><p>Il ponte resta chiuso, e sono 650 le auto in coda.</p></div>`,
		`<p class="art-sommario">Sono 650 i reperti che tornano in mostra.</p>`,
		`<h2>Il museo riapre con 650 reperti</h2>`,
		`<figure><img src="a.jpg"><figcaption>Uno dei 650 reperti</figcaption></figure><script>var n = 650</script>`,
		`<footer><p>Via Roma 650, Valdoro. Tutti i diritti sono riservati.</p></footer>`,
	} {
		for _, page := range []string{pageWith(furniture, "", ""), pageWith("", furniture, ""), pageWith("", "", furniture)} {
			assert.Equal(t, storyStart+"\n"+storyEnd, Article(page), furniture)
		}
	}
}

func TestABriefIsNotReplacedByTheNextStory(t *testing.T) {
	next := "<article><h2>Ponte chiuso</h2>" + strings.Repeat("<p>Il ponte resta chiuso, e sono 650 le auto in coda, dicono i vigili.</p>", 30) + "</article>"
	assert.Equal(t, storyStart, Article("<html><main><article><h1>Riapre il museo</h1><p>"+storyStart+"</p></article><div>"+next+"</div></main>"))
}

func TestAStoryKeepsItsParts(t *testing.T) {
	for _, part := range []string{
		`<h2>Le nuove sale</h2>`,
		`<p>Lo scrive <a href="/comune">il Comune</a> in una nota.</p>`,
		`<ul><li>Sala uno, le anfore.</li><li>Sala due, le monete.</li></ul>`,
		`<p>Guarda anche al futuro il piano del museo.</p>`,
		`<blockquote>«Siamo pronti».</blockquote>`,
	} {
		assert.Equal(t, storyStart+"\n"+Article(part)+"\n"+storyEnd, Article(pageWith("", part, "")))
	}
}

func TestAPageNamesItsHeadlineAndAuthor(t *testing.T) {
	page, err := ParsePage(pageWith("", `<p>di <a rel="author" href="/r">Redazione Cultura</a></p>`, ""))
	require.NoError(t, err)
	assert.Equal(t, []string{"Il museo riapre con 650 reperti", "Redazione Cultura"}, []string{page.Headline, page.Author})

	page, err = ParsePage(`<html><title>Riapre il museo - L'Eco</title><div class="cookie-bar">Questo sito usa i cookie.</div><div><a href="/">Prima pagina</a></div>`)
	require.NoError(t, err)
	assert.Equal(t, Page{Headline: "Riapre il museo"}, page, "it has no story")
}

func TestPagesThatWouldFillMemoryAreRefused(t *testing.T) {
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	for _, body := range []string{
		strings.Repeat("<div>", 1000), strings.Repeat("<div>", 400) + strings.Repeat("<br>", 5000),
		strings.Repeat("<br>", maxElements+1),
		"<p>" + unclosed.String() + strings.Repeat("<p>a", 5000),
		"<p><a " + strings.NewReplacer("<b id=", "x", ">", " ").Replace(unclosed.String()) + ">" + strings.Repeat("<p>a", 5000),
	} {
		_, err := ParsePage("<html>" + body)
		assert.ErrorContains(t, err, "limit")
	}
}
