package checksum_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/checksum"
)

// From sha256sum, for 2 MiB of zeros.
const zerosSum = "5647f05ec18958947d32874eeb788fa396a05d0bab7c1b71f112ceb7e9b31eee"

var (
	longAgo = time.Unix(1_700_000_000, 0)
	// A sum that only a note can give shows that the file was not read.
	notedSum = strings.Repeat("7", 64)
)

func setHome(t *testing.T, home string) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
}

// write saves 2 MiB of zeros, with ones at the given offsets.
func write(t *testing.T, path string, modified time.Time, ones ...int) {
	data := make([]byte, 2<<20)
	for _, at := range ones {
		data[at] = 1
	}
	require.NoError(t, os.WriteFile(path, data, 0o644))
	require.NoError(t, os.Chtimes(path, modified, modified))
}

func sum(t *testing.T, path string) string {
	s, err := checksum.File(path)
	require.NoError(t, err)
	return s
}

const unsampled = 5000

func TestASettledFileIsHashedOnce(t *testing.T) {
	setHome(t, t.TempDir())
	path := filepath.Join(t.TempDir(), "weights")
	write(t, path, longAgo)
	assert.Equal(t, zerosSum, sum(t, path))
	beside, _ := os.ReadDir(filepath.Dir(path))
	assert.Len(t, beside, 1, "nothing is left in the user's folder")

	write(t, path, longAgo, unsampled)
	assert.Equal(t, zerosSum, sum(t, path), "the same stamp: not read again")
	write(t, path, longAgo, 0)
	assert.NotEqual(t, zerosSum, sum(t, path), "another model with the same size and time")
	write(t, path, longAgo.Add(time.Second), unsampled)
	assert.NotEqual(t, zerosSum, sum(t, path), "another time")
}

func TestANoteTravelsWithItsFolder(t *testing.T) {
	setHome(t, "")
	before, after := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	require.NoError(t, os.Mkdir(before, 0o755))
	write(t, filepath.Join(before, "weights"), time.Now())
	require.NoError(t, checksum.Note(filepath.Join(before, "weights"), notedSum))
	require.NoError(t, os.Rename(before, after))

	path := filepath.Join(after, "weights")
	assert.Equal(t, notedSum, sum(t, path))
	write(t, path, time.Now())
	assert.Equal(t, zerosSum, sum(t, path))
}

func TestNoteVersions(t *testing.T) {
	setHome(t, "")
	note, err := os.ReadFile("testdata/version1.checksum")
	require.NoError(t, err)
	for version, want := range map[string]string{"version=1": notedSum, "version=2": zerosSum} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, "weights"), longAgo)
		text := strings.Replace(string(note), "version=1", version, 1)
		require.NoError(t, os.WriteFile(filepath.Join(folder, ".weights.checksum"), []byte(text), 0o644))
		assert.Equal(t, want, sum(t, filepath.Join(folder, "weights")))
	}
}
