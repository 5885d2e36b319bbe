package tokenizer

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzCharsMap holds that no table, however damaged, makes normalising panic or invent text.
func FuzzCharsMap(f *testing.F) {
	definition, err := os.ReadFile("testdata/unigram/tokenizer.json")
	require.NoError(f, err)
	var table []byte
	require.NoError(f, json.Unmarshal(regexp.MustCompile(`"precompiled_charsmap": ?("[^"]*")`).FindSubmatch(definition)[1], &table))
	f.Add(table, "Il papà… ﬁne ☃")
	f.Fuzz(func(t *testing.T, table []byte, text string) {
		if c, err := parseCharsMap(table); err == nil {
			require.LessOrEqual(t, len(c.normalize(text)), len(text)*max(len(table), 3))
		}
	})
}
