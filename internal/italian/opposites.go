package italian

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed data/opposites.txt
var oppositesFile string

// A Side is a set of words of one meaning that has an opposite: half a line of data/opposites.txt.
type Side int

// Opposite returns the other half of the line.
func (s Side) Opposite() Side { return s ^ 1 }

// Sides returns the sides that a key is on. The caller must not change them.
func Sides(key string) []Side { return sides()[key] }

var sides = sync.OnceValue(func() map[string][]Side {
	sides, next := map[string][]Side{}, Side(0)
	for _, line := range Lines(oppositesFile) {
		for half := range strings.SplitSeq(line, "|") {
			for key := range Forms(half) {
				sides[key] = append(sides[key], next)
			}
			next++
		}
	}
	return sides
})

// Trend returns +1 for a word of rising, -1 for one of falling, and else 0. They make the first line of the list.
func Trend(key string) int {
	for _, side := range Sides(key) {
		if side <= 1 {
			return 1 - 2*int(side)
		}
	}
	return 0
}

// IsPrivative reports whether two keys differ by a prefix that negates an adjective: legale, illegale.
func IsPrivative(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 5 || b[0] != 'i' && b[0] != 'd' {
		return false
	}
	plain := Root(a)
	switch prefix, ok := strings.CutSuffix(Root(b), plain); {
	case !ok || len(plain) < 4:
		return false
	case prefix == "dis":
		return !strings.HasPrefix(plain, "po") // disposto
	case prefix == "in" || prefix == "im" || prefix == "il" || prefix == "ir":
		// In a participle, in- is more often a preposition: formato, informato.
		return hasSuffix(plain, 0, "bil", "al", "ar", "ent", "ac", "im", "ic", "ust", "ur", "ert", "til", "one")
	}
	return false
}
