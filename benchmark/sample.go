package benchmark

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"gattina/dataset"
)

// Sample yields n of the articles in rows, chosen by the seed and not by their
// order, each once. A larger sample holds every smaller one, so a run can grow
// from a trial. The n rows are held in memory.
func Sample(rows iter.Seq2[dataset.Row, error], n int, seed int64) iter.Seq2[dataset.Row, error] {
	type ticket struct {
		lot [sha256.Size]byte
		row *dataset.Row
	}
	return func(yield func(dataset.Row, error) bool) {
		var lowest []ticket
		for row, err := range rows {
			if err != nil {
				yield(row, err)
				return
			}
			t := ticket{sha256.Sum256(fmt.Appendf(nil, "sample %d %s", seed, row.Key())), &row}
			at, repeated := slices.BinarySearchFunc(lowest, t, func(a, b ticket) int { return bytes.Compare(a.lot[:], b.lot[:]) })
			if !repeated && at < n {
				lowest = slices.Insert(lowest[:min(len(lowest), n-1)], at, t)
			}
		}
		for _, t := range lowest {
			if !yield(*t.row, nil) {
				return
			}
		}
	}
}
