// Package testmodels gives tests the tiny models in testdata, and PyTorch's outputs.
package testmodels

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// An Output is what PyTorch gave for one text.
type Output struct {
	IDs    []int32   // with the special tokens
	Values []float32 // the embedding or the logits
}

// Folder returns the path of a tiny model.
func Folder(t testing.TB, name string) string { return filepath.Join(root(t), "models", name) }

// Copy returns a temporary copy of a tiny model, for a test to change.
func Copy(t testing.TB, name string) string {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(Folder(t, name))))
	return folder
}

// Edited copies a tiny model and replaces old in one of its files. An empty old stands for the whole file.
func Edited(t testing.TB, model, file, old, replacement string) string {
	folder := Copy(t, model)
	path, content := filepath.Join(folder, file), replacement
	if old != "" {
		original, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Contains(t, string(original), old)
		content = strings.Replace(string(original), old, replacement, 1)
	}
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return folder
}

// Texts returns ten headlines, some of them odd, and then two articles.
func Texts(t testing.TB) []string { return read[[]string](t, "texts.json") }

// PyTorch returns the output for each of Texts, of a tiny model or a hub id.
func PyTorch(t testing.TB, model string) []Output { return read[[]Output](t, "pytorch/"+model+".json") }

func read[T any](t testing.TB, name string) (value T) {
	data, err := os.ReadFile(filepath.Join(root(t), name))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

// root looks upwards from the package under test.
func root(t testing.TB) string {
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "testdata")
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "no go.mod above the working directory")
		dir = filepath.Dir(dir)
	}
}
