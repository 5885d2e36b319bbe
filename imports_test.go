package gattina_test

import (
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

func TestImportsPointDown(t *testing.T) {
	level := func(pkg string) int {
		folder, _, _ := strings.Cut(strings.TrimPrefix(pkg, "gattina/"), "/")
		switch folder {
		case "cmd", "examples", "tools", "docs":
			return 3
		case "benchmark", "suggest", "train", "gattinatest":
			return 2
		case "gattina":
			return 1
		}
		return 0
	}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		pkgs := strings.Fields(line)
		for _, imported := range pkgs[1:] {
			assert.GreaterOrEqual(t, level(pkgs[0]), level(imported), "%s imports %s", pkgs[0], imported)
		}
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
