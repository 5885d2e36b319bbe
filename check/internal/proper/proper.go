// Package proper tells names from ordinary words by their letters alone, which
// is all there is to go on where every word takes a capital. It is a logistic
// regression on hashed runs of letters; fit_test.go fits it.
package proper

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"

	"gattina/internal/lexical"
)

// weights holds a table: a line of JSON, then its cells. It is built in, so it always matches this code.
//
//go:embed weights.bin
var weights string

var table = sync.OnceValue(func() (t lexical.Table) {
	header, cells, _ := strings.Cut(weights, "\n")
	if err := json.Unmarshal([]byte(header), &t); err != nil {
		panic(err)
	}
	t.Take(cells)
	return t
})

// Chance returns how likely a word is to take a capital in the middle of a
// sentence, from 0 to 1. The key is in lower case and without accents.
func Chance(key string) float64 {
	var buffer [128]uint32
	return lexical.Sigmoid(table().Logit(appendFeatures(buffer[:0], key)))
}

const (
	longestRun  = 5  // in letters: about a suffix
	longestWord = 40 // in bytes; the rest of a longer one is not read
)

// appendFeatures appends a feature for a word and for each of its runs of letters.
func appendFeatures(features []uint32, key string) []uint32 {
	word := "<" + key[:min(len(key), longestWord)] + ">"
	for start := range len(word) {
		for end := start + 2; end <= len(word); end++ {
			// The only longer runs are the whole word, with or without its last letter.
			if end-start <= longestRun || start == 0 && end >= len(word)-2 {
				features = append(features, lexical.Feature(0, lexical.Hash(word[start:end])))
			}
		}
	}
	return features
}
