package head_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/head"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
)

// The first release trained the heads in testdata/format1, and gave the scores
// there on fictional articles. Users hold such heads, so these scores must never move.
func TestFormat1BuiltinHeadsKeepTheirScores(t *testing.T) { testFormat1(t, "builtin", 1e-9) }

func TestRealFormat1CompactHeadsKeepTheirScores(t *testing.T) {
	testenv.RealModels(t)
	testFormat1(t, "compact", 1e-3) // the encoder rounds in its own way on each CPU
}

func testFormat1(t *testing.T, profile string, tolerance float64) {
	judge, err := gattina.Open(t.Context(), gattina.Options{
		Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.HA, gattina.NS},
		HA: format1Folder(t, profile+"-ha"), NS: format1Folder(t, profile+"-ns"),
	})
	require.NoError(t, err)
	defer judge.Close()
	type scores = map[gattina.Metric]float64
	for _, row := range testrows.Read[struct {
		Headline, Article string
		Builtin, Compact  scores
	}](t, "testdata/format1/scores.jsonl") {
		results, err := judge.Score(t.Context(), gattina.Item{Headline: row.Headline, Article: row.Article})
		require.NoError(t, err)
		assert.InDeltaMapValues(t, map[string]scores{"builtin": row.Builtin, "compact": row.Compact}[profile], results[0].Scores, tolerance, row.Headline)
	}
}

// format1Folder puts a head together again. The four have the same first table,
// which is stored once; the checksum in each header proves that the file is whole.
func format1Folder(t *testing.T, name string) string {
	unzip := func(name string) string {
		return string(testrows.Bytes(t, filepath.Join("testdata", "format1", name+".gz")))
	}
	folder, file := t.TempDir(), strings.Replace(unzip(name), "\n", "\n"+unzip("grammar"), 1)
	require.NoError(t, os.WriteFile(filepath.Join(folder, head.FileName), []byte(file), 0o666))
	return folder
}
