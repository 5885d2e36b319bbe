package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAudit(t *testing.T) {
	p := openPage(t, "check", root+"/examples/export.xml", root+"/examples/news-b.jsonl")
	assert.Contains(t, p.text(".verdict"), " of 16.")
	assert.Contains(t, p.text(".notes"), "attachment")
	assert.Equal(t, "fact", evaluate[string](p, `document.querySelector("main section").id`), "the worst come first")
	assert.Contains(t, p.text("#rates-1"), "Redazione cultura")

	const wrongCost = `[...document.querySelectorAll("#fact .text")].find(t => t.querySelector("mark.fact")?.textContent.startsWith("8,2"))`
	assert.Contains(t, evaluate[string](p, wrongCost+`.querySelector("blockquote").textContent`), "2,8 milioni")
	assert.Equal(t, "standfirst", evaluate[string](p, wrongCost+`.querySelector("h3").textContent`))
	assert.Zero(t, evaluate[int](p, `document.querySelectorAll("[src], link, script").length`), "the page loads nothing")
	p.assertFits("audit")
}

func TestAuditMarksTheRightWordsAndKeepsMarkupAsText(t *testing.T) {
	const article = "La cartiera riapre. Tornano al lavoro 550 operai."
	p := openPage(t, "check", "--lang", "it", rowsFile(t,
		map[string]string{"id": script, "source": long, "author": long, "url": "javascript:window.ran=1", "candidate": long, "push": long, "text": article},
		map[string]string{"candidate": "Mare &amp; 👨‍👩‍👧 citta\u0300, tornano al lavoro 650 operai", "text": article, "url": `https://example.com/">` + script},
		map[string]string{"candidate": long, "error": long, "text": article},
	))
	p.openDetails()
	assert.Contains(t, evaluate[[]string](p, `[...document.querySelectorAll("mark")].map(m => m.textContent)`), "650")
	assert.Equal(t, []string{"https:"}, evaluate[[]string](p, `[...document.querySelectorAll(".origin a")].map(a => a.protocol)`))
	p.assertScriptIsText()
	p.assertFits("audit-markup")
}
