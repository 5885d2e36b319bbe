// Package docs tests the manual: its commands run, its Go is real, and its links and flags exist.
package docs

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
	"gattina/internal/testenv"
)

// files returns the contents of the repository's files with an extension, by path.
func files(t *testing.T, extension string) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case err != nil || filepath.Ext(path) != extension:
			return err
		}
		data, err := os.ReadFile(path)
		found[filepath.ToSlash(path)] = string(data)
		return err
	}))
	require.NotEmpty(t, found)
	return found
}

func matches(pattern, s string) (groups []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(s, -1) {
		groups = append(groups, m[1])
	}
	return groups
}

func blocks(language, page string) []string { return matches("(?s)```"+language+"\n(.*?)```", page) }

func shell(t testing.TB, folder, script string, env ...string) string {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the manual's commands need bash")
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, out)
	return string(out)
}

// freshBin returns settings under which go install fills a new folder, which comes first on the path.
func freshBin(t testing.TB) []string {
	bin := t.TempDir()
	return []string{"GOBIN=" + bin, "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
}

func TestGoBlocksAreCompiledCode(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	var source strings.Builder
	for _, code := range files(t, ".go") {
		source.WriteString(squeeze(code))
	}
	for path, page := range files(t, ".md") {
		for _, block := range blocks("go", page) {
			assert.True(t, strings.Contains(source.String(), squeeze(block)), "%s: no Go file holds\n%s", path, block)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, page := range files(t, ".md") {
		for _, target := range matches(`\]\(([^):#]+)[)#]`, page) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), target))
			assert.NoError(t, err, path)
		}
	}
}

func TestCommands(t *testing.T) {
	env := freshBin(t)
	shell(t, "..", "go install ./cmd/gattina", env...)
	help := shell(t, ".", "for c in '' score check generate compare rank suggest train eval pull; do gattina $c --help; done", env...)
	server := llmtest.Start(t, nil)
	toMock := strings.NewReplacer("http://localhost:11434", server.URL, "http://localhost:8080", server.URL)

	for path, page := range files(t, ".md") {
		if !strings.HasPrefix(path, "../docs/") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			for _, flag := range matches("`(--[a-z-]+)", page) {
				assert.True(t, strings.Contains(help, flag+" "), "no command has %s", flag)
			}
			folder := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../examples")))
			offline := slices.Concat(env, []string{"HF_HUB_OFFLINE=1", "HF_HUB_CACHE=" + t.TempDir()})
			for _, block := range blocks("sh", page) {
				t.Run("", func(t *testing.T) {
					if !strings.Contains(block, "# downloads") {
						shell(t, folder, toMock.Replace(block), offline...)
						return
					}
					testenv.RealModels(t)
					shell(t, folder, toMock.Replace(block), env...)
				})
			}
		})
	}
}

// TestREADME follows the README in a copy of the repository, and in a new module beside it.
func TestREADME(t *testing.T) {
	testenv.RealModels(t)
	steps := blocks("sh", files(t, ".md")["../README.md"])
	require.Len(t, steps, 4)
	home, env := t.TempDir(), append(freshBin(t), "CGO_ENABLED=0")
	clone := filepath.Join(home, "gattina")
	shell(t, "..", `git clone -q . "$CLONE"`, "CLONE="+clone)
	shell(t, clone, "git tag -f v0.1.0")

	score, test, _ := strings.Cut(steps[0], "\n")
	require.Contains(t, test, "go test ./...") // which is what runs this
	require.Contains(t, shell(t, clone, score, env...), "rouge_l")
	require.Contains(t, shell(t, clone, steps[1], env...), "Leaderboard")

	// git takes the README's address to the clone. The module cache
	// is a new one, so that it holds no older copy of the tag; the usual one serves as its proxy.
	cache := strings.TrimSpace(shell(t, ".", "go env GOMODCACHE"))
	fromGit := []string{
		"GIT_ALLOW_PROTOCOL=https:file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://example.com/you/gattina",
		"GOPRIVATE=example.com", "GOFLAGS=-modcacherw", "GOMODCACHE=" + t.TempDir(),
		"GOPROXY=file://" + cache + "/cache/download," + strings.TrimSpace(shell(t, ".", "go env GOPROXY")),
	}
	for i, settings := range [][]string{env, slices.Concat(env, fromGit)} {
		module := filepath.Join(home, []string{"folder", "git"}[i])
		require.NoError(t, os.CopyFS(module, os.DirFS("../examples/score")))
		out := shell(t, module, "go mod init newsroom\n"+steps[2+i]+"go run .\ncat go.sum", settings...)
		require.Regexp(t, `overall +0\.\d`, out)
		require.NotRegexp(t, `(cobra|excelize|parquet-go|spago|cybertron|plot) v\S+ h1`, out)
	}
}
