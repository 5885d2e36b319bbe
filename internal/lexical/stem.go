package lexical

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"gattina/internal/text"
)

// A Stem is the first 8 bytes of a word, the first one lowest, without case,
// accents or final vowels. Related words share its low bytes.
type Stem uint64

// StemOf returns the stem of a word, in any case: morto and Morti agree, as do banca and banche.
func StemOf(word string) Stem {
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
		stems = append(stems, StemOf(s[start:end]))
	}
	return stems
}

// Feature is the stem's key in a table.
func (s Stem) Feature() uint32 { return Feature(0, uint64(s)) }

// Shared returns how many letters two stems start with in common, or 8 if they are equal.
// Five or more usually mean one family, as with arresto and arrestati.
func (s Stem) Shared(other Stem) int { return bits.TrailingZeros64(uint64(s^other)) / 8 }
