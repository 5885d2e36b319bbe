package check

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gattina/internal/italian"
	"gattina/internal/text"
)

// Habits are the traits of a headline's form that tell an LLM from a
// journalist. They are measurements: [Thresholds] decide which become findings.
type Habits struct {
	Characters, Words int
	Colon             bool // it has the form "Keyword: explanation"; Speaker: "quote" does not count
	NoArticles        bool // it has no article, alone or fused with a preposition
	Capitals          bool // it is in Title Case, or has ordinary words in CAPITALS
	Hype              bool // it has a sensational word or an exclamation mark, outside quotes
}

// HabitsOf returns the habits of a headline.
func HabitsOf(headline string) Habits {
	p := newPassage(text.Headline(headline))
	_, capitals := p.capitals()
	_, hype := p.hype()
	return Habits{
		Characters: utf8.RuneCountInString(p.text), Words: len(p.tokens),
		Colon: p.label() > 0, NoArticles: len(p.tokens) > 0 && !p.hasArticle(), Capitals: capitals, Hype: hype,
	}
}

// label returns the number of words before the colon of "Keyword: explanation", or 0.
func (p *passage) label() int {
	quoted := p.quoted()
	for i := 1; i < len(p.tokens); i++ {
		t := p.tokens[i]
		if !strings.Contains(t.Gap, ":") || t.Gap == ":" && t.Numeric() || strings.HasPrefix(t.Gap, "://") {
			continue
		}
		if quoted[i] || quoted[i-1] {
			return 0
		}
		return i
	}
	return 0
}

func (p *passage) hasArticle() bool {
	return slices.ContainsFunc(p.tokens, func(t italian.Token) bool { return t.Is(italian.Article) })
}

// A casing sorts the words of a headline by their capitals. It leaves out those that open a sentence or are quoted.
type casing struct {
	raised, shouted []int // Capitalised; in CAPITALS, and no acronym
	ordinary        int   // raised, though no name and no title
	small           int   // content words in lower case
}

func (p *passage) casing() (c casing) {
	quoted := p.quoted()
	for i, t := range p.tokens {
		switch {
		case t.AllCapitals() && len(t.Key) > 1 && !strings.ContainsAny(t.Key, "0123456789"):
			if t.Is(italian.Function|italian.Hype) && len(t.Key) > 2 || isShoutedWord(t.Key) {
				c.shouted = append(c.shouted, i)
			}
		case p.opens(i) || t.Numeric() || quoted[i]:
		case t.Capitalised():
			c.raised = append(c.raised, i)
			particle := t.Is(italian.Function) && knownNames()[p.at(i-1).Key] != "" // Ugo De Marchi
			if len(t.Key) > 1 && italian.IsCommon(t.Key) && !italian.IsTitled(t.Key) && knownNames()[t.Key] == "" && !particle {
				c.ordinary++
			}
		case !t.Is(italian.Function):
			c.small++
		}
	}
	return c
}

func (c casing) isTitleCase() bool {
	return len(c.raised) >= 3 && c.small == 0 && 4*c.ordinary >= len(c.raised) || c.ordinary >= 3 && c.ordinary > c.small
}

// capitals finds Title Case and shouting.
func (p *passage) capitals() (fault, bool) {
	switch c := p.casing(); {
	case len(c.shouted) > 1 || len(c.shouted) == 1 && len(p.tokens[c.shouted[0]].Key) > 3:
		return fault{kind: Capitals, at: p.extent(c.shouted[0], c.shouted[len(c.shouted)-1]), message: shouting}, true
	case c.isTitleCase():
		return fault{kind: Capitals, at: p.extent(c.raised[0], c.raised[len(c.raised)-1]), message: titleCase}, true
	}
	return fault{}, false
}

// isShoutedWord tells a word in capitals from an acronym.
func isShoutedWord(key string) bool { return len(key) > 4 && italian.IsCommon(key) }

// hype finds the first sensational word or exclamation mark that is the headline's own.
func (p *passage) hype() (fault, bool) {
	quoted := p.quoted()
	for i, t := range p.tokens {
		at := p.extent(i, i)
		if strings.HasPrefix(p.text[at.end:], "!") && !t.Is(italian.Hype) {
			at = extent{at.end, at.end + 1}
		} else if !t.Is(italian.Hype) {
			continue
		}
		if !quoted[i] {
			return fault{kind: Hype, at: at, message: hyped, args: []any{p.slice(at)}}, true
		}
	}
	return fault{}, false
}

// isForeign reports whether the headline's own words are more of another language than of Italian.
func (p *passage) isForeign() bool {
	quoted := p.quoted()
	native, alien := 0, 0
	for i, t := range p.tokens {
		last, _ := utf8.DecodeLastRuneInString(t.Key)
		switch {
		case quoted[i] || t.Numeric():
		case last > '\u02ff': // another script
			alien += 3
		case t.Is(italian.Foreign):
			alien += 2
		case t.Is(italian.Function):
			if len(t.Key) > 2 || t.Key == "di" || t.Key == "è" { // a, in, la and un are not Italian alone
				native += 2
			}
		case t.Capitalised() && !p.opens(i) && !italian.IsCommon(t.Key):
		case strings.ContainsRune("aeiou", last):
			native++
		case t.Text == t.Key || i == 0:
			alien++
		}
	}
	return alien >= 3 && alien > 2*native || alien >= 6 && alien > native
}
