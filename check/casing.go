package check

import (
	"strings"
	"unicode"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

// A casing sorts the words of a headline by their capitals. It leaves out those that open a sentence or are quoted.
type casing struct {
	raised, shouted []int // Capitalised; in CAPITALS, and no acronym
	ordinary        int   // raised, though no name and no title
	small           int   // content words in lower case
	titleCase       bool
}

// ordinaryShare is the least share of ordinary words that tells Title Case from a row of names.
const ordinaryShare = 0.25

func (p *passage) casing() *casing {
	if p.cased != nil {
		return p.cased
	}
	c := &casing{}
	for i, t := range p.tokens {
		switch {
		case t.AllCapitals() && len(t.Key) > 1 && !strings.ContainsAny(t.Key, "0123456789"):
			if isShouted(t) {
				c.shouted = append(c.shouted, i)
			}
		case p.opens(i) || t.Numeric() || p.isQuoted(i) && t.Capitalised():
		case t.Capitalised():
			c.raised = append(c.raised, i)
			if p.isOrdinary(i) {
				c.ordinary++
			}
		case !t.Is(italian.Function):
			c.small++
		}
	}
	// The shapes alone would take a row of names for Title Case, and miss a headline that spares one word.
	shaped := lexical.CasingOf(p.shapes()) == lexical.TitleCase && len(c.raised) >= minWords
	c.titleCase = shaped && float64(c.ordinary) >= ordinaryShare*float64(len(c.raised)) || c.ordinary >= max(minWords, c.small+1)
	p.cased = c
	return c
}

// shapes returns the passage's tokens as package lexical has them.
func (p *passage) shapes() []lexical.Token {
	shapes := make([]lexical.Token, len(p.tokens))
	for i, t := range p.tokens {
		shapes[i] = t.Token
	}
	return shapes
}

// isShouted tells an ordinary word in capitals from an acronym.
func isShouted(t italian.Token) bool {
	if t.Is(italian.Function | italian.Hype) {
		return len(t.Key) > 2
	}
	return len(t.Key) > shortAcronym && italian.IsCommon(t.Key) && !italian.IsTitled(t.Key)
}

// isOrdinary reports whether token i is a word that Italian writes in lower case.
func (p *passage) isOrdinary(i int) bool {
	t := p.tokens[i]
	particle := t.IsAny("de", "di", "la", "lo", "del", "della", "dal", "da") && !italian.IsCommon(p.at(i+1).Key) // De Marchi
	return len(t.Key) > 1 && italian.IsCommon(t.Key) && !italian.IsTitled(t.Key) && knownNames()[t.Key] == "" && !particle
}

// isStyled reports whether a headline has so many capitals that one is no sign of a name.
func (p *passage) isStyled() bool {
	c := p.casing()
	return c.titleCase || len(c.shouted) > c.small || c.ordinary > max(1, c.small)
}

// firstPart returns the key of the first part of a name such as ArcelorMittal or PalaExpo, or "".
func firstPart(name string) string {
	for at, r := range name {
		if at >= 3 && unicode.IsUpper(r) && unicode.IsLower(rune(name[at-1])) {
			return italian.Key(name[:at])
		}
	}
	return ""
}
