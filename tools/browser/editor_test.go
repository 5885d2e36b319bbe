package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// paste replaces a field's text, as Select All and Paste do.
func (p page) paste(id, text string) {
	p.do(chromedp.Focus(chromedp.ID(id)), chromedp.Evaluate[chromedp.Void](id+".select()"))
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(p.t, err)
}

func (p page) text(selector string) string {
	p.await(`document.querySelector("` + selector + `")`)
	return evaluate[string](p, `document.querySelector("`+selector+`").textContent`)
}

func TestEditor(t *testing.T) {
	llm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":"A Portolevo riapre il museo del mare"}}]}`)
	}))
	defer llm.Close()
	article, err := os.ReadFile(root + "/examples/article.txt")
	require.NoError(t, err)
	p := open(t, startEditor(t, "-model", "mock", "-base-url", llm.URL))

	t.Log("a wrong number is marked as it is typed, and so is the evidence")
	const headline = "Portolevo, il museo del mare riapre con 650 reperti"
	p.paste("article", string(article))
	p.do(chromedp.SendKeys(chromedp.ID("headline"), headline))
	p.await(`document.querySelector("#length").textContent == "51 characters"`)
	assert.Contains(t, p.text("#headline-marks mark.fact"), "650")
	assert.Contains(t, p.text("#article-marks mark"), "550 reperti")
	assert.Contains(t, p.text("#findings li.fact"), "550")
	assert.Regexp(t, `^[01]\.\d\d$`, p.text("[data-metric=ha] output"))
	p.assertFits("editor")

	t.Log("a suggestion replaces the headline, and clears the marks")
	p.do(chromedp.Click(chromedp.ID("suggest")), chromedp.Click(chromedp.CSS("#suggestions button")))
	assert.Equal(t, "A Portolevo riapre il museo del mare", evaluate[string](p, "headline.value"))
	p.await(`findings.textContent.includes("Nothing found") && !document.querySelector("mark")`)

	t.Log("spans count code points, where JavaScript counts UTF-16 units")
	p.paste("headline", "  🐟🐟 "+headline)
	assert.Regexp(t, `^650`, p.text("#headline-marks mark.fact"))

	t.Log("the evidence is found in an article that was not judged as typed")
	p.paste("article", "Citt&agrave; di ma\u00adre. "+string(article))
	assert.Regexp(t, `^Il nuovo percorso .* 1998\.$`, p.text("#article-marks mark"))

	t.Log("markup stays text")
	p.paste("article", script+strings.Repeat("a", 300)+" "+string(article))
	p.paste("headline", script+" con 750 reperti")
	p.await(`findings.textContent.includes("750")`)
	assert.Contains(t, p.text("#article-marks"), script)
	p.assertScriptIsText()
	p.assertFits("editor-markup")
}
