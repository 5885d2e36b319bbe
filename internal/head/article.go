package head

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"gattina/internal/text"
)

// A Stem is the first 8 bytes of a word, the first one lowest, without case,
// accents or final vowels. Related words share its low bytes.
type Stem uint64

func stemOf(word string) Stem {
	var stem, kept Stem
	length := 0
	for _, r := range word {
		if length == 8 || length > 0 && isDigit(rune(stem&0xff)) && !isDigit(r) { // 54enne is 54
			return stem
		}
		letter := plainLetter(r)
		stem |= Stem(letter) << (8 * length)
		length++
		if length <= 3 || letter != 'a' && letter != 'e' && letter != 'i' && letter != 'o' && letter != 'h' {
			kept = stem
		}
	}
	return kept
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func plainLetter(r rune) byte {
	const unaccented = "aaaaaaaceeeeiiiidnooooo.ouuuuyty" // from U+00E0
	switch r = unicode.ToLower(r); {
	case r < utf8.RuneSelf:
		return byte(r)
	case 'à' <= r && r <= 'ÿ':
		return unaccented[r-'à']
	}
	return byte(r) | utf8.RuneSelf
}

// Stems returns the stem of each word of s.
func Stems(s string) []Stem {
	stems := make([]Stem, 0, len(s)/6+1)
	for start, end := range text.Spans(s) {
		stems = append(stems, stemOf(s[start:end]))
	}
	return stems
}

// Feature is the stem's key in a table.
func (s Stem) Feature() uint32 { return feature(0, uint64(s)) }

// rarity runs from 0, for a stem in every article, to 1 for an unknown one.
func (h *Head) rarity(s Stem) float64 { return min(1, max(0.01, 1-h.Commonness.at(s.Feature()))) }

// An Article is what HA keeps of a text.
type Article struct {
	Stems   []Stem
	Windows [][]float32 // unit embeddings of its passages, if the head has an encoder
	norm    float64     // of its TF-IDF vector
	centre  []float32   // of the windows, as a unit vector
}

// NewArticle sums up the stems and windows of a text.
func (h *Head) NewArticle(stems []Stem, windows [][]float32) *Article {
	a := &Article{Stems: stems, Windows: windows}
	sorted := slices.Clone(stems)
	slices.Sort(sorted)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		weight := h.rarity(sorted[start]) * sublinear(end-start)
		a.norm += weight * weight
	}
	a.norm = math.Sqrt(a.norm)
	a.centre = UnitSum(windows...)
	return a
}

// Bytes is about the memory that the article holds.
func (a *Article) Bytes() int { return 200 + 8*cap(a.Stems) + 4*len(a.centre)*(len(a.Windows)+1) }

func sublinear(count int) float64 {
	if count <= 1 {
		return float64(count)
	}
	return 1 + math.Log(float64(count))
}
