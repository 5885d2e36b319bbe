package browser

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// long has no place to wrap at, and would run if it were taken for markup.
var long = script + strings.Repeat("a", 200)

// openPage runs a command with --html, and opens what it wrote.
func openPage(t *testing.T, command string, args ...string) page {
	file := filepath.Join(t.TempDir(), "page.html")
	args = append([]string{command, "--profile", *profile, "--html", file}, args...)
	out, _ := exec.CommandContext(t.Context(), build(t, "./cmd/gattina"), args...).CombinedOutput() // findings give status 1
	require.FileExists(t, file, "%s", out)
	return open(t, "file://"+filepath.ToSlash(file))
}

func rowsFile(t *testing.T, rows ...map[string]string) string {
	data, err := json.Marshal(rows)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "rows.json")
	require.NoError(t, os.WriteFile(file, data, 0o644))
	return file
}

func (p page) openDetails() {
	p.do(chromedp.Evaluate[chromedp.Void](`document.querySelectorAll("details").forEach(d => d.open = true)`))
}

func TestReport(t *testing.T) {
	p := openPage(t, "compare", root+"/examples/news.jsonl", root+"/examples/news-b.jsonl")
	assert.Contains(t, p.text("#leaderboard table"), "model-b")
	assert.Contains(t, p.text("#plots svg"), "first sentence")
	assert.Zero(t, evaluate[int](p, `document.querySelectorAll("[src], link, a:not([href^='#'])").length`), "the page stands alone")
	p.assertFits("report")

	const authorsShown = `document.querySelector(".key ol").checkVisibility()`
	assert.False(t, evaluate[bool](p, authorsShown))
	p.do(chromedp.Click(chromedp.CSS(".key summary")))
	assert.True(t, evaluate[bool](p, authorsShown))
}

// eightModels has four articles with a headline by each of eight models, whose long names differ only in the middle.
func eightModels(t *testing.T) (file string, models []string) {
	news, err := os.ReadFile(root + "/examples/news.jsonl")
	require.NoError(t, err)
	var rows []map[string]string
	for i, size := range []string{"3.1-8B", "3.1-70B", "3.1-405B", "3-8B", "3-70B", "3.2-3B", "3.2-11B", "3.3-70B"} {
		models = append(models, "meta-llama/Meta-Llama-"+size+"-Instruct-Turbo")
		for j, line := range strings.Split(string(news), "\n")[:4] {
			var row map[string]string
			require.NoError(t, json.Unmarshal([]byte(line), &row))
			words := strings.Fields(row["title"])
			row["model"], row["candidate"] = models[i], strings.Join(words[:len(words)-(i+j*(i/4+1))%4], " ")
			rows = append(rows, row)
		}
	}
	return rowsFile(t, rows...), models
}

func TestReportOfEightModelsWithLongNames(t *testing.T) {
	file, models := eightModels(t)
	// These are as many columns as the default profile gives.
	p := openPage(t, "compare", file, "--by", "ha", "--metrics", "quality,facts,rouge_l,rouge_1,rouge_2,ha,ns,ra,sa,ar")
	p.openDetails()

	t.Run("each model has its own label in a plot", func(t *testing.T) {
		assert.Subset(t, evaluate[[]string](p, `[...document.querySelector("#plots svg").querySelectorAll("text")].map(t => t.textContent)`), models)
	})
	t.Run("no table hides a column on a desktop", func(t *testing.T) {
		assert.Empty(t, evaluate[[]string](p, `[...document.querySelectorAll(".scroll")].filter(s => s.scrollWidth > s.clientWidth).map(s => s.ariaLabel)`))
	})
	t.Run("the metric is explained before the verdict", func(t *testing.T) {
		before, _, found := strings.Cut(p.text("header"), p.text(".verdict"))
		assert.True(t, found)
		assert.Contains(t, before, "ha: how well the headline fits its article")
	})
	t.Run("no headline is among both the best and the worst", func(t *testing.T) {
		shown := evaluate[[]string](p, `[...document.querySelector("#extremes .model").querySelectorAll(".headline")].map(h => h.textContent)`)
		assert.Len(t, shown, 4)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(shown))), 4)
	})
	t.Run("the verdict is short on a phone", func(t *testing.T) {
		p.do(chromedp.EmulateViewport(phone, 620))
		assert.LessOrEqual(t, evaluate[int](p, `(v => Math.round(v.clientHeight / parseFloat(getComputedStyle(v).lineHeight)))(document.querySelector(".verdict"))`), 7)
	})
	p.assertFits("report-eight")
}

func TestReportKeepsMarkupAsText(t *testing.T) {
	file := rowsFile(t, map[string]string{"model": long, "source": long, "title": long, "candidate": long, "text": "Il museo riapre. &lt;script>" + long})
	p := openPage(t, "compare", file, root+"/examples/news.jsonl")
	p.openDetails()
	p.assertScriptIsText()
	p.assertFits("report-markup")
}
