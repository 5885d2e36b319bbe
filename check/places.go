package check

import (
	"slices"

	"gattina/internal/italian"
)

// isSetting reports whether token h of the headline is a place, or a short
// code such as A1, and the article has no other in its stead. A local story takes its town for granted.
func (p *pair) isSetting(h int) bool {
	if p.placeAt(h) != nil {
		surname := knownNames()[p.head.at(h-1).Key] == "given" && p.head.tokens[h].Joined()
		return !surname && !p.hasOtherPlace(h, 0.2*closeLikeness)
	}
	return len(p.head.tokens[h].Key) <= 2 && !slices.ContainsFunc(p.body.tokens, func(t italian.Token) bool {
		return len(t.Key) <= 3 && t.AllCapitals() && !t.Is(italian.Function) && !p.inBody[t.Key]
	})
}

// placeAt returns the place that token h of the headline names, or that holds it and is in the article.
func (p *pair) placeAt(h int) (place *entity) {
	for ph := range builtin().at(p.head, h) {
		if ph.entity.place && (!ph.implies || p.mentions(builtin(), ph.entity)) {
			place = ph.entity
		}
	}
	return place
}

// hasOtherPlace reports whether the article has a place where the headline has that of token h: any with at
// least some likeness, or one of the same rank in its opening, since a story says early where it happens.
func (p *pair) hasOtherPlace(h int, likeness float64) bool {
	place := p.placeAt(h)
	for i, t := range p.body.tokens {
		if place == nil || p.bodyStems[i] != 0 || t.Is(italian.Function) {
			continue
		}
		alike := i == 0 || p.likeness(h, i) >= likeness
		for ph := range builtin().at(p.body, i) {
			peer := i < opening && t.Capitalised() && p.head.tokens[h].Capitalised() && len(ph.entity.within) == len(place.within)
			if (alike || peer) && ph.entity.place && !ph.implies && ph.entity != place && !slices.Contains(place.within, ph.entity) {
				return true
			}
		}
		located := i == 0 || slices.Contains(locatives, p.body.at(i-1).Key) && p.likeness(h, i) >= 0.4*closeLikeness // i == 0: a dateline
		if alike && located && t.Capitalised() && !italian.IsCommon(t.Key) {
			return true
		}
	}
	return false
}

var locatives = []string{"a", "ad", "in", "di", "da", "nel"}

// mentions reports whether the article names or implies an entity of g.
func (p *pair) mentions(g *gazetteer, e *entity) bool {
	if p.mentioned[g] == nil {
		p.mentioned[g] = g.mentioned(p.body)
	}
	return p.mentioned[g][e]
}
