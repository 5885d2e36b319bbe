package lexical

import (
	"iter"
	"math"
	"slices"
)

// Commonness returns a table of 2^bits cells that says how many of the texts hold
// each stem, on a log scale: 0 for one at most, and 1 for all.
func Commonness(texts iter.Seq[string], bits int) Table {
	counts, total := make([]float32, 1<<bits), 0.0
	for s := range texts {
		stems := Stems(s)
		slices.Sort(stems)
		for _, stem := range slices.Compact(stems) {
			counts[int(stem.Feature())&(len(counts)-1)]++
		}
		total++
	}
	for i, count := range counts {
		counts[i] = float32(math.Log(max(1, float64(count))) / math.Log(max(2, total)))
	}
	return NewTable(counts, 0)
}

// Rarity reads a table of [Commonness]. It runs from near 0, for a stem in every text, to 1 for an unknown one.
func (t Table) Rarity(s Stem) float64 {
	return min(1, max(0.01, 1-float64(t.cell(s.Feature()))*float64(t.Scale)))
}
