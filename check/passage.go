package check

import (
	"strings"

	"gattina/internal/italian"
)

// A passage is a headline or an article, split into words.
type passage struct {
	text   string
	tokens []italian.Token

	// These are worked out when first needed.
	amounts    []italian.Amount
	allFigures []figure
	figureAt   []*figure // for each token
	fates      map[noun]bool
	allQuotes  []quote
	inQuote    []bool // for each token
	cased      *casing
}

func newPassage(s string) *passage { return &passage{text: s, tokens: italian.Tokens(s)} }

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
	if i == 0 || gap == " " {
		return i == 0
	}
	return strings.ContainsAny(gap, ".:!?…|/«“\"‘(\n–—") || strings.Contains(gap, "- ") || strings.HasSuffix(gap, " '")
}

// followsColon reports whether a colon stands before token i.
func (p *passage) followsColon(i int) bool { return strings.Contains(p.at(i).Gap, ":") }

// A quote is the first and the last token of a stretch in quotation marks.
type quote struct{ first, last int }

// quotes returns the passage's quotes. One that is never closed runs to the end.
func (p *passage) quotes() []quote {
	if p.inQuote != nil {
		return p.allQuotes
	}
	p.inQuote = make([]bool, len(p.tokens))
	open, single := false, false
	for i, t := range p.tokens {
		if t.Gap != " " {
			marks := marksBefore(t, i == 0)
			if open && (single && marks.closeSingle || !single && marks.close) {
				open, marks.open = false, marks.open && marks.spaced
			}
			if !open && (marks.open || marks.openSingle) {
				open, single = true, !marks.open
				p.allQuotes = append(p.allQuotes, quote{first: i})
			}
		}
		if p.inQuote[i] = open; open {
			p.allQuotes[len(p.allQuotes)-1].last = i
		}
	}
	return p.allQuotes
}

// quoteMarks say what the quotation marks between two words can do.
type quoteMarks struct{ spaced, open, close, openSingle, closeSingle bool }

func marksBefore(t italian.Token, first bool) quoteMarks {
	before, after := "", t.Gap // what touches the previous word, and this one
	at := strings.LastIndexAny(t.Gap, " \n")
	if at >= 0 {
		before, after = t.Gap[:at], t.Gap[at:]
	}
	spaced := first || at >= 0
	elision := t.Numeric() || strings.HasPrefix(t.Key, "ndr") // nel '98, la 'ndrangheta
	return quoteMarks{
		spaced:      spaced,
		open:        strings.ContainsAny(t.Gap, "«“") || strings.Contains(after, `"`),
		close:       strings.ContainsAny(t.Gap, "»”") || strings.Contains(before, `"`) || !spaced && strings.Contains(t.Gap, `"`),
		openSingle:  spaced && strings.ContainsAny(after, "'‘") && !elision,
		closeSingle: strings.ContainsAny(before, "'’"),
	}
}

// isQuoted reports whether token i is inside quotation marks.
func (p *passage) isQuoted(i int) bool {
	p.quotes()
	return p.inQuote[i]
}

// speaks reports whether token i is the speaker in Speaker: "quote".
func (p *passage) speaks(i int) bool {
	gap := p.at(i + 1).Gap
	return strings.HasPrefix(gap, ":") && strings.ContainsAny(gap, `"«“'‘`)
}

// whole returns the extent of all of the text.
func (p *passage) whole() extent { return extent{0, len(p.text)} }
