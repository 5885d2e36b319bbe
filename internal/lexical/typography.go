package lexical

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func plainMark(r rune) string {
	switch {
	case unicode.Is(unicode.Quotation_Mark, r) || strings.ContainsRune("`´′″ʹʺʻʼʽ", r):
		return `"`
	case unicode.Is(unicode.Dash, r):
		return "-"
	case r == '…':
		return "."
	}
	return string(r)
}

// unwrapped removes the quotes or the Markdown emphasis round a whole headline.
func unwrapped(s string) string {
	wraps := func(r rune) bool { return plainMark(r) == `"` || r == '*' || r == '_' }
	s = strings.ReplaceAll(strings.ReplaceAll(s, "<<", "«"), ">>", "»")
	for {
		s = strings.TrimRightFunc(strings.TrimSpace(s), func(r rune) bool { return unicode.IsSpace(r) || plainMark(r) == "." })
		first, start := utf8.DecodeRuneInString(s)
		last, end := utf8.DecodeLastRuneInString(s[start:])
		if !wraps(first) || !wraps(last) {
			return s
		}
		s = s[start : len(s)-end]
	}
}

// withAccents reads citta' as città, up to the first apostrophe that may open a quotation.
func withAccents(s string) string {
	const apostrophes = "'‘’`´ʼ"
	isLetter := func(r rune, _ int) bool { return unicode.IsLetter(r) && !strings.ContainsRune(apostrophes, r) }
	var b strings.Builder
	from := 0
	for at, r := range s {
		if r < '\'' || 'a' <= r && r <= 'z' || !strings.ContainsRune(apostrophes, r) {
			continue
		}
		if !isLetter(utf8.DecodeLastRuneInString(s[:at])) {
			break
		}
		end, vowel := at+utf8.RuneLen(r), strings.IndexByte("aeiouAEIOU", s[at-1])
		if vowel < 0 || isLetter(utf8.DecodeRuneInString(s[end:])) {
			continue
		}
		accents := []rune("àèìòùÀÈÌÒÙ")
		switch tail := strings.ToLower(s[max(0, at-3):at]); {
		case strings.TrimSpace(tail) == "po":
			continue
		case tail == "che":
			accents = []rune("àéìòùÀÉÌÒÙ")
		}
		b.WriteString(s[from : at-1])
		b.WriteRune(accents[vowel])
		from = end
	}
	return b.String() + s[from:]
}
