// Package proper tells names from ordinary words by their letters alone, which
// is all there is to go on where every word takes a capital. It is a logistic
// regression on hashed runs of letters; fit_test.go fits it.
package proper

import (
	_ "embed"
	"hash/crc32"
	"iter"
	"math"
)

// weights holds a signed byte for each bucket. It is built in, so it always matches this code.
//
//go:embed weights.bin
var weights string

const (
	buckets     = 1 << 17
	scale       = 32 // of a stored weight
	longestRun  = 5
	longestWord = 40
)

// Chance returns how likely a word is to take a capital in the middle of a
// sentence, from 0 to 1. The key is in lower case and without accents.
func Chance(key string) float64 {
	sum := 0.0
	for bucket := range features(key) {
		sum += float64(int8(weights[bucket]))
	}
	return logistic(sum / scale)
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// features yields the buckets of a word and of its runs of letters.
func features(key string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		word := []byte("<" + key[:min(len(key), longestWord)] + ">")
		for start := range word {
			for end := start + 2; end <= len(word); end++ {
				// The only longer runs are the whole word, with or without its last letter.
				if (end-start <= longestRun || start == 0 && end >= len(word)-2) && !yield(crc32.ChecksumIEEE(word[start:end])%buckets) {
					return
				}
			}
		}
	}
}
