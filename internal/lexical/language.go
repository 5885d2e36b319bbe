package lexical

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The least share of words that end as Italian ones do. Titles borrow many
// foreign words, and names end in anything.
const (
	italianAmongLowerCase = 0.6
	italianAmongAll       = 0.34
)

// fewWords are too few for a share to mean anything.
const fewWords = 4

// IsForeign reports whether too few of the words end as Italian ones do. It
// judges those in lower case, or all of them if those are few.
func IsForeign(tokens []Token) bool {
	h := Headline(tokens)
	judged, least := func(t Token) bool { return t.Shape == LowerCase }, italianAmongLowerCase
	if h.Count(judged) < fewWords {
		judged, least = func(t Token) bool { return t.Shape != Mark && t.Shape != Number }, italianAmongAll
	}
	words := h.Count(judged)
	italian := h.Count(func(t Token) bool { return judged(t) && EndsAsItalian(t.Lower) })
	return words >= 2 && italian == 0 || words >= fewWords && float64(italian) < least*float64(words)
}

// EndsAsItalian reports whether a word in lower case ends in a vowel, or is one of the common Italian words that do not.
func EndsAsItalian(word string) bool {
	last, _ := utf8.DecodeLastRuneInString(word)
	return strings.ContainsRune("aeiouàèéìòù", last) || slices.Contains(clipped, word) || slices.Contains(elided, word)
}

var clipped = []string{"il", "in", "un", "con", "per", "non", "del", "al", "nel", "dal", "sul", "col", "ed", "ad", "ex"}
