package head

import (
	"math/bits"

	"gattina/internal/lexical"
)

// maxTerms is how many words of a headline are looked for: one bit of a mask each.
const maxTerms = 48

// maxHits ends the search for a word, which bounds the time that a repetitive text can take.
const maxHits = 2000

// contentRarity parts words that carry content from articles, prepositions and the like.
const contentRarity = 0.12

// nameRarity is the least at which a first word, which always has a capital, is taken for a name.
const nameRarity = 0.65

// A term is a word of the headline, with what the article shows of it.
type term struct {
	stem        lexical.Stem
	shape       lexical.Shape
	index       int // among the terms
	rarity      float64
	count       int     // of its stem
	related     int     // count of the words that start with the same five letters
	likeness    float64 // of the closest word: 1 for the same stem
	first, last int     // places of the related words
	linked      bool    // a related word stands near that of a content word beside it in the headline
	phrase      int     // the longest run of copied words that ends with it
	phraseEnd   int     // the place at which that run first ends
}

func (t *term) isContent() bool { return t.rarity > contentRarity }

// A match is what one pass over an article finds of a headline's words.
type match struct {
	terms   []term
	total   float64             // of their rarity
	nearby  [len(spans)]float64 // the most rarity found within each span
	densest int                 // the place at which the best span of sentences ends
}

// spans are the lengths, in words, of a clause, a sentence or two, and a few paragraphs.
var spans = [...]int{clauseSpan: 10, sentenceSpan: 35, paragraphSpan: 120}

const (
	clauseSpan = iota
	sentenceSpan
	paragraphSpan
)

func (h *Head) match(headline lexical.Headline, stems []lexical.Stem) match {
	m := match{terms: make([]term, 0, len(headline))}
	var byStart [256]uint64 // the terms that may share a word's first four letters
	slot := func(s lexical.Stem) uint32 { return uint32(s) * 0x9e3779b1 >> 24 }
	for _, t := range headline {
		if t.Shape != lexical.Mark && len(m.terms) < maxTerms {
			stem := lexical.StemOf(t.Text)
			byStart[slot(stem)] |= 1 << len(m.terms)
			rarity := h.Commonness.Rarity(stem)
			if t.Shape == lexical.Capitalised && len(m.terms) == 0 && rarity < nameRarity {
				t.Shape = lexical.LowerCase
			}
			m.terms = append(m.terms, term{stem: stem, shape: t.Shape, index: len(m.terms), rarity: rarity})
			m.total += rarity
		}
	}
	for place, stem := range stems {
		content := false
		for mask := byStart[slot(stem)]; mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros64(mask)
			content = m.meet(i, stems[:place+1]) && m.terms[i].isContent() || content
			if m.terms[i].related == maxHits {
				byStart[slot(stem)] &^= 1 << i
			}
		}
		if content {
			m.lookBack(place)
		}
	}
	return m
}

// meet notes how term i resembles the last word read, and reports whether they are related.
func (m *match) meet(i int, read []lexical.Stem) bool {
	t, place := &m.terms[i], len(read)-1
	shared := t.stem.Shared(read[place])
	if shared < 4 || shared < 8 && t.shape == lexical.Number {
		return false
	}
	t.likeness = max(t.likeness, [...]float64{4: 0.4, 0.7, 0.85, 0.9, 1}[shared])
	if shared == 4 {
		return false
	}
	if t.related++; t.related == 1 {
		t.first = place
	}
	t.last = place
	for j := max(0, i-3); j < min(len(m.terms), i+4) && t.isContent(); j++ {
		if other := &m.terms[j]; other.related > 0 && other.isContent() && place-other.last <= 4 && other.last < place {
			t.linked, other.linked = true, true
		}
	}
	if shared == 8 {
		t.count++
		run := 1
		for run <= min(i, place) && m.terms[i-run].stem == read[place-run] {
			run++
		}
		if run > t.phrase {
			t.phrase, t.phraseEnd = run, place
		}
	}
	return true
}

func (m *match) lookBack(place int) {
	for s, span := range spans {
		found := 0.0
		for i := range m.terms {
			if t := &m.terms[i]; t.related > 0 && place-t.last < span {
				found += t.rarity
			}
		}
		if s == sentenceSpan && found > m.nearby[s] {
			m.densest = place
		}
		m.nearby[s] = max(m.nearby[s], found)
	}
}
