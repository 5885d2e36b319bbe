package head

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/text"
)

// maxTokens is how much of a headline is read: several times the longest real one.
const maxTokens = 128

// A token is a word or a mark of a headline.
type token struct {
	text, lower string
	shape       shape
}

type shape uint64

const (
	mark shape = iota
	lowerCase
	capitalised
	upperCase
	number
	caseless
)

// A Headline is a text without its typography: the kind of quote, apostrophe
// or dash, the spacing, a final full stop, quotes round the whole and capitals
// throughout all leave no trace in it. Those tell of a publishing system, not
// of who wrote the words.
type Headline []token

// NewHeadline splits s into words and marks.
func NewHeadline(s string) Headline {
	s = withAccents(unwrapped(text.Normalize(s)))
	h := make(Headline, 0, 24)
	from := 0
	for start, end := range text.Spans(s) {
		if h = h.appendMarks(s[from:start]); len(h) >= maxTokens {
			return h.withApostrophes().withoutShouting()
		}
		word := s[start:end]
		h, from = append(h, token{word, strings.ToLower(word), shapeOf(word)}), end
	}
	for part := range strings.FieldsFuncSeq(s[from:], func(r rune) bool { return plainMark(r) == "." }) {
		h = h.appendMarks(part)
	}
	return h.withApostrophes().withoutShouting()
}

func (h Headline) appendMarks(gap string) Headline {
	for _, r := range gap {
		if unicode.IsSpace(r) || len(h) >= maxTokens {
			continue
		}
		if m := plainMark(r); len(h) == 0 || h[len(h)-1].text != m {
			h = append(h, token{m, m, mark})
		}
	}
	return h
}

// withApostrophes tells apostrophes from quotes by the word before them, since their looks are gone.
func (h Headline) withApostrophes() Headline {
	for i := 1; i < len(h); i++ {
		if h[i].text == `"` && slices.Contains(elided, h[i-1].lower) {
			h[i] = token{"'", "'", mark}
		}
	}
	return h
}

var elided = []string{
	"l", "d", "c", "s", "n", "m", "t", "un", "all", "dall", "dell", "nell", "sull", "coll", "quell", "quest",
	"cos", "com", "dov", "anch", "senz", "sant", "tutt", "nessun", "mezz", "vent", "trent", "quant", "po",
}

func shapeOf(word string) shape {
	first, _ := utf8.DecodeRuneInString(word)
	last, size := utf8.DecodeLastRuneInString(word)
	switch {
	case unicode.IsDigit(first):
		return number
	case !unicode.IsUpper(first):
		return lowerCase
	case size < len(word) && unicode.IsUpper(last):
		return upperCase
	}
	return capitalised
}

// String sets the headline in plain type.
func (h Headline) String() string {
	var b strings.Builder
	glued, quoting := true, false // glued: no space before the next token
	for i, t := range h {
		inNumber := 0 < i && i+1 < len(h) && h[i-1].shape == number && h[i+1].shape == number
		before, after := false, false
		switch t.text {
		case `"`:
			before, after, quoting = quoting, !quoting, !quoting
		case "'", "-", "/":
			before, after = true, true
		case "(":
			after = true
		case ",", ".", ":", ";", "?", "!", "%", ")":
			before, after = true, inNumber
		}
		if !glued && !before {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
		glued = after
	}
	return b.String()
}

// outline keeps marks and short words, which carry the syntax, and reduces other words to their shape.
func (t token) outline() uint64 {
	if t.shape == mark || t.shape != number && len(t.lower) <= 3 {
		return hash(t.lower)
	}
	return uint64(t.shape)
}

// ending keeps short words, and the last n bytes of the others, which hold their inflection.
func (t token) ending(n int) uint64 {
	switch {
	case t.shape == number:
		return uint64(number)
	case len(t.lower) <= 4:
		return hash(t.lower)
	}
	return hash(t.lower[len(t.lower)-n:]) + 1
}

// view maps each token to a key, between two zeros that stand for the ends of the headline.
func (h Headline) view(key func(token) uint64) []uint64 {
	keys := make([]uint64, len(h)+2)
	for i, t := range h {
		keys[i+1] = key(t)
	}
	return keys
}

func appendGrams(features []uint32, kind uint64, keys []uint64, lengths ...int) []uint32 {
	for _, n := range lengths {
		for i := 0; i+n <= len(keys); i++ {
			features = append(features, feature(kind, keys[i:i+n]...))
		}
	}
	return features
}

func (h Headline) count(is func(token) bool) (n int) {
	for _, t := range h {
		if is(t) {
			n++
		}
	}
	return n
}
