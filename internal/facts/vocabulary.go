package facts

import (
	"math/bits"
	"slices"
	"strings"

	"gattina/internal/italian"
	"gattina/internal/lexical"
	"gattina/internal/text"
)

// A Meaning holds the signs of a word's embedding along 256 directions. Words
// of like meaning differ in few of them. An unknown word has the zero value.
type Meaning [4]uint64

// likeness runs from about 0 for unrelated words to 1 for the same meaning.
func (m *Meaning) likeness(n *Meaning) float32 {
	differing := bits.OnesCount64(m[0]^n[0]) + bits.OnesCount64(m[1]^n[1]) + bits.OnesCount64(m[2]^n[2]) + bits.OnesCount64(m[3]^n[3])
	return 1 - float32(differing)/128
}

// A Vocabulary describes the commonest stems of Italian news. It holds their hashes, and no text.
type Vocabulary struct {
	Stems    []uint32 // in rising order
	Rarity   []uint8  // the inverse document frequency, with 255 for the rarest
	Ordinary []bool   // the word is mostly written without a capital
	Meanings []Meaning
	Links    []Link // in the order of From
}

// describe fills in what is known of a term's stem.
func (v *Vocabulary) describe(t *term) {
	t.rarity = 1
	if i, known := slices.BinarySearch(v.Stems, t.stem); known {
		t.rarity, t.ordinary, t.meaning = float32(v.Rarity[i])/255, v.Ordinary[i], &v.Meanings[i]
		t.index = uint16(i)
	}
}

// Stem returns the key of a word in a [Vocabulary].
func Stem(t italian.Token) uint32 {
	if t.Is(italian.Function) {
		return hash(t.Key)
	}
	return hash(italian.Key(text.Stem(strings.ToLower(t.Text))))
}

func hash(s string) uint32 { return lexical.Feature(0, lexical.Hash(s)) }

// cue hashes a kind of fact and its parts.
func cue(kind uint64, a, b, c uint32) uint32 {
	return lexical.Feature(kind, uint64(a), uint64(b), uint64(c))
}
