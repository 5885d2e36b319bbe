package gattina_test

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	var stderr strings.Builder
	list := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	list.Stderr = &stderr
	out, err := list.Output()
	require.NoError(t, err, &stderr)
	require.NotEmpty(t, out)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// layers lists every package from the bottom up. A package may import only those in the lines above its own.
var layers = []string{
	"internal/kernel internal/pool internal/vector internal/text internal/cache internal/checksum internal/atomicfile internal/retry",
	"internal/stats internal/boost internal/testenv internal/testmodels internal/testrows internal/llmtest",
	"internal/tokenizer internal/weights internal/bert internal/overlap internal/lexical internal/tfidf",
	"internal/tune internal/model/manifest internal/italian internal/lexical/logistic",
	"hub llm prompt dataset rouge abstractiveness internal/pair internal/clickbait check/internal/proper",
	"internal/model check dataset/parquet dataset/xlsx",
	"sbert internal/head internal/schema",
	"internal/facts",
	"classifier sbert/cybertron",
	"reader",
	".",
	"benchmark/run benchmark/report gattinatest train",
	"benchmark",
	"benchmark/html suggest",
}

// programs are the folders on top, which may import any package.
var programs = []string{"cmd", "examples", "tools", "docs"}

// layerOf returns a package's place in layers, or -1 if it has none.
func layerOf(importPath string) int {
	folder := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(importPath, "gattina"), "/"), ".")
	if top, _, _ := strings.Cut(folder, "/"); slices.Contains(programs, top) {
		return len(layers)
	}
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), folder) })
}

func mayImport(pkg, imported string) bool {
	ours := imported == "gattina" || strings.HasPrefix(imported, "gattina/")
	return !ours || layerOf(imported) < layerOf(pkg) || layerOf(pkg) == len(layers)
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		pkgs := strings.Fields(line)
		if !assert.NotEqual(t, -1, layerOf(pkgs[0]), "give %s a place in layers", pkgs[0]) {
			continue
		}
		for _, imported := range pkgs[1:] {
			assert.True(t, mayImport(pkgs[0], imported), "%s imports %s", pkgs[0], imported)
		}
	}
}

func TestUpwardImportsAreCaught(t *testing.T) {
	for pkg, imported := range map[string]string{
		"internal/kernel": "gattina/check", "internal/text": "gattina/internal/lexical", "internal/bert": "gattina/internal/model",
		"sbert": "gattina/classifier", "dataset": "gattina", "check": "gattina/sbert", "suggest": "gattina/cmd/gattina",
	} {
		assert.False(t, mayImport("gattina/"+pkg, imported), "%s imports %s", pkg, imported)
	}
}

// A user's go mod tidy fetches what our packages' tests import, so those count too.
func TestLibraryHasNoHeavyDependency(t *testing.T) {
	ours := slices.DeleteFunc(goList(t, "-deps", ".", "./gattinatest"), func(pkg string) bool {
		return !strings.HasPrefix(pkg, "gattina")
	})
	for _, pkg := range goList(t, append([]string{"-deps", "-test"}, ours...)...) {
		for _, heavy := range []string{"cobra", "gonum.org/v1/plot", "parquet", "excelize", "spago", "cybertron"} {
			assert.NotContains(t, pkg, heavy)
		}
	}
}
