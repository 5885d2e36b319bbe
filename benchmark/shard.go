package benchmark

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"gattina/dataset"
)

// A Shard is part Index, from 1, of Count parts of some rows. The zero value is all of them.
//
// A row's part depends on its article alone, so it is the same in any order, file
// or run, and all the candidates for an article are scored on one machine.
type Shard struct{ Index, Count int }

// ParseShard reads a shard such as "2/8".
func ParseShard(s string) (Shard, error) {
	before, after, _ := strings.Cut(s, "/")
	index, _ := strconv.Atoi(before)
	count, _ := strconv.Atoi(after)
	if index < 1 || index > count {
		return Shard{}, fmt.Errorf("%q is not a shard; the parts of 8 are 1/8 to 8/8", s)
	}
	return Shard{index, count}, nil
}

// Of yields the rows that are in the shard, and any error.
func (s Shard) Of(rows iter.Seq2[dataset.Row, error]) iter.Seq2[dataset.Row, error] {
	if s.Count < 2 {
		return rows
	}
	return func(yield func(dataset.Row, error) bool) {
		for row, err := range rows {
			if (err != nil || s.holds(row)) && !yield(row, err) {
				return
			}
		}
	}
}

func (s Shard) holds(row dataset.Row) bool {
	key := row.Key()
	if row.Text == "" && row.Title == "" {
		key = row.Candidate // or bare headlines would all fall in one part
	}
	sum := sha256.Sum256([]byte(key))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index-1)
}
