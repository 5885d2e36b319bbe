package check

import (
	"strings"

	"gattina/internal/italian"
)

// A passage is a headline or an article, split into words.
type passage struct {
	text   string
	tokens []italian.Token
}

func newPassage(s string) *passage { return &passage{s, italian.Tokens(s)} }

func (p *passage) at(i int) italian.Token { return italian.At(p.tokens, i) }

// extent returns the bytes from token first to token last.
func (p *passage) extent(first, last int) extent {
	return extent{p.tokens[first].Start, p.tokens[last].End()}
}

func (p *passage) slice(e extent) string { return p.text[e.start:e.end] }

// words returns the text from token first to token last, on one line.
func (p *passage) words(first, last int) string {
	return strings.Join(strings.Fields(p.slice(p.extent(first, last))), " ")
}

// opens reports whether token i stands where any word takes a capital.
func (p *passage) opens(i int) bool {
	gap := p.at(i).Gap
	return i == 0 || gap != " " && (strings.ContainsAny(gap, ".:!?…|/«“\"‘(\n–—") || strings.Contains(gap, "- ") || strings.HasSuffix(gap, " '"))
}

// quotes returns the first and last token of each stretch in quotation marks.
// A quote that is never closed runs to the end.
func (p *passage) quotes() (quotes [][2]int) {
	first, single := -1, false
	for i := range p.tokens {
		gap := p.tokens[i].Gap
		spaced := i == 0 || strings.Contains(gap, " ")
		before, after := "", gap // what touches the previous word, and this one
		if at := strings.LastIndexByte(gap, ' '); at >= 0 {
			before, after = gap[:at], gap[at:]
		}
		closes := strings.ContainsAny(gap, "»”") || strings.Contains(before, `"`) || !spaced && strings.Contains(gap, `"`)
		if first >= 0 && (!single && closes || single && strings.ContainsAny(before, "'’")) {
			quotes, first = append(quotes, [2]int{first, i - 1}), -1
			if !spaced {
				continue
			}
		}
		if first < 0 && (strings.ContainsAny(gap, "«“") || strings.Contains(after, `"`)) {
			first, single = i, false
		} else if first < 0 && spaced && strings.ContainsAny(after, "'‘") && !p.tokens[i].Numeric() && !strings.HasPrefix(p.tokens[i].Key, "ndr") {
			first, single = i, true
		}
	}
	if first >= 0 {
		quotes = append(quotes, [2]int{first, len(p.tokens) - 1})
	}
	return quotes
}

// quoted reports for each token whether it is inside quotation marks.
func (p *passage) quoted() []bool {
	inside := make([]bool, len(p.tokens))
	for _, q := range p.quotes() {
		for i := q[0]; i <= q[1]; i++ {
			inside[i] = true
		}
	}
	return inside
}
