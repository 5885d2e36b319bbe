package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	wrong    = "Portolevo, il museo del mare riapre con 650 reperti"
	right    = "A Portolevo riapre il museo del mare"
	doubtful = "Al museo del mare di Portolevo i visitatori raddoppiano"
)

// paste replaces a field's text, as Select All and Paste do.
func (p page) paste(id, text string) {
	p.do(chromedp.Evaluate[chromedp.Void](id + ".focus(), " + id + ".select()"))
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(p.t, err)
}

// settle waits until no part of the page is at work.
func (p page) settle() { p.await(`!document.querySelector(".working")`) }

// click goes by position, since chromedp loses track of the elements of a page that comes back from the history.
func (p page) click(selector string) {
	at := evaluate[[]float64](p, `(() => {
		const target = document.querySelector(`+strconv.Quote(selector)+`);
		target.scrollIntoView({ block: "center" });
		const box = target.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// texts returns the text of each element that matches, once the page has settled.
func (p page) texts(selector string) []string {
	p.settle()
	return evaluate[[]string](p, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map((e) => e.textContent)`)
}

func (p page) text(selector string) string { return strings.Join(p.texts(selector), "") }

// beforeMark returns the headline's text before its first mark of a wrong fact.
func (p page) beforeMark() string {
	require.NotEmpty(p.t, p.texts("#headline-marks .fact"))
	return evaluate[string](p, `(() => {
		const range = new Range();
		range.setStart(document.querySelector("#headline-marks"), 0);
		range.setEndBefore(document.querySelector("#headline-marks .fact"));
		return range.toString();
	})()`)
}

func (p page) run(name string, test func(t *testing.T, p page)) {
	p.t.Run(name, func(t *testing.T) { test(t, page{t, p.ctx}) })
}

// A mockLLM gives its reply to every request, or hangs until the request is cancelled if that is "".
type mockLLM struct {
	url            string
	reply          atomic.Value
	asked, hanging atomic.Int32
}

func startLLM(t *testing.T, reply string) *mockLLM {
	m := &mockLLM{}
	m.reply.Store(reply)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if m.asked.Add(1); m.reply.Load() == "" {
			m.hanging.Add(1)
			<-r.Context().Done()
			m.hanging.Add(-1)
			return
		}
		content, _ := json.Marshal(m.reply.Load())
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%s}}]}`, content)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// cancel waits for a request to hang, cancels it in the page, and waits for the LLM to see that.
func (m *mockLLM) cancel(p page, status string) {
	const patience, tick = 30 * time.Second, 20 * time.Millisecond
	require.Eventually(p.t, func() bool { return m.hanging.Load() > 0 }, patience, tick)
	p.await(`document.querySelector("` + status + `.working").offsetHeight > 0`)
	p.click(status + " button")
	assert.Contains(p.t, p.text(status), "Cancelled")
	require.Eventually(p.t, func() bool { return m.hanging.Load() == 0 }, patience, tick)
}

func sampleArticle(t *testing.T) string {
	article, err := os.ReadFile(root + "/examples/article.txt")
	require.NoError(t, err)
	return string(article)
}

func TestEditor(t *testing.T) {
	llm, article := startLLM(t, doubtful), sampleArticle(t)
	p := open(t, startEditor(t, "-model", "mock", "-base-url", llm.url))

	p.run("with no article, the page says that the facts were not checked", func(t *testing.T, p page) {
		p.paste("headline", right)
		assert.Contains(t, p.text("#findings"), "The facts were not checked")
	})
	p.run("no finding is no all-clear", func(t *testing.T, p page) {
		p.paste("article", article)
		assert.Contains(t, p.text("#findings"), "does not prove the headline right")
	})
	p.run("a wrong number is marked as it is typed, and candidates are ranked", func(t *testing.T, p page) {
		p.paste("headline", "Portolevo,")
		p.do(chromedp.SendKeys(chromedp.ID("headline"), strings.TrimPrefix(wrong, "Portolevo,")))
		assert.Contains(t, p.text("#headline-marks .fact"), "650")
		assert.Contains(t, p.text("#article-marks mark"), "550 reperti")
		assert.Contains(t, p.text("#findings li.fact"), "550")
		assert.Regexp(t, `^0\.[0-4]\d$`, p.text("[data-metric=facts] output"))

		p.paste("candidates", right)
		assert.Equal(t, []string{right, wrong}, p.texts("#ranking .take"))
		assert.Contains(t, p.text("#ranking li.fact .fact"), "650")
		p.assertFits("editor")
		p.paste("candidates", " ")
		assert.Empty(t, p.texts("#ranking li"))
	})
	p.run("the mark is on the wrong figure, whatever comes before it", func(t *testing.T, p page) {
		for _, start := range []string{"Mare &amp; storia, ", "  👩\u200d🔬 ", "Citta\u0300 in fe\u00adsta, "} {
			before := start + "il museo riapre con 550 reperti in "
			p.paste("headline", before+"5 sale")
			assert.Equal(t, before, p.beforeMark())
		}
	})
	p.run("the evidence is highlighted however it is written", func(t *testing.T, p page) {
		p.paste("headline", wrong)
		for _, written := range []string{"<b>550 reperti</b>", `<a href="/550">550</a> reperti`, "550\u00a0reperti", "550 reperti della citta\u0300"} {
			p.paste("article", "🐟 Citt&agrave; di ma\u00adre. "+strings.Replace(article, "550 reperti", written, 1))
			assert.Regexp(t, `^Il nuovo percorso espone \Q`+written+`\E .* 1998\.$`, p.text("#article-marks mark"))
		}
	})
	p.run("suggestions are in reach below three findings, and show their doubts", func(t *testing.T, p page) {
		p.do(chromedp.EmulateViewport(1280, 800))
		p.paste("article", strings.Repeat(article, 4))
		p.paste("headline", "Portolevo, 650 reperti in 5 sale e biglietto a 15 euro per Giulia Neri")
		require.GreaterOrEqual(t, len(p.texts("#findings .fact, #findings .doubt")), 3)
		p.click("#suggest")
		assert.Contains(t, p.text("#suggestions li.doubt"), "doubt")
		assert.True(t, evaluate[bool](p, `(() => {
			document.querySelector("aside").scrollTop = 1e6;
			const take = document.querySelector("#suggestions .take"), box = take.getBoundingClientRect();
			return document.elementFromPoint(box.x + 5, box.y + 5) === take;
		})()`))
		p.assertFits("editor-suggestions")
	})
	p.run("the user's text outlives a suggestion, a reload and another page", func(t *testing.T, p page) {
		p.paste("headline", wrong)
		p.settle()
		p.click("#suggestions .take")
		assert.Equal(t, doubtful, evaluate[string](p, "headline.value"))
		assert.NotEmpty(t, p.texts("#headline-marks .doubt"))
		undo := func() {
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
				Type: "rawKeyDown", Modifiers: 2, Key: "z", Code: "KeyZ", WindowsVirtualKeyCode: 'Z',
			})
			require.NoError(t, err)
		}
		goBack := func() {
			p.do(chromedp.Navigate(evaluate[string](p, "location.href")+"editor.css"), chromedp.Evaluate[chromedp.Void]("setTimeout(() => history.back())"))
			for { // an evaluation fails while the page changes
				if back, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`!!document.querySelector("#headline")`)); back || p.ctx.Err() != nil {
					return
				}
			}
		}
		for _, step := range []func(){undo, func() { p.do(chromedp.Reload()) }, goBack} {
			step()
			p.await(`document.querySelector("#headline-marks .fact")`)
			assert.Equal(t, wrong, evaluate[string](p, "headline.value"))
			assert.Contains(t, p.text("#article-marks mark"), "550 reperti")
		}
	})
	p.run("a hanging LLM can be cancelled", func(_ *testing.T, p page) {
		llm.reply.Store("")
		p.click("#suggest")
		llm.cancel(p, "#suggestions-status")
	})
	p.run("an error leaves no stale mark or score", func(t *testing.T, p page) {
		evaluate[bool](p, `headline.value = "a".repeat(70000), headline.dispatchEvent(new Event("input"))`)
		assert.Contains(t, p.text("#review-status.failed"), "over the limit")
		assert.Empty(t, p.texts("mark, #findings li"))
		assert.Equal(t, "–", p.text("[data-metric=facts] output"))
	})
	p.run("markup stays text", func(t *testing.T, p page) {
		llm.reply.Store(script)
		p.paste("headline", script+" con 750 reperti")
		p.paste("article", script+strings.Repeat("a", 300)+" "+article)
		p.paste("candidates", script)
		p.settle()
		p.click("#suggest")
		assert.Contains(t, p.text("#findings"), "750")
		assert.Contains(t, p.text("#article-marks"), script)
		assert.Contains(t, p.text("#ranking"), script)
		assert.NotEmpty(t, p.texts("#suggestions li"))
		p.assertScriptIsText()
		p.assertFits("editor-markup")
	})
}

func TestEditorWithAReader(t *testing.T) {
	const evidence = "Dopo tre anni di lavori, sabato riapre il museo del mare di Portolevo."
	llm := startLLM(t, `{"notes":"","evidence":"`+evidence+`","errors":[{"span":"raso al suolo","kind":"unsupported","verdict":"contradicted","evidence":"`+evidence+`"}]}`)
	p := open(t, "about:blank")

	p.run("while the server runs", func(t *testing.T, p page) {
		p.do(chromedp.Navigate(startEditor(t, "-reader", "mock", "-base-url", llm.url, "-reader-cache", t.TempDir())))
		p.paste("article", sampleArticle(t))
		p.await(`profile.textContent.includes("read by mock")`)

		t.Log("the reader is asked once for a headline that is typed, and its finding is marked")
		evaluate[bool](p, `(headline.focus(), [..."Il museo del mare raso al suolo"].every((key) => document.execCommand("insertText", false, key)))`)
		assert.Equal(t, "raso al suolo", p.text("#headline-marks .fact"))
		assert.Contains(t, p.text("#article-marks mark"), evidence)
		assert.EqualValues(t, 1, llm.asked.Load())

		t.Log("a reply that cannot be used is no pass")
		llm.reply.Store("Tutto bene.")
		p.paste("headline", right)
		assert.Contains(t, p.text("#review-status.failed"), "Not checked")
		assert.Empty(t, p.texts("#findings li"))

		t.Log("a slow check shows that it is at work, and can be cancelled")
		llm.reply.Store("")
		p.click("#review-status button")
		llm.cancel(p, "#review-status")
	})
	p.run("once it has stopped", func(t *testing.T, p page) {
		p.paste("headline", wrong)
		assert.Contains(t, p.text("#review-status.failed"), "server does not answer")
		assert.Empty(t, p.texts("mark"))
	})
}
