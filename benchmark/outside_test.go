package benchmark_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnotherModulesMetricIsStoredGatedRankedAndReported(t *testing.T) {
	module := t.TempDir()
	require.NoError(t, os.CopyFS(module, os.DirFS("testdata/outside")))
	var rows strings.Builder
	for article, words := range [][2]int{{2, 6}, {3, 7}, {2, 7}, {3, 8}} {
		for i, model := range []string{"terse", "chatty"} {
			fmt.Fprintf(&rows, `{"model":%q,"text":"Articolo %d","candidate":%q}`+"\n", model, article, strings.Repeat("parola ", words[i]))
		}
	}
	require.NoError(t, os.WriteFile(filepath.Join(module, "in.jsonl"), []byte(rows.String()), 0o644))
	ours, err := filepath.Abs("..")
	require.NoError(t, err)

	var out []byte
	for _, args := range [][]string{{"mod", "init", "newsroom"}, {"work", "init", ".", ours}, {"run", "."}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = module, append(os.Environ(), "GOFLAGS=", "GOWORK=")
		out, err = cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	for _, want := range []string{
		"gate failed: chatty: mean wordiness is 7, above 4\nterse leads on wordiness, and the lead is real",
		"| 1 | terse | 4 | 0 | **2.500** ±0.919 |\n| 2 | chatty | 4 | 0 | 7.000 ±1.299 |",
		`<td data-name="wordiness"><b>2.500</b>`,
		"<figcaption><b>wordiness</b> a score on which lower is better</figcaption><svg",
		`<h3>Best</h3>` + "\n" + `<article class="card">` + "\n" + `  <p class="headline" lang="it"><span class="score">2.000</span>`,
	} {
		assert.Contains(t, string(out), want)
	}
	assert.NotContains(t, string(out), "Abstractiveness")
}
