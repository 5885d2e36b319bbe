package tokenizer

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A vocabulary finds the id of a piece. It is a few flat slices, because a map
// of 250,000 strings is slow to build and gives the collector pointers to chase.
type vocabulary struct {
	text    []byte // the pieces, end to end
	entries []entry
	slots   []uint32 // open addressing: an index into entries plus one, or 0
	seed    maphash.Seed
	longest int // in characters
	size    int // the highest id plus one
}

type entry struct {
	start, end uint32
	id         int32
}

func (v *vocabulary) add(piece []byte, id int32) {
	start := len(v.text)
	v.text = append(v.text, piece...)
	v.entries = append(v.entries, entry{uint32(start), uint32(len(v.text)), id})
	v.size = max(v.size, int(id)+1)
	if len(piece) > v.longest {
		v.longest = max(v.longest, utf8.RuneCount(piece))
	}
}

// index makes the pieces findable. Of two equal ones, the later wins.
func (v *vocabulary) index() {
	if byID := func(a, b entry) int { return cmp.Compare(a.id, b.id) }; !slices.IsSortedFunc(v.entries, byID) {
		slices.SortStableFunc(v.entries, byID)
	}
	v.seed = maphash.MakeSeed()
	v.slots = make([]uint32, 2<<bits.Len(uint(len(v.entries))))
	for i, e := range v.entries {
		*v.slot(v.text[e.start:e.end]) = uint32(i + 1)
	}
}

func (v *vocabulary) find(piece []byte) (id int32, ok bool) {
	if n := *v.slot(piece); n != 0 {
		return v.entries[n-1].id, true
	}
	return 0, false
}

// piece is the reverse of find. It gives "" for an id that the vocabulary lacks.
func (v *vocabulary) piece(id int32) string {
	at, found := slices.BinarySearchFunc(v.entries, id, func(e entry, id int32) int { return cmp.Compare(e.id, id) })
	if !found {
		return ""
	}
	return string(v.text[v.entries[at].start:v.entries[at].end])
}

// slot returns the slot that holds piece, or the free one that would.
func (v *vocabulary) slot(piece []byte) *uint32 {
	for at := maphash.Bytes(v.seed, piece); ; at++ {
		slot := &v.slots[at&uint64(len(v.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if e := v.entries[*slot-1]; string(v.text[e.start:e.end]) == string(piece) {
			return slot
		}
	}
}
