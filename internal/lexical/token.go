// Package lexical holds what our small models see of words: tokens and their
// shapes, stems, the language and the casing of a headline, hashed features,
// and tables of weights for them. Package logistic fits those tables.
//
// Stored heads were fitted to these functions, so what they return must never
// change. None of them reads a word list, for the same reason.
package lexical

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/text"
)

// A Token is a word of a text or, in a [Headline], a punctuation mark too.
type Token struct {
	Text  string // as written
	Lower string // in lower case
	Shape Shape
	// Only [Tokens] sets these two: a Headline has lost its spacing.
	Start int    // in bytes
	Gap   string // what stands between the previous word and this one
}

// A Shape is the kind of characters that a token has.
type Shape uint64

// The shapes.
const (
	Mark        Shape = iota // punctuation or a symbol
	LowerCase                // museo, iPhone
	Capitalised              // Roma
	UpperCase                // NATO
	Number                   // 550, 54enne
)

// Tokens returns the words of a prepared text, with their places.
func Tokens(s string) []Token {
	tokens := make([]Token, 0, len(s)/5+1)
	last := 0
	for start, end := range text.Spans(s) {
		t := newWord(s[start:end])
		t.Start, t.Gap, last = start, s[last:start], end
		tokens = append(tokens, t)
	}
	return tokens
}

func newWord(s string) Token { return Token{Text: s, Lower: strings.ToLower(s), Shape: ShapeOf(s)} }
func newMark(s string) Token { return Token{Text: s, Lower: s, Shape: Mark} }

// End returns the offset of the byte after the word.
func (t Token) End() int { return t.Start + len(t.Text) }

// ShapeOf returns the shape of a word.
func ShapeOf(word string) Shape {
	first, _ := utf8.DecodeRuneInString(word)
	last, size := utf8.DecodeLastRuneInString(word)
	switch {
	case unicode.IsDigit(first):
		return Number
	case !unicode.IsUpper(first):
		return LowerCase
	case size < len(word) && unicode.IsUpper(last):
		return UpperCase
	}
	return Capitalised
}

// IsLittle tells articles, prepositions and conjunctions by their form. The word is in lower case.
func IsLittle(word string) bool {
	return len(word) <= 3 || len(word) <= 5 && (strings.Contains(word, "ll") || strings.HasSuffix(word, "gli"))
}
