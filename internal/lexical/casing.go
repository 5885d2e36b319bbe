package lexical

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// A Casing is the way in which a headline uses capitals.
type Casing int

// The casings.
const (
	SentenceCase Casing = iota // some main word is in lower case, or there are too few to tell
	TitleCase                  // Riapre il Museo del Mare Antico
	AllCapitals                // RIAPRE IL MUSEO
)

// titleCaseWords is the least number of capitalised words that make Title Case. Fewer are often just names.
const titleCaseWords = 4

// CasingOf judges tokens by their shapes alone, so a row of four names counts as Title Case.
func CasingOf(tokens []Token) Casing {
	var main [Number + 1]int
	for _, t := range tokens {
		if !IsLittle(t.Lower) {
			main[t.Shape]++
		}
	}
	switch {
	case main[LowerCase] > 0:
		return SentenceCase
	case main[UpperCase] > main[Capitalised]:
		return AllCapitals
	case main[Capitalised] >= titleCaseWords:
		return TitleCase
	}
	return SentenceCase
}

// InSentenceCase returns a copy with a capital on the first word alone.
func (h Headline) InSentenceCase() Headline {
	h = slices.Clone(h)
	opening := true
	for i, t := range h {
		if t.Shape == Mark {
			continue
		}
		word := t.Lower
		if opening {
			word, opening = Capitalise(word), false
		}
		h[i].Text, h[i].Shape = word, ShapeOf(word)
	}
	return h
}

// Capitalise puts the first letter of s in upper case.
func Capitalise(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}
