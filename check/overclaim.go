package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// hedges reports whether token i puts what follows in doubt.
func (p *passage) hedges(i int) bool {
	t, before := p.at(i), p.at(i-1)
	if t.Key == "possibile" && p.at(i+1).Key != "che" && !before.Is(italian.Article) || t.Key == "rischio" && before.Key == "a" {
		return false // "è possibile prenotare" is no doubt
	}
	return t.Is(italian.Hedge) || italian.IsConditional(t.Key) && !slices.ContainsFunc(advising, func(verb string) bool { return strings.HasPrefix(t.Key, verb) })
}

// advising verbs give a wish or advice in the conditional, not a rumour.
var advising = []string{"dovr", "vorr", "bisogner", "baster", "servir", "occorrer", "piacer", "converr"}

// overclaims finds what the headline states as a fact and the article only as a possibility.
func (p *pair) overclaims() []fault {
	for h := range p.distinctWords() {
		if _, negative := p.head.around(h, 3, 0, true, p.head.negates); p.head.tokens[h].Is(italian.Certain) && !negative && !p.quoted[h] && !p.speaks(h) && !p.head.asks(h) {
			if f, ok := p.falseCertainty(h); ok {
				return []fault{f}
			}
		}
	}
	for h := range p.distinctWords() {
		t := p.head.tokens[h]
		if _, soft := p.head.around(h, 12, 12, false, p.head.softens); soft || p.quoted[h] || p.head.asks(h) || t.Numeric() || t.Capitalised() && !p.head.opens(h) {
			continue
		}
		places := p.echoes(h)
		if slices.ContainsFunc(places, func(i int) bool { _, hedged := p.body.around(i, 8, 4, false, p.body.softens); return !hedged }) {
			continue
		}
		places = slices.DeleteFunc(slices.Clone(places), func(i int) bool { _, ok := p.body.hedgeOf(i); return !ok })
		if i, score := p.against(h, places); score >= 0.7*closeLikeness || score > 0 && i < lead && p.followsClosely(h) {
			hedge, _ := p.body.hedgeOf(i)
			return []fault{{kind: Overclaim, at: p.head.extent(h, h), evidence: p.sentence(i), message: hedgeDropped, args: []any{p.body.words(hedge, i)}}}
		}
	}
	return nil
}

// softens reports whether token i of a headline hedges, or puts the claim in someone else's mouth or in the future.
func (p *passage) softens(i int) bool {
	return p.at(i).Is(italian.Hedge|italian.Tentative) || italian.IsConditional(p.at(i).Key)
}

// hedgeOf returns the hedge that governs token i: itself, or one with no content word between them.
func (p *passage) hedgeOf(i int) (int, bool) {
	for j := i; j >= max(0, i-4); j-- {
		switch t := p.tokens[j]; {
		case p.hedges(j):
			return j, !t.Is(italian.Tentative)
		case j < i && (!t.Is(italian.Function) || t.Is(italian.Article) && !t.Is(italian.Auxiliary) && !strings.HasPrefix(t.Key, "un")), p.breaks(j) && t.Key != "che":
			return 0, false
		}
	}
	return 0, false
}

// falseCertainty reports a word such as "ufficiale" at token h of the headline, when the article has none like it and hedges instead.
func (p *pair) falseCertainty(h int) (fault, bool) {
	var hedges []int
	for i, t := range p.body.tokens {
		if _, negated := p.body.negatorOf(i); t.Is(italian.Certain) && negated || p.body.hedges(i) {
			hedges = append(hedges, i)
		} else if t.Is(italian.Certain) && (p.bodyStems[i] == p.headStems[h] || p.likeness(h, i) >= closeLikeness) {
			return fault{}, false
		}
	}
	i, score := p.against(h, hedges)
	if score <= 0.3*closeLikeness {
		return fault{}, false
	}
	first, last := i, i
	if negator, ok := p.body.negatorOf(i); ok {
		first = negator
	}
	for last < i+4 && p.body.tokens[last].Is(italian.Function|italian.Hedge) && !p.body.breaks(last+1) {
		last++
	}
	return fault{kind: Overclaim, at: p.head.extent(h, h), evidence: p.sentence(i), message: hedgeDropped, args: []any{p.body.words(first, last)}}, true
}
