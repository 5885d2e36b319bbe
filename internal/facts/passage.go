package facts

import (
	"strconv"

	"gattina/internal/italian"
	"gattina/internal/text"
)

// A Passage is a text reduced to the words that assert something. Articles and
// prepositions are left out, and kept as a trait of the word that they introduce.
type Passage struct {
	words     []word
	terms     []term
	sentences []sentence
	length    int // in words of any kind
}

// A term is a stem of a passage.
type term struct {
	stem      uint32
	prefix    uint32 // of its first letters, which relate words that the stemmer keeps apart
	rarity    float32
	ordinary  bool
	name      bool // every use of it is a name
	number    bool
	meaning   *Meaning // nil for an unknown word
	index     uint16   // in the vocabulary
	sentences []int32  // those that it occurs in
}

type sentence struct {
	first, stop int // its words
	extent          // its bytes
}

// An extent is a part of a text, in bytes.
type extent struct{ start, end int }

func (e extent) overlaps(other extent) bool { return e.start < other.end && other.start < e.end }

type word struct {
	extent
	key         uint32 // of the word as it is inflected
	term        int32
	class       italian.Class
	traits      trait
	kind        kind
	preposition uint8 // an index into prepositions
	sides       []italian.Side
	unit        uint32 // of a number
}

// A kind groups the words that can take one another's place.
type kind uint8

const (
	grammar kind = iota
	content
	name
	number
)

// longestSentence is the number of words after which a sentence is cut, so that aligning with one takes bounded time.
const longestSentence = 48

// prefixLength is enough letters to join israeliano with Israele, and not presidente with presente.
const prefixLength = 6

// Read makes a passage of a prepared text.
func (v *Vocabulary) Read(s string) *Passage {
	tokens := italian.Tokens(s)
	figures := make(map[int]italian.Amount)
	for _, a := range italian.Amounts(s, tokens) {
		if !a.Weak {
			figures[a.First] = a
		}
	}
	p := &Passage{words: make([]word, 0, len(tokens)*3/4), length: len(tokens)}
	termOfKey, termOfStem := make(map[string]int32, len(tokens)/2), make(map[uint32]int32, len(tokens)/2)
	var scope scope
	i := 0
	for _, whole := range text.Sentences(s) {
		scope.startSentence()
		for opening := i; i < len(tokens) && tokens[i].Start < whole.End; i++ {
			t := tokens[i]
			w, asserts := scope.word(tokens, i)
			figure, isFigure := figures[i]
			if isFigure {
				// Tre and 3 are one term, as are 1,5 milioni and 1.500.000.
				t.Key = strconv.FormatFloat(figure.Value, 'g', 9, 64) + " " + strconv.FormatFloat(figure.Other, 'g', 9, 64)
				t.Text, w.kind, w.end, i = t.Key, number, figure.End, max(i, figure.Last)
				w.unit = hash(string(figure.Unit)) + uint32(figure.Form)
			} else if !asserts {
				continue
			}
			var seen bool
			if w.term, seen = termOfKey[t.Key]; !seen {
				w.term = p.term(t, w.kind, termOfStem, v)
				termOfKey[t.Key] = w.term
			}
			term := &p.terms[w.term]
			if w.kind == content && t.Capitalised() && (!term.ordinary || i > opening && t.Joined() && italian.IsTitled(t.Key)) {
				w.kind = name
			}
			term.name = term.name && w.kind == name
			p.add(w, extent{whole.Start, whole.End})
		}
	}
	return p
}

// term returns the index of a token's term, which it adds if it is new.
func (p *Passage) term(t italian.Token, k kind, known map[uint32]int32, v *Vocabulary) int32 {
	stem := hash(t.Key)
	if k == content {
		stem = Stem(t)
	}
	index, seen := known[stem]
	if !seen {
		added := term{stem: stem, prefix: stem, name: true, number: k == number}
		if k == content && len(t.Key) >= prefixLength {
			added.prefix = hash(t.Key[:prefixLength])
		}
		v.describe(&added)
		index = int32(len(p.terms))
		p.terms, known[stem] = append(p.terms, added), index
	}
	return index
}

// add appends a word of the sentence at an extent.
func (p *Passage) add(w word, whole extent) {
	last := len(p.sentences) - 1
	if last < 0 || p.sentences[last].end != whole.end {
		p.sentences = append(p.sentences, sentence{first: len(p.words), extent: whole})
	} else if len(p.words)-p.sentences[last].first == longestSentence {
		cut := p.words[len(p.words)-1].end
		p.sentences[last].end = cut
		p.sentences = append(p.sentences, sentence{first: len(p.words), extent: extent{max(cut, w.start), whole.end}})
	}
	last, p.words = len(p.sentences)-1, append(p.words, w)
	p.sentences[last].stop = len(p.words)
	if t := &p.terms[w.term]; len(t.sentences) == 0 || t.sentences[len(t.sentences)-1] != int32(last) {
		t.sentences = append(t.sentences, int32(last))
	}
}

// bytes estimates the memory that a passage holds.
func (p *Passage) bytes() int { return 72*cap(p.words) + 80*cap(p.terms) + 32*cap(p.sentences) }
