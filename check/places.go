package check

import (
	"slices"

	"gattina/internal/italian"
)

// isSetting reports whether token h of the headline is a place, or a short
// code such as A1, and the article has no other in its stead. A local story takes its town for granted.
func (s nameSearch) isSetting(h int) bool {
	if s.placeAt(h) != nil {
		return !s.head.standsAsSurname(h) && !s.hasOtherPlace(h, anyLikeness)
	}
	return len(s.head.tokens[h].Key) <= 2 && !slices.ContainsFunc(s.body.tokens, func(t italian.Token) bool {
		return len(t.Key) < shortAcronym && t.AllCapitals() && !t.Is(italian.Function) && !s.inBody[t.Key]
	})
}

// hasOtherPlace reports whether the article has a place where the headline has that of token h: any with at
// least some likeness, or one of the same rank in its opening, since a story says early where it happens.
func (s nameSearch) hasOtherPlace(h int, likeness float64) bool {
	place := s.placeAt(h)
	for i, t := range s.body.tokens {
		if place == nil || s.bodyStems[i] != 0 || t.Is(italian.Function) {
			continue
		}
		dateline, early := i == 0, i < opening && t.Capitalised() && s.head.tokens[h].Capitalised()
		for ph := range builtin().at(s.body, i) {
			other := ph.entity.place && !ph.implies && ph.entity != place && !slices.Contains(place.within, ph.entity)
			peer := early && len(ph.entity.within) == len(place.within)
			if other && (dateline || peer || s.likeness(h, i) >= likeness) {
				return true
			}
		}
		if !t.Capitalised() || italian.IsCommon(t.Key) {
			continue
		}
		if dateline || s.body.at(i-1).IsAny("a", "ad", "in", "di", "da", "nel") && s.likeness(h, i) >= someLikeness {
			return true
		}
	}
	return false
}
