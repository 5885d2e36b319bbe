// Package italian knows the words and figures of Italian news prose: which
// words carry no content, which negate or hedge, and how amounts are written.
package italian

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gattina/internal/lexical"
)

// A Token is a word of a text, with what the word lists say of it.
type Token struct {
	lexical.Token
	Key   string // see [Key]
	Class Class
}

// Is reports whether the word is in any of the classes.
func (t Token) Is(c Class) bool { return t.Class&c != 0 }

// IsAny reports whether the word's key is one of keys.
func (t Token) IsAny(keys ...string) bool { return slices.Contains(keys, t.Key) }

// Capitalised reports whether the word starts with a capital.
func (t Token) Capitalised() bool {
	return t.Shape == lexical.Capitalised || t.Shape == lexical.UpperCase
}

// AllCapitals reports whether the word has capitals and no small letters.
func (t Token) AllCapitals() bool {
	return !strings.ContainsFunc(t.Text, unicode.IsLower) && strings.ContainsFunc(t.Text, unicode.IsUpper)
}

// Numeric reports whether the word starts with a digit.
func (t Token) Numeric() bool { return t.Key != "" && isDigit(t.Key[0]) }

// Joined reports whether only space or an apostrophe stands before the word.
func (t Token) Joined() bool {
	return t.Gap == " " || strings.Trim(t.Gap, " \t\u00a0\u202f\u2009"+Apostrophes) == ""
}

// Apostrophes holds the characters that mark an elision.
const Apostrophes = "'’‘ʼ`´"

// Tokens returns the words of a prepared text.
func Tokens(s string) []Token {
	classes, words := lexicon(), lexical.Tokens(s)
	tokens := make([]Token, len(words))
	for i, word := range words {
		key := unaccented(word.Lower)
		tokens[i] = Token{word, key, classes[key]}
	}
	return tokens
}

// At returns tokens[i], or an empty token past either end.
func At(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{Token: lexical.Token{Gap: "\n"}}
	}
	return tokens[i]
}

// Key returns a word in lower case and without accents, which outlets write
// as they please: perché, perchè, perche'; Erdoğan, Erdogan. Only è keeps its own.
func Key(word string) string { return unaccented(strings.ToLower(word)) }

func unaccented(word string) string {
	if word == "è" || !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		if plain, ok := stroked[r]; ok {
			return plain
		}
		return r
	}, norm.NFD.String(word))
}

// stroked holds the letters whose mark Unicode does not split off.
var stroked = map[rune]rune{'ø': 'o', 'ł': 'l', 'đ': 'd', 'ı': 'i'}

// Root returns a key without the ending that marks gender and number, so that
// ferito, ferite and feriti agree, as do medico and medici, banca and banche.
func Root(key string) string {
	root := strings.TrimRight(key, "aeiou")
	if len(root) < 3 {
		return key
	}
	return strings.TrimSuffix(root, "h")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
