package lexical

import (
	"slices"
	"strings"
	"unicode"

	"gattina/internal/text"
)

// MaxTokens is how much of a headline is read: several times the longest real one.
const MaxTokens = 128

// A Headline is a text without its typography: the kind of quote, apostrophe
// or dash, the spacing, a final full stop, quotes round the whole and capitals
// throughout all leave no trace in it. Those tell of a publishing system, not
// of who wrote the words.
type Headline []Token

// NewHeadline splits s into words and marks.
func NewHeadline(s string) Headline {
	h, _ := ReadHeadline(s)
	return h
}

// ReadHeadline is [NewHeadline], and also returns the casing that s had.
func ReadHeadline(s string) (Headline, Casing) {
	h := split(s).withApostrophes()
	casing := CasingOf(h)
	if casing != SentenceCase {
		h = h.InSentenceCase()
	}
	return h, casing
}

func split(s string) Headline {
	s = withAccents(unwrapped(text.Normalize(s)))
	h := make(Headline, 0, 24)
	from := 0
	for start, end := range text.Spans(s) {
		if h = h.appendMarks(s[from:start]); len(h) >= MaxTokens {
			return h
		}
		word := s[start:end]
		h, from = append(h, newWord(word)), end
	}
	for part := range strings.FieldsFuncSeq(s[from:], func(r rune) bool { return plainMark(r) == "." }) {
		h = h.appendMarks(part)
	}
	return h
}

func (h Headline) appendMarks(gap string) Headline {
	for _, r := range gap {
		if unicode.IsSpace(r) || len(h) >= MaxTokens {
			continue
		}
		if m := plainMark(r); len(h) == 0 || h[len(h)-1].Text != m {
			h = append(h, newMark(m))
		}
	}
	return h
}

// withApostrophes tells apostrophes from quotes by the word before them, since their looks are gone.
func (h Headline) withApostrophes() Headline {
	for i := 1; i < len(h); i++ {
		if h[i].Text == `"` && slices.Contains(elided, h[i-1].Lower) {
			h[i] = newMark("'")
		}
	}
	return h
}

var elided = []string{
	"l", "d", "c", "s", "n", "m", "t", "un", "all", "dall", "dell", "nell", "sull", "coll", "quell", "quest",
	"cos", "com", "dov", "anch", "senz", "sant", "tutt", "nessun", "mezz", "vent", "trent", "quant", "po",
}

// String sets the headline in plain type.
func (h Headline) String() string {
	var b strings.Builder
	glued, quoting := true, false // glued: no space before the next token
	for i, t := range h {
		inNumber := 0 < i && i+1 < len(h) && h[i-1].Shape == Number && h[i+1].Shape == Number
		before, after := false, false
		switch t.Text {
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
		b.WriteString(t.Text)
		glued = after
	}
	return b.String()
}

// View maps each token to a key, between two zeros that stand for the ends of the headline.
func (h Headline) View(key func(Token) uint64) []uint64 {
	keys := make([]uint64, len(h)+2)
	for i, t := range h {
		keys[i+1] = key(t)
	}
	return keys
}

// Count returns the number of tokens for which is holds.
func (h Headline) Count(is func(Token) bool) (n int) {
	for _, t := range h {
		if is(t) {
			n++
		}
	}
	return n
}
