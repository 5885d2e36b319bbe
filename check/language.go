package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

// isForeign reports whether a headline is in another language. The endings of its words say so, unless its little
// words are Italian, as among borrowed ones. Little words alone tell a language that ends its words as Italian does.
func (p *passage) isForeign() bool {
	native, alien := 0, 0
	var own []lexical.Token // quoting a foreign title is fine
	for i, t := range p.tokens {
		first, _ := utf8.DecodeRuneInString(t.Key)
		switch {
		case t.Numeric() || strings.Contains(t.Gap, "<") || p.isQuoted(i) && !t.Is(italian.Function):
			continue
		case !unicode.Is(unicode.Latin, first) && unicode.IsLetter(first):
			alien += 2
		case t.Is(italian.Foreign):
			alien++
		case t.Is(italian.Function) && (len(t.Key) > 2 || t.IsAny("di", "è", "il", "da")): // a, in, la and un are not Italian alone
			native++
		}
		own = append(own, t.Token)
	}
	if lexical.IsForeign(own) {
		return alien > native || native == 0 && p.casing().small >= minWords
	}
	return alien > 2*native+1 && (p.casing().small > 0 || len(p.casing().raised) == 0 || alien*3 > len(own))
}
