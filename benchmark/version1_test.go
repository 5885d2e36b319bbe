package benchmark_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/check"
	"gattina/dataset"
	"gattina/dataset/xlsx"
)

// The first release wrote the files in testdata/v1, all from the same six rows. Never rewrite them.
func version1Rows(t *testing.T, name string) []dataset.Row {
	rows, err := dataset.ReadAll(dataset.Options{Formats: []dataset.Format{xlsx.Format}}, "testdata/v1/"+name)
	require.NoError(t, err)
	require.Len(t, rows, 6)
	return rows
}

func TestVersion1ScoresGiveTheSameComparison(t *testing.T) {
	stored, err := os.ReadFile("testdata/v1/comparison.jsonl")
	require.NoError(t, err)
	want := strings.Split(strings.TrimSpace(string(stored)), "\n")
	for _, name := range []string{"scored.jsonl", "scored.csv", "scored.xlsx"} {
		records := compareStored(t, version1Rows(t, name)).Records()
		require.Len(t, records, len(want), name)
		for i, record := range records {
			var then, now map[string]any
			line, err := json.Marshal(record)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(line, &now))
			require.NoError(t, json.Unmarshal([]byte(want[i]), &then))
			require.Len(t, now, len(then), "%s: %s", name, line)
			for field, value := range then {
				if number, ok := value.(float64); ok {
					assert.InDelta(t, number, now[field], 1e-12, "%s: %s", name, field) // xlsx keeps 15 digits
				} else {
					assert.Equal(t, value, now[field], name)
				}
			}
		}
	}
}

func TestVersion1CheckedFilesOpen(t *testing.T) {
	for _, name := range []string{"checked.jsonl", "checked.csv", "checked.xlsx"} {
		rows := version1Rows(t, name)
		// Scores that bring no findings leave the old ones in place.
		scored := benchmark.Scored{Row: rows[3], Result: gattina.Result{Signature: "s"}}
		assert.Contains(t, scored.Output().Text("findings"), "the article says 550, the headline says 650", name)

		checked := collect(t, benchmark.Check(t.Context(), nil, streamOf(rows), benchmark.CheckOptions{StyleOnly: true}))
		assert.True(t, checked[3].Result.Has(check.Style), name)
		assert.NotContains(t, checked[3].Output().Text("findings"), "550", name)
		assert.Equal(t, "timeout", checked[5].Row.Error, name)
	}
}
