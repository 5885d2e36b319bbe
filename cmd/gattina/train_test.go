package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// archiveFile has articles that differ by an invented town, each with a title and a candidate.
func archiveFile(t *testing.T, articles int) string {
	var b strings.Builder
	for i := range articles {
		town := fmt.Sprintf("%c%c%cdrasco", "BCDFGLMNPR"[i%10], "aeiou"[i/10%5], "lnrs"[i/50])
		body := strings.Repeat("Dopo tre anni di lavori, sabato il museo di "+town+" torna ad accogliere i visitatori. ", 5)
		fmt.Fprintf(&b, `{"title": "Ha riaperto il museo di %s", "candidate": "La sorprendente rinascita di %s", "text": %q}`+"\n", town, town, body)
	}
	return tempFile(t, "archive.jsonl", b.String())
}

func TestTrainedFolderLoads(t *testing.T) {
	for task, articles := range map[string]int{"ha": 60, "ns": 150} {
		folder := filepath.Join(t.TempDir(), "head")
		report := jsonRows(t, succeed(t, "train", task, archiveFile(t, articles), "--profile", "builtin", "--out", folder, "--format", "jsonl"))
		require.Len(t, report, 1)
		assert.Greater(t, report[0]["roc_auc"], 0.9)
		scored := jsonRows(t, succeed(t, "score", newsFile, "--profile", "builtin", "--"+task, folder, "--metrics", task, "--format", "jsonl"))
		assert.Equal(t, report[0]["signature"], scored[0]["signature"])
	}
}

func TestTrainKeepsAHeadOfTheOtherKind(t *testing.T) {
	folder, archive := t.TempDir(), archiveFile(t, 60)
	for range 2 {
		succeed(t, "train", "ha", archive, "--profile", "builtin", "--out", folder)
	}
	refuse(t, "holds an HA head", "train", "ns", archive, "--profile", "builtin", "--out", folder)
}

func TestExportedSets(t *testing.T) {
	export := func(task string) (path string, rows []map[string]any) {
		path = filepath.Join(t.TempDir(), "set.jsonl")
		succeed(t, "train", task, archiveFile(t, 100), "--profile", "builtin", "--export", path)
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return path, jsonRows(t, string(content))
	}
	_, triplets := export("ha")
	assert.InDelta(t, 50, len(triplets), 1)
	assert.Contains(t, triplets[0]["anchor"], strings.TrimPrefix(triplets[0]["positive"].(string), "Ha riaperto"))

	path, titles := export("ns")
	for _, row := range titles {
		assert.Equal(t, strings.Contains(row["headline"].(string), "sorprendente"), row["label"] == 1.0)
	}
	assert.Equal(t, []any{"train", "test"}, []any{titles[0]["split"], titles[len(titles)-1]["split"]})
	report := jsonRows(t, succeed(t, "eval", "ns", path, "--profile", "builtin", "--format", "jsonl"))
	assert.EqualValues(t, len(titles), report[0]["titles"])
}

func TestEvalTable(t *testing.T) {
	assert.Regexp(t, `(?s)triplets +6\naccuracy +1.000  0.610 to 1.000\npositive distance.*negative distance.*margin.*ROC AUC.*Profile: builtin`,
		succeed(t, "eval", "ha", newsFile, "--profile", "builtin"))
	assert.Regexp(t, `(?s)accuracy.*balanced accuracy.*F1.*ROC AUC.*calibration error`, succeed(t, "eval", "ns", newsFile, "--profile", "builtin"))
}

func TestTrainAndEvalRefusals(t *testing.T) {
	folder, titles := filepath.Join(t.TempDir(), "head"), tempFile(t, "titles.csv", "title\nUno\nDue\nTre\n")
	refuse(t, "say ha, ns or facts", "eval", newsFile)
	refuse(t, "from --ha", "eval", "ha", newsFile, "--ns", folder)
	refuse(t, "one class only", "eval", "ns", titles)
	refuse(t, "--out", "train", "ha", newsFile)
	refuse(t, "is a file", "train", "ha", newsFile, "--out", titles)
	refuse(t, "holds another model", "train", "ha", newsFile, "--out", "../../testdata/models/bert")
	refuse(t, "too little data", "train", "ha", newsFile, "--profile", "builtin", "--out", folder)
	refuse(t, "one class only", "train", "ns", titles, "--out", folder)
	assert.NoDirExists(t, folder)
}

func TestTunedFolderLoads(t *testing.T) {
	folder, archive := filepath.Join(t.TempDir(), "head"), archiveFile(t, 150)
	report := jsonRows(t, succeed(t, "train", "ns", archive, "--tune", "--epochs", "1", "--sbert", "../../testdata/models/unigram", "--out", folder, "--format", "jsonl"))
	assert.Greater(t, report[0]["roc_auc"], 0.9)
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, files, 1)
	succeed(t, "score", newsFile, "--profile", "builtin", "--ns", folder)

	refuse(t, "needs an encoder", "train", "ns", archive, "--tune", "--profile", "builtin", "--out", folder)
	refuse(t, "add --tune", "train", "ns", archive, "--epochs", "2", "--out", folder)
}
