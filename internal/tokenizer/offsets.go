package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Offsets returns the ids of text, as [Tokenizer.Pieces] does, and the byte at which each one starts.
// A piece that cannot be placed, such as an unknown token, starts where the last one ended.
func (t *Tokenizer) Offsets(text string) (ids []int32, starts []int) {
	ids, _ = t.Pieces(text, -1)
	normal, origins := t.normalizeWithOrigins(text)
	at := 0
	for _, id := range ids {
		at = len(normal) - len(strings.TrimLeftFunc(normal[at:], unicode.IsSpace))
		spelling := t.scheme.spelling(id)
		skipped := strings.Index(normal[at:min(at+longestUnknown+len(spelling), len(normal))], spelling)
		if skipped < 0 {
			skipped, spelling = 0, ""
		}
		starts = append(starts, origins[at+skipped])
		at += skipped + len(spelling)
	}
	return ids, starts
}

// longestUnknown is the most bytes that are searched for the piece after an unknown token. It keeps the time linear.
const longestUnknown = 512

// normalizeWithOrigins normalises text a character at a time, and says where each byte, and the end, came from.
func (t *Tokenizer) normalizeWithOrigins(text string) (string, []int) {
	var normal strings.Builder
	var ascii [utf8.RuneSelf]string
	origins := make([]int, 0, len(text)+1)
	for at, r := range text {
		var part string
		if r >= utf8.RuneSelf {
			part = t.scheme.normalize(string(r))
		} else if part = ascii[r]; part == "" {
			part = t.scheme.normalize(string(r))
			ascii[r] = part
		}
		normal.WriteString(part)
		for range len(part) {
			origins = append(origins, at)
		}
	}
	return normal.String(), append(origins, len(text))
}
