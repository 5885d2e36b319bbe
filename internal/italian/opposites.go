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
