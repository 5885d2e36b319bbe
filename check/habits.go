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
func HabitsOf(headline string) Habits { return newPassage(text.Headline(headline)).habits() }

func (p *passage) habits() Habits {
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
		if section := knownNames()[p.tokens[i-1].Key]; quoted[i] || quoted[i-1] || section == "family" && p.tokens[i-1].Capitalised() && !italian.IsCommon(p.tokens[i-1].Key) {
			return 0 // a speaker
		}
		return i
	}
	return 0
}

// keyword is label, but for a product's name, which the trade press puts before a colon as a matter of course.
func (p *passage) keyword() int {
	n := p.label()
	for _, t := range p.tokens[:n] {
		if !t.Numeric() && strings.ContainsAny(t.Key, "0123456789") || t.Numeric() && len(t.Key) < 4 && t.Start > 0 || firstPart(t.Text) != "" {
			return 0
		}
	}
	return n
}

// bareWords returns 0 if the headline has an article, and else the number of its words in lower case: names and figures need none.
func (p *passage) bareWords() (n int) {
	if p.hasArticle() {
		return 0
	}
	titled := p.casing().isTitleCase()
	for i, t := range p.tokens {
		if !t.Numeric() && !t.Is(italian.Function) && (i == 0 || titled || t.Text == strings.ToLower(t.Text)) {
			n++
		}
	}
	return n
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
			if t.Is(italian.Function|italian.Hype) && len(t.Key) > 2 || len(t.Key) > 4 && italian.IsCommon(t.Key) && !italian.IsTitled(t.Key) {
				c.shouted = append(c.shouted, i)
			}
		case p.opens(i) || t.Numeric() || quoted[i] && t.Capitalised():
		case t.Capitalised():
			c.raised = append(c.raised, i)
			particle := slices.Contains([]string{"de", "di", "la", "lo", "del", "della", "dal", "da"}, t.Key) && !italian.IsCommon(p.at(i+1).Key) // De Marchi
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
	case len(c.shouted) > 1 || len(c.shouted) == 1 && !p.mayBeLabel(c.shouted[0]):
		return fault{kind: Capitals, at: p.extent(c.shouted[0], c.shouted[len(c.shouted)-1]), message: shouting}, true
	case c.isTitleCase():
		return fault{kind: Capitals, at: p.extent(c.raised[0], c.raised[len(c.raised)-1]), message: titleCase}, true
	}
	return fault{}, false
}

// mayBeLabel reports whether a lone word in capitals can be a brand, or a tag such as "| VIDEO".
func (p *passage) mayBeLabel(i int) bool {
	t := p.tokens[i]
	return len(t.Key) < 5 && !t.Is(italian.Hype) || i > 0 && i == len(p.tokens)-1 && p.opens(i) && !t.Is(italian.Hype)
}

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

// isForeign reports whether the headline's words are more of another language than of Italian. Quoting a foreign title is fine.
func (p *passage) isForeign() bool {
	quoted := p.quoted()
	native, alien := 0, 0
	for i, t := range p.tokens {
		last, _ := utf8.DecodeLastRuneInString(t.Key)
		switch {
		case t.Numeric() || quoted[i] && !t.Is(italian.Function):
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
