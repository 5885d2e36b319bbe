package check

import (
	"slices"

	"gattina/internal/italian"
)

// bySide returns the article's words that mean what token h of the headline does, and those that mean the opposite.
func (p *pair) bySide(h int) (same, opposite []int) {
	key := p.head.tokens[h].Key
	own := italian.Sides(key)
	same = slices.Clone(p.occurrences(h))
	if len(own) == 0 && len(same) > 0 {
		return same, nil
	}
	for i, t := range p.body.tokens {
		agrees, opposes := false, italian.IsPrivative(key, t.Key)
		if len(own) > 0 {
			for _, s := range italian.Sides(t.Key) {
				agrees, opposes = agrees || slices.Contains(own, s), opposes || slices.Contains(own, s.Opposite())
			}
		}
		if !agrees && !opposes {
			continue
		}
		if _, negated := p.body.negationOf(i); agrees || negated {
			same = append(same, i)
		} else if p.bodyStems[i] == 0 && p.body.hasFullSense(i) && !p.body.isEarlier(i) { // with a stem, the headline has both words
			opposite = append(opposite, i)
		}
	}
	return same, opposite
}

// hasFullSense reports whether token i means what it says, as it does not in a name, "prima del", "vero e proprio" or "meno grave".
func (p *passage) hasFullSense(i int) bool {
	fixed := p.at(i+1).Key == "e" && p.at(i+2).IsAny("proprio", "propria", "propri", "proprie")
	return !p.isRaised(i) && !p.isBefore(i) && !fixed && !p.at(i-1).IsAny("meno", "poco")
}

// isEarlier reports whether token i tells how things stood before: "aveva condannato", "dopo la chiusura".
func (p *passage) isEarlier(i int) bool {
	_, earlier := p.around(i, verbGroup, 0, true, func(j int) bool { return p.tokens[j].IsAny("aveva", "avevano", "era", "erano", "dopo") })
	return earlier
}

// refutes reports whether the article calls something false. It then reports at length what it goes on to deny.
func (p *pair) refutes() bool {
	if p.refuting == nil {
		p.refuting = new(slices.ContainsFunc(p.body.tokens, func(t italian.Token) bool { return t.Is(italian.Refutation) }))
	}
	return *p.refuting
}
