package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Sentence is the part of a text from byte Start to byte End.
type Sentence struct {
	Text       string
	Start, End int
}

// Sentences splits Italian prose. Sentences have no space round them, and
// every word of s is in exactly one.
func Sentences(s string) []Sentence {
	var sentences []Sentence
	start := 0
	cut := func(end int) {
		part := strings.TrimLeftFunc(s[start:end], unicode.IsSpace)
		from := end - len(part)
		if part = strings.TrimSpace(part); HasWords(part) {
			sentences = append(sentences, Sentence{part, from, from + len(part)})
		}
		start = end
	}
	for i := 0; i < len(s); {
		if c := s[i]; c != '.' && c != '!' && c != '?' && c != '\n' && (c != "…"[0] || !strings.HasPrefix(s[i:], "…")) {
			i++
			continue
		}
		end := len(s) - len(strings.TrimLeft(s[i:], `.!?…"'”’»)]`))
		next := len(s) - len(strings.TrimLeftFunc(s[end:], unicode.IsSpace))
		if endsSentence(s[start:i], s[i:end], s[end:next], s[next:]) {
			if end == next && s[end-1] == '"' && strings.Count(s[start:end], `"`)%2 == 1 {
				end-- // the quote opens the next sentence
			}
			cut(end)
		}
		i = next
	}
	cut(len(s))
	return sentences
}

// endsSentence judges a stop (empty for a bare line break) and the space that follows it.
func endsSentence(before, stop, space, after string) bool {
	first, size := utf8.DecodeRuneInString(after)
	switch {
	case strings.Count(space, "\n") > 1:
		return true
	case unicode.IsLower(first) || strings.ContainsRune(",;:", first):
		return false
	case stop == "." && isAbbreviation(before, first):
		return false
	case space != "":
		return true
	}
	// Scraped pages lose the space between paragraphs, as in "fine.Poi"; but "1.500" and "S.p.A" are whole.
	second, _ := utf8.DecodeRuneInString(after[size:])
	return strings.ContainsRune("«“", first) || unicode.IsUpper(first) && (unicode.IsLower(second) || strings.ContainsRune("'’ ", second))
}

// isAbbreviation reports whether the last word of s takes a full stop that does not end the sentence.
func isAbbreviation(s string, following rune) bool {
	rest := strings.TrimRightFunc(s, unicode.IsLetter)
	word := s[len(rest):]
	if word == "" {
		return false
	}
	switch strings.ToLower(word) {
	case "arch", "avv", "cav", "cfr", "comm", "dott", "dr", "es", "gen", "geom", "ing", "magg", "mons",
		"mr", "mrs", "on", "prof", "rag", "sen", "sig", "sigg", "ss", "st", "ten", "vs", "lgs":
		return true
	case "art", "artt", "ca", "fig", "n", "nn", "nr", "num", "pag", "pagg", "pp", "tab", "tel", "vol":
		return unicode.IsDigit(following) || word == "N"
	}
	// An initial, unless it is a unit ("30°C") or a label ("serie A", "su X", "S.p.A").
	initial, size := utf8.DecodeRuneInString(word)
	if size < len(word) || !unicode.IsUpper(initial) {
		return size == len(word) && strings.HasSuffix(rest, ".") && !unicode.IsUpper(following)
	}
	last, _ := utf8.DecodeLastRuneInString(rest)
	return last != '°' && !unicode.IsDigit(last) && word != "X" &&
		!strings.HasSuffix(rest, "erie ") && !strings.HasSuffix(rest, "S.p.")
}
