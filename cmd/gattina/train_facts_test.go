package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

// labelledFile has, for each fictional article, a headline with its town and one with another.
func labelledFile(t *testing.T, articles int) string {
	var b strings.Builder
	for i := range articles {
		town := fmt.Sprintf("%c%cldrasco", "BCDFGLMNPR"[i%10], "aeiou"[i/10])
		row := `{"text": "Sabato riapre il museo di ` + town + `.", "candidate": "Riapre il museo di %s", "label": %q, "span": %q}` + "\n"
		fmt.Fprintf(&b, row+row, town, "faithful", "", "Valdoro", "unfaithful", "valdoro")
	}
	return tempFile(t, "labelled.jsonl", b.String())
}

func TestTrainFactsWritesTheSameFolderTwiceAndItLoads(t *testing.T) {
	var written [][]byte
	for _, threads := range []string{"1", "2"} {
		folder := filepath.Join(t.TempDir(), "facts")
		report := jsonRows(t, succeed(t, "train", "facts", labelledFile(t, 40), "--sbert", testmodels.Folder(t, "bert"),
			"--epochs", "2", "--threads", threads, "--out", folder, "--format", "jsonl"))
		require.Len(t, report, 1)
		assert.Greater(t, report[0]["roc_auc"], 0.9)
		scored := jsonRows(t, succeed(t, "score", newsFile, "--profile", "builtin", "--facts", folder, "--metrics", "facts", "--format", "jsonl"))
		assert.Contains(t, scored[0]["scores"], "facts")

		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		require.Len(t, entries, 1, "the checkpoint is gone")
		file, err := os.ReadFile(filepath.Join(folder, entries[0].Name()))
		require.NoError(t, err)
		written = append(written, file)
	}
	assert.Equal(t, written[0], written[1])
}

func TestTrainFactsSaysWhatItLacks(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "facts")
	refuse(t, "needs an encoder", "train", "facts", labelledFile(t, 40), "--profile", "builtin", "--out", folder)
	refuse(t, "8 faithful and 8 unfaithful", "train", "facts", labelledFile(t, 5), "--sbert", testmodels.Folder(t, "bert"), "--out", folder)
	wordless := tempFile(t, "pairs.jsonl", `{"text": "Riapre il museo.", "faithful": "Museo aperto", "unfaithful": "???"}`)
	refuse(t, "needs words", "train", "facts", wordless, "--sbert", testmodels.Folder(t, "bert"), "--out", folder)
	assert.NoDirExists(t, folder)
}
