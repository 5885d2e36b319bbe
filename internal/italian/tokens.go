// Package italian knows the words and figures of Italian news prose: which
// words carry no content, which negate or hedge, and how amounts are written.
package italian

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gattina/internal/text"
)

// A Token is a word of a text.
type Token struct {
	Text  string // as written
	Key   string // see [Key]
	Gap   string // what stands between the previous word and this one
	Start int    // in bytes
	Class Class
}

// End returns the offset of the byte after the word.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the word is in any of the classes.
func (t Token) Is(c Class) bool { return t.Class&c != 0 }

// Capitalised reports whether the word starts with a capital.
func (t Token) Capitalised() bool {
	r, _ := utf8.DecodeRuneInString(t.Text)
	return unicode.IsUpper(r)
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
	classes := lexicon()
	tokens := make([]Token, 0, len(s)/5+1)
	last := 0
	for start, end := range text.Spans(s) {
		key := Key(s[start:end])
		tokens = append(tokens, Token{s[start:end], key, s[last:start], start, classes[key]})
		last = end
	}
	return tokens
}

// At returns tokens[i], or an empty token past either end.
func At(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{Gap: "\n"}
	}
	return tokens[i]
}

// Key returns a word in lower case and without accents, which outlets write
// as they please: perché, perchè, perche'; Erdoğan, Erdogan. Only è keeps its own.
func Key(word string) string {
	word = strings.ToLower(word)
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
