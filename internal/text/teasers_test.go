package text

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOtherStoriesInABodySupportNothing(t *testing.T) {
	const other = "Ponte chiuso, 650 auto in coda"
	const link = `<a href="/altro">` + other + `</a>`
	bodies := []string{
		storyStart + " Leggi anche: " + other + "\n" + storyEnd,
		storyStart + "\n" + storyEnd + " […] Continua a leggere " + other,
		"<p>" + storyStart + " <b>Leggi anche:</b> " + link + "</p><p>" + storyEnd + "</p>",
	}
	for _, box := range []string{
		"Leggi anche: " + other, "LEGGI ANCHE " + other, "» Leggi\u00a0anche – " + other + ".",
		"Ti potrebbe interessare\n\n" + other + "\n" + other,
		"https://eco.example/ponte-chiuso-650-auto-in-coda/",
		"L'articolo " + other + " proviene da L'Eco di Valdoro.",
	} {
		bodies = append(bodies, storyStart+"\n"+box+"\n"+storyEnd)
	}
	for _, box := range []string{
		`<p><strong>Leggi anche</strong> ` + link + `</p>`,
		`<h3>Leggi anche</h3><ul><li>` + link + `</li><li>` + other + `.</li></ul>`,
		`<blockquote class="wp-embedded-content">` + link + `</blockquote>`,
		`<div class="related-posts"><p>Il ponte &egrave; chiuso, e sono 650 le auto in coda.</p></div>`,
		`<figure><img src="a.jpg"><figcaption>Uno dei 650 reperti.</figcaption></figure>`,
	} {
		bodies = append(bodies, "<p>"+storyStart+"</p>"+box+"<p>"+storyEnd+"</p>")
	}
	for _, body := range bodies {
		article := Article(body)
		assert.Contains(t, article, "650", "the key and the word metrics see the whole text")
		story := Story(body, article)
		assert.Equal(t, Words(storyStart+" "+storyEnd), Words(story), body)
		assert.Equal(t, strings.Index(article, storyEnd), strings.Index(story, storyEnd), "offsets hold")
	}
}

func TestAStoryIsNoTeaser(t *testing.T) {
	for _, body := range []string{
		"Guarda anche al futuro il piano del museo\n" + storyEnd,
		"Il Senato ha votato le leggi. Leggi anche severe, dice il relatore.",
		"Leggi anche: Ponte chiuso. " + strings.Repeat(storyStart+" ", 4),
		"L'articolo 18 non cambia.",
		`<p>Lo scrive <a href="/comune">il Comune</a> in una nota.</p><ul><li>Sala uno</li></ul>`,
	} {
		assert.Equal(t, Article(body), Story(body, Article(body)))
	}
	quoted := "<p>" + storyStart + "</p><aside>" + storyStart + "</aside>"
	assert.Equal(t, storyStart, strings.TrimSpace(Story(quoted, Article(quoted))), "a pull quote leaves one copy")
}
