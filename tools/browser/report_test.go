package browser

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openReport(t *testing.T, files ...string) page {
	report := filepath.Join(t.TempDir(), "report.html")
	args := append([]string{"compare", "--profile", *profile, "--html", report}, files...)
	out, err := exec.CommandContext(t.Context(), build(t, "./cmd/gattina"), args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return open(t, "file://"+filepath.ToSlash(report))
}

func TestReport(t *testing.T) {
	p := openReport(t, root+"/examples/news.jsonl", root+"/examples/news-b.jsonl")
	assert.Contains(t, p.text("#leaderboard table"), "model-b")
	assert.Contains(t, p.text("#plots svg"), "first sentence")
	assert.Zero(t, evaluate[int](p, `document.querySelectorAll("[src], link, a:not([href^='#'])").length`), "the page stands alone")
	p.assertFits("report")

	const authorsShown = `document.querySelector(".key ol").checkVisibility()`
	assert.False(t, evaluate[bool](p, authorsShown))
	p.do(chromedp.Click(chromedp.CSS(".key summary")))
	assert.True(t, evaluate[bool](p, authorsShown))
}

func TestReportKeepsMarkupAsText(t *testing.T) {
	long := script + strings.Repeat("a", 200)
	row, err := json.Marshal(map[string]string{"model": long, "source": long, "title": long, "candidate": long, "text": "Il museo riapre. &lt;script>" + long})
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "markup.jsonl")
	require.NoError(t, os.WriteFile(file, row, 0o644))

	p := openReport(t, file, root+"/examples/news.jsonl")
	p.do(chromedp.Evaluate[chromedp.Void](`document.querySelectorAll("details").forEach(d => d.open = true)`))
	p.assertScriptIsText()
	p.assertFits("report-markup")
}
