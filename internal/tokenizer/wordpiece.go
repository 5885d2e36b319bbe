package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// wordPiece is BERT's scheme: words and punctuation marks, each split greedily
// into the longest known pieces.
type wordPiece struct {
	vocabulary   *vocabulary
	unknown      int32
	continuation string // marks a piece that does not start its word
	longestWord  int    // in characters; a longer one is unknown

	clean, isolateHan, stripAccents, lowerCase bool
}

func (w *wordPiece) normalize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case w.clean && isNoise(r):
		case w.clean && unicode.IsSpace(r):
			out.WriteByte(' ')
		case w.isolateHan && isHan(r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if w.stripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if w.lowerCase {
		text = toLower(text)
	}
	return text
}

func (w *wordPiece) appendIDs(ids []int32, text string) []int32 {
	for field := range strings.FieldsSeq(text) {
		start := 0
		for i, r := range field {
			if isPunctuation(r) {
				end := i + utf8.RuneLen(r)
				ids = w.appendWord(w.appendWord(ids, field[start:i]), field[i:end])
				start = end
			}
		}
		ids = w.appendWord(ids, field[start:])
	}
	return ids
}

func (w *wordPiece) spelling(id int32) string {
	if id == w.unknown {
		return ""
	}
	return strings.TrimPrefix(w.vocabulary.piece(id), w.continuation)
}

func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.longestWord {
		return append(ids, w.unknown)
	}
	first := len(ids)
	for prefix := ""; word != ""; prefix = w.continuation {
		id, n := w.longestPiece(prefix, word)
		if n == 0 {
			return append(ids[:first], w.unknown)
		}
		ids, word = append(ids, id), word[n:]
	}
	return ids
}

// longestPiece returns the id and length of the longest known start of word.
func (w *wordPiece) longestPiece(prefix, word string) (id int32, n int) {
	word = word[:min(len(word), w.vocabulary.longest*utf8.UTFMax)]
	piece := append(append(make([]byte, 0, 64), prefix...), word...)
	for n = len(word); n > 0; n-- {
		if id, ok := w.vocabulary.find(piece[:len(prefix)+n]); ok {
			return id, n
		}
	}
	return 0, 0
}

// inCategory answers as Hugging Face does, whose tables end at Unicode 8.
func inCategory(r rune, categories ...*unicode.RangeTable) bool {
	switch r { // the characters that have changed category since
	case 0x166D, 0x111C9:
		return slices.Contains(categories, unicode.P)
	case 0x1734:
		return slices.Contains(categories, unicode.Mn)
	case 0x1885, 0x1886, 0xA9BD:
		return false
	}
	return unicode.In(r, categories...) && unicode.Is(rangetable.Assigned("8.0.0"), r)
}

func isNoise(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || inCategory(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return inCategory(r, unicode.P)
}

func dropAccent(r rune) rune {
	if r >= utf8.RuneSelf && inCategory(r, unicode.Mn) {
		return -1
	}
	return r
}

// isHan is BERT's own list of ideographs, which is not Unicode's.
func isHan(r rune) bool {
	in := func(first, last rune) bool { return first <= r && r <= last }
	return in(0x3400, 0x4DBF) || in(0x4E00, 0x9FFF) || in(0xF900, 0xFAFF) || in(0x20000, 0x2A6DF) ||
		in(0x2A700, 0x2B81F) || in(0x2B920, 0x2CEAF) || in(0x2F800, 0x2FA1F)
}
