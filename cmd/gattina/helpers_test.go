package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	newsFile    = "../../examples/news.jsonl"
	articleFile = "../../examples/article.txt"
)

// An outcome is what a command line printed, and its exit status.
type outcome struct {
	stdout, stderr string
	status         int
}

// execute runs a command line in this process.
func execute(t *testing.T, args ...string) outcome { return executeWith(t, "", args...) }

// executeWith is execute with text on standard input.
func executeWith(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

// succeed returns the standard output of a command line that must exit with 0.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	o := execute(t, args...)
	require.Zero(t, o.status, o.stderr)
	return o.stdout
}

// refuse asserts that a command line gives status 2 and one line, which holds want.
func refuse(t *testing.T, want string, args ...string) {
	t.Helper()
	o := execute(t, args...)
	assert.Equal(t, 2, o.status, args)
	assert.Contains(t, o.stderr, want)
	assert.Equal(t, 1, strings.Count(o.stderr, "\n"), o.stderr)
}

// golden compares got with testdata/NAME.golden, which go test -update rewrites.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
}

// tempFile writes a file in a new folder, and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// jsonRows parses JSON Lines.
func jsonRows(t *testing.T, lines string) (rows []map[string]any) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var row map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &row), line)
		rows = append(rows, row)
	}
	return rows
}
