// Package testrows reads the JSON Lines files of tests into their own row types.
package testrows

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Read returns the rows of a file, which may be gzipped and must not be empty.
func Read[Row any](t testing.TB, path string) []Row {
	t.Helper()
	var rows []Row
	for lines := json.NewDecoder(bytes.NewReader(Bytes(t, path))); lines.More(); {
		var row Row
		require.NoError(t, lines.Decode(&row))
		rows = append(rows, row)
	}
	require.NotEmpty(t, rows)
	return rows
}

// Bytes returns the content of a file, unzipped if its name ends in ".gz".
func Bytes(t testing.TB, path string) []byte {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		r, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	content, err := io.ReadAll(r)
	require.NoError(t, err)
	return content
}
