package gattina_test

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The archive holds the examples of the first release. They must build, and pass the test that
// users were told to copy, with the baseline and the recording that it stored.
func TestTheFirstReleasesExamplesStillWork(t *testing.T) {
	examples, err := zip.OpenReader("testdata/examples-v1.zip")
	require.NoError(t, err)
	defer examples.Close()
	module := t.TempDir()
	require.NoError(t, os.CopyFS(module, examples))

	here, err := os.Getwd()
	require.NoError(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		if name == "go.mod" {
			content = fmt.Appendf(nil, "%s\nrequire gattina v0.0.0\nreplace gattina => %q\n", strings.Replace(string(content), "module gattina", "module newsroom", 1), here)
		}
		require.NoError(t, os.WriteFile(filepath.Join(module, name), content, 0o600))
	}
	for _, args := range [][]string{{"build", "./..."}, {"test", "./unittest"}} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = module, append(os.Environ(), "GOARCH=") // the machine's own, if this test runs under an emulator
		out, err := command.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
}
