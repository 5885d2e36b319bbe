package prompt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/text"
)

// unwrap removes one pair of quotation or emphasis marks that encloses the whole line.
func unwrap(line string) string {
	for _, pair := range [][2]string{
		{`"`, `"`}, {"“", "”"}, {"«", "»"}, {"„", "“"}, {"'", "'"}, {"‘", "’"},
		{"***", "***"}, {"**", "**"}, {"*", "*"}, {"__", "__"}, {"_", "_"}, {"`", "`"},
	} {
		inner, opened := strings.CutPrefix(line, pair[0])
		inner, closed := strings.CutSuffix(strings.TrimSuffix(inner, "."), pair[1])
		if !opened || !closed || closesEarly(inner, pair[0], pair[1]) {
			continue
		}
		if single := pair[0] == "'" || pair[0] == "‘"; single && hasApostropheAtEnd(inner) {
			continue
		}
		return inner
	}
	return line
}

// closesEarly reports whether the first mark is closed inside the line, as in `"Sì" batte "no"`.
// Where both marks look alike, the one that ends a word closes, and one inside a word is an apostrophe.
func closesEarly(inner, opening, closing string) bool {
	depth := 0
	for at := range inner {
		opens, closes := strings.HasPrefix(inner[at:], opening), strings.HasPrefix(inner[at:], closing)
		if closes {
			before, _ := utf8.DecodeLastRuneInString(inner[:at])
			after, _ := utf8.DecodeRuneInString(inner[at+len(closing):])
			beforeWord := unicode.IsLetter(after) || unicode.IsDigit(after)
			if beforeWord && unicode.IsLetter(before) || isShortened(inner[:at], closing) {
				continue
			}
			opens = opens && (at == 0 || beforeWord || unicode.IsSpace(before))
		}
		if opens {
			depth++
		} else if closes {
			if depth--; depth < 0 {
				return true
			}
		}
	}
	return false
}

// isShortened reports whether mark, put after s, is the apostrophe of "un po'".
func isShortened(s, mark string) bool {
	return (mark == "'" || mark == "’") && strings.HasSuffix(s, " po")
}

// hasApostropheAtEnd reports whether a mark at either end of inner is part of a word: 'Ndrangheta, '68, un po'.
func hasApostropheAtEnd(inner string) bool {
	start := text.Fold(inner)
	clipped := slices.ContainsFunc([]string{"ndr", "nduja", "na ", "o ", "sto ", "sta "}, func(prefix string) bool {
		return strings.HasPrefix(start, prefix)
	})
	return clipped || isShortened(inner, "'")
}
