package overlap

import (
	"context"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"gattina/internal/text"
)

// A wordID is one more than the position where the short text first has the word.
type wordID uint32

const unknown wordID = 0

// A key is a word of up to 16 bytes, padded with zeros, so that comparing two takes no loop.
type key struct{ low, high uint64 }

// A pair is two texts as word ids. Only the shorter is indexed, since a word
// that it lacks matches nothing.
type pair struct {
	short, long []wordID
	swapped     bool // short is the target

	seed      key
	keys      []key             // by id
	slots     []wordID          // an open hash table: on headlines, a map would cost more than all the rest
	longWords map[string]uint64 // numbers the words that no key can hold

	folded  []byte
	edges   []int
	scratch []uint64
	carries []uint8
}

var pairs = sync.Pool{New: func() any { return &pair{seed: key{rand.Uint64(), rand.Uint64()}} }}

func newPair(ctx context.Context, short, long string, stem bool) *pair {
	if stem {
		short, long = stems(ctx, short), stems(ctx, long)
	}
	p := pairs.Get().(*pair)
	if p.swapped = len(short) > len(long); p.swapped {
		short, long = long, short
	}

	p.short = p.split(short, p.short)
	p.keys = resized(p.keys, len(p.short)+1)
	p.slots = zeroed(p.slots, 8<<bits.Len(uint(len(p.short))))
	for i := range p.short {
		k := p.key(i)
		slot := p.slot(k)
		if *slot == unknown {
			*slot, p.keys[i+1] = wordID(i+1), k
		}
		p.short[i] = *slot
	}

	p.long = p.split(long, p.long)
	for i := range p.long {
		p.long[i] = *p.slot(p.key(i))
	}
	return p
}

func (p *pair) release() {
	p.longWords = nil
	pairs.Put(p)
}

func stems(ctx context.Context, s string) string {
	words := text.Words(s)
	for i := 0; i < len(words) && ctx.Err() == nil; i++ {
		words[i] = text.Stem(words[i])
	}
	return strings.Join(words, " ")
}

// split makes s the text whose words key returns, and makes room for their ids.
func (p *pair) split(s string, ids []wordID) []wordID {
	p.folded = text.FoldInto(p.folded, s)
	p.edges = text.Edges(p.edges, p.folded)
	return resized(ids, len(p.edges)/2)
}

func (p *pair) key(word int) key {
	start, end := p.edges[2*word], p.edges[2*word+1]
	if end-start > 16 {
		return p.longKey(p.folded[start:end])
	}
	bytes, mask := p.folded[start:start+16], keyMask[16-(end-start):][:16]
	return key{
		binary.LittleEndian.Uint64(bytes) & binary.LittleEndian.Uint64(mask),
		binary.LittleEndian.Uint64(bytes[8:]) & binary.LittleEndian.Uint64(mask[8:]),
	}
}

var keyMask = [32]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}

// longKey returns a key that starts with zeros, as no word does.
func (p *pair) longKey(word []byte) key {
	n, ok := p.longWords[string(word)]
	if !ok {
		if p.longWords == nil {
			p.longWords = map[string]uint64{}
		}
		n = uint64(len(p.longWords))
		p.longWords[string(word)] = n
	}
	return key{high: n}
}

// slot returns the place that holds the id of a word, or would.
func (p *pair) slot(k key) *wordID {
	high, low := bits.Mul64(k.low^p.seed.low, k.high^p.seed.high)
	for i := (high ^ low) * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		slot := &p.slots[i&uint64(len(p.slots)-1)]
		// One test for "empty or equal" is predictable, where each alone is not.
		if held := p.keys[*slot]; min(uint64(*slot), held.low^k.low|(held.high^k.high)) == 0 {
			return slot
		}
	}
}

// perWord returns a zero for each id.
func (p *pair) perWord() []uint64 {
	p.scratch = zeroed(p.scratch, len(p.keys))
	return p.scratch
}

func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

func zeroed[T any](buffer []T, n int) []T {
	buffer = resized(buffer, n)
	clear(buffer)
	return buffer
}
