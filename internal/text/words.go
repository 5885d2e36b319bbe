package text

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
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
		var buffer [64]int
		edges := buffer[:0]
		for at := 0; at < len(s); {
			edges, at = scan(edges, s, at, min(at+len(buffer)-3, len(s)))
			for i := 1; i < len(edges); i += 2 {
				if !yield(edges[i-1], edges[i]) {
					return
				}
			}
			edges = append(edges[:0], edges[len(edges)&^1:]...) // a word that is still open
		}
	}
}

// Edges is [Spans] for a hot loop: it overwrites buffer with start, end, start, end...
func Edges(buffer []int, s []byte) []int {
	edges, _ := scan(buffer[:0], s, 0, len(s))
	return edges
}

// scan appends each place from at to stop where a word starts or ends, and says
// where it stopped. No branch depends on those places, which a CPU cannot predict.
func scan[T string | []byte](edges []int, s T, at, stop int) ([]int, int) {
	n := len(edges)
	edges = slices.Grow(edges, stop-at+1)
	edges = edges[:cap(edges)]
	was := uint8(n & 1)
	for at < stop {
		is, size := asciiWord[s[at]]&1, 1
		if s[at] >= utf8.RuneSelf {
			is, size = wordRune(string(s[at:min(at+utf8.UTFMax, len(s))]))
		}
		edges[n] = at
		n += int(is ^ was)
		was = is
		at += size
	}
	if at == len(s) {
		edges[n] = at
		n += int(was)
	}
	return edges[:n], at
}

// asciiWord has a 1 for each byte that is a letter or digit by itself.
const asciiWord = "0000000000000000000000000000000000000000000000001111111111000000" +
	"0111111111111111111111111110000001111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

// wordRune returns 1 if the first character of s belongs in a word, and its size.
func wordRune(s string) (is uint8, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r >= '\u02b9' && r <= '\u02bd': // apostrophes that Unicode counts as letters
	case r >= '‐' && r <= '…': // common, and slow to look up
	case unicode.IsLetter(r), unicode.IsDigit(r):
		is = 1
	case unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r): // those follow emoji
		is = 1
	}
	return is, size
}

// Fold returns s normalised and in lower case: the form whose [Spans] are the [Words] of s.
func Fold(s string) string { return string(FoldInto(make([]byte, 0, 128), s)) }

// FoldInto is [Fold] for a hot loop: it overwrites buffer, and leaves 16 bytes of spare capacity.
func FoldInto(buffer []byte, s string) []byte {
	const ones, spare = 0x0101010101010101, "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	folded := append(append(buffer[:0], s...), spare...)
	for i, next := 0, 0; i < len(s); i += 8 {
		// Eight bytes at once: the top bit of each byte of upper says that it is from A to Z.
		x := binary.LittleEndian.Uint64(folded[i:])
		low := x & (0x7f * ones)
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ x & (0x80 * ones)
		binary.LittleEndian.PutUint64(folded[i:], x|upper>>2)

		for high := x & (0x80 * ones); high != 0; high &= high - 1 {
			at := i + bits.TrailingZeros64(high)/8
			if at < next {
				continue
			}
			r, size := utf8.DecodeRuneInString(s[at:])
			if !isPlainRune(r) {
				folded = append(append(folded[:0], strings.ToLower(Normalize(s))...), spare...)
				return folded[:len(folded)-len(spare)]
			}
			if next = at + size; r < 'ß' { // a plain character keeps its size in lower case
				utf8.EncodeRune(folded[at:], unicode.ToLower(r))
			}
		}
	}
	return folded[:len(s)]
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
	for range Spans(s) {
		return true
	}
	return false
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
