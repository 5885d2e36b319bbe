package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/italian"
)

// Spans yields the start and end, in bytes, of each word of s: a run of
// letters, marks and digits. Every apostrophe ends a word.
func Spans(s string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := nextWord(s, 0); start < end; start, end = nextWord(s, end) {
			if !yield(start, end) {
				return
			}
		}
	}
}

// nextWord returns the first word at or after i, or an empty span.
func nextWord(s string, i int) (start, end int) {
	start = i
	for i < len(s) {
		for i < len(s) && asciiWord[s[i]] == 'w' {
			i++
		}
		size := 1
		if i < len(s) && s[i] >= utf8.RuneSelf {
			var r rune
			if r, size = utf8.DecodeRuneInString(s[i:]); inWord(r) {
				i += size
				continue
			}
		}
		if i > start {
			break
		}
		i += size
		start = i
	}
	return start, i
}

// asciiWord has a w for each byte that is a letter or digit by itself, and else
// an underscore. Only the w has the bit that makes a letter lower-case.
const asciiWord = "________________________________________________wwwwwwwwww______" +
	"_wwwwwwwwwwwwwwwwwwwwwwwwww______wwwwwwwwwwwwwwwwwwwwwwwwww_____" +
	"________________________________________________________________" +
	"________________________________________________________________"

func inWord(r rune) bool {
	switch {
	case r <= unicode.MaxLatin1:
		return unicode.IsLetter(r)
	case '‐' <= r && r <= '…':
		return false
	case '\u02b9' <= r && r <= '\u02bd': // apostrophes that Unicode counts as letters
		return false
	}
	// A variation selector is a mark, but it follows emoji, which are not words.
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// Fold returns s normalised and in lower case: the form whose [Spans] are the [Words] of s.
func Fold(s string) string {
	// Plain characters keep their size in lower case, so one pass over a copy will do.
	folded := append(make([]byte, 0, 256), s...)
	for i := 0; i < len(folded); i++ {
		if c := folded[i]; c < utf8.RuneSelf {
			folded[i] = c | asciiWord[c]&('a'-'A')
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isPlainRune(r) {
			return strings.ToLower(Normalize(s))
		}
		if r < 'ß' {
			utf8.EncodeRune(folded[i:], unicode.ToLower(r))
		}
		i += size - 1
	}
	return string(folded)
}

// Words returns the words of s, normalised and in lower case.
func Words(s string) []string {
	s = Fold(s)
	words := make([]string, 0, len(s)/5+1)
	for start, end := range Spans(s) {
		words = append(words, s[start:end])
	}
	return words
}

// HasWords reports whether s has a word.
func HasWords(s string) bool {
	start, end := nextWord(s, 0)
	return start < end
}

// Stem returns the Snowball stem of a lower-case Italian word.
func Stem(word string) string {
	if len(word) > 64 { // no word; and the stemmer's time is quadratic
		return word
	}
	env := snowballstem.NewEnv(word)
	italian.Stem(env)
	return env.Current()
}
