package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyCommitReplaces(t *testing.T) {
	for commit, want := range map[bool]string{true: "new", false: "old"} {
		path := filepath.Join(t.TempDir(), "out")
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		f, err := Create(path)
		require.NoError(t, err)
		_, err = f.Write([]byte("new"))
		require.NoError(t, err)
		if commit {
			require.NoError(t, f.Commit())
		}
		f.Discard()

		got, _ := os.ReadFile(path)
		assert.Equal(t, want, string(got))
		files, _ := os.ReadDir(filepath.Dir(path))
		assert.Len(t, files, 1)
		if info, _ := os.Stat(path); runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode(), "a private file stays private")
		}
	}
}

func TestAnInputIsRefusedUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("in", nil, 0o644))
	require.NoError(t, os.Link("in", "link"))
	for _, path := range []string{"in", "./in", "link"} {
		_, err := Create(path, "other", "in")
		assert.ErrorContains(t, err, "is an input")
	}
}

func TestAFileInAnInputFolderIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("in/deep", 0o755))
	require.NoError(t, os.WriteFile("in/deep/page", nil, 0o644))
	require.NoError(t, os.WriteFile("out", nil, 0o644))
	assert.ErrorContains(t, CheckNotInput("in/deep/page", "in"), "is an input")
	assert.NoError(t, CheckNotInput("out", "in"))
}

func TestTheNextWriterRemovesLeftoversOnly(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{".out.ABCD2345.tmp", ".out.original.tmp", ".other.ABCD2345.tmp"} {
		require.NoError(t, os.WriteFile(name, nil, 0o644))
	}
	living, err := Create("out")
	require.NoError(t, err)
	next, err := Create("out")
	require.NoError(t, err)
	require.NoError(t, next.Commit())
	require.NoError(t, living.Commit())
	left, _ := filepath.Glob("*")
	assert.Equal(t, []string{".other.ABCD2345.tmp", ".out.original.tmp", "out"}, left)
}
