package overlap

import (
	"context"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"

	"gattina/internal/text"
)

// A wordID is one more than the position where the short text first has the word.
type wordID uint32

const unknown wordID = 0

// A pair is two texts as word ids. Only the shorter is indexed, since a word
// that it lacks matches nothing.
type pair struct {
	short, long []wordID
	swapped     bool // short is the target

	seed    maphash.Seed
	words   []string // of the short text
	slots   []wordID // an open hash table: on headlines, a map would cost as much as all the rest
	scratch []uint64
	carries []uint8
}

var pairs = sync.Pool{New: func() any { return &pair{seed: maphash.MakeSeed()} }}

func newPair(ctx context.Context, short, long string, stem bool) *pair {
	p := pairs.Get().(*pair)
	if p.swapped = len(short) > len(long); p.swapped {
		short, long = long, short
	}
	short, long = text.Fold(short), text.Fold(long)
	form := func(word string) string {
		if stem && ctx.Err() == nil {
			return text.Stem(word)
		}
		return word
	}

	for start, end := range text.Spans(short) {
		p.words = append(p.words, form(short[start:end]))
	}
	p.slots = zeroed(p.slots, 4<<bits.Len(uint(len(p.words))))
	for i, word := range p.words {
		slot := p.slot(word)
		if *slot == unknown {
			*slot = wordID(i + 1)
		}
		p.short = append(p.short, *slot)
	}
	for start, end := range text.Spans(long) {
		p.long = append(p.long, *p.slot(form(long[start:end])))
	}
	return p
}

// slot returns the place that holds the id of word, or would.
func (p *pair) slot(word string) *wordID {
	for i := maphash.String(p.seed, word); ; i++ {
		if slot := &p.slots[i&uint64(len(p.slots)-1)]; *slot == unknown || p.words[*slot-1] == word {
			return slot
		}
	}
}

// perWord returns a zero for each id.
func (p *pair) perWord() []uint64 {
	p.scratch = zeroed(p.scratch, len(p.words)+1)
	return p.scratch
}

func (p *pair) release() {
	clear(p.words)
	p.words, p.short, p.long = p.words[:0], p.short[:0], p.long[:0]
	pairs.Put(p)
}

func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
