package check

import (
	"math"
	"slices"

	"gattina/internal/italian"
)

var timeRule = articleRule("time", "finds another day, month, season, time of day or rate than the article's", func(p *pair) (faults []fault) {
	p.head.figures()
	claims := slices.DeleteFunc(italian.Moments(p.head.tokens, p.head.amounts), func(m italian.Moment) bool { return isInName(p.head, m) })
	if len(claims) == 0 {
		return nil
	}
	p.body.figures()
	given := italian.Moments(p.body.tokens, p.body.amounts)
	for _, c := range claims[:min(len(claims), maxSearches)] {
		rival, wrong := otherMoment(p, c, claims, given)
		first, _ := p.head.sentenceAround(c.First)
		if wrong && !p.hasOtherSubject(first, c.First-1, rival.First) {
			faults = append(faults, fault{
				verdict: suspect, kind: Time, at: p.head.extent(c.First, c.Last), evidence: p.sentence(rival.First),
				message: wordsDiffer, args: []any{p.body.words(rival.First, rival.Last), p.head.words(c.First, c.Last)},
			})
		} else if wrong || isUnstated(p, c, given) {
			faults = append(faults, fault{
				verdict: suspect, kind: Time, at: p.head.extent(c.First, c.Last), evidence: p.closest(c.First),
				message: timeAbsent, args: []any{p.head.words(c.First, c.Last)},
			})
		}
	}
	return faults
})

// isUnstated reports whether c is a time of year or of day, the article gives none, and the headline otherwise follows it closely.
// A headline may well know the day of the week that the article calls "domani".
func isUnstated(p *pair, c italian.Moment, given []italian.Moment) bool {
	if c.InFigures || c.Scale != italian.InYear && c.Scale != italian.InDay {
		return false
	}
	return p.followsClosely(c.First) && !slices.ContainsFunc(given, func(m italian.Moment) bool { return m.Scale == c.Scale })
}

// isInName reports whether a moment is part of a name, as in "Corriere della Sera" and "Di Maggio".
func isInName(p *passage, m italian.Moment) bool {
	t := p.tokens[m.Last]
	holiday := t.IsAny("natale", "capodanno", "epifania", "pasqua", "pasquetta", "ferragosto") || t.Key == "silvestro" && p.at(m.Last-1).Key == "san"
	return !m.InFigures && !holiday && t.Capitalised() && !p.opens(m.Last) && !p.isStyled()
}

// nearRival is the likeness that "ieri" or "oggi" needs to be a rival, since a story has them for many things.
const nearRival = 0.8

// otherMoment returns the moment that the article gives in place of c, if it gives one.
func otherMoment(p *pair, c italian.Moment, claims, given []italian.Moment) (rival italian.Moment, found bool) {
	support, best := math.Inf(-1), math.Inf(-1)
	for _, m := range given {
		if m.Scale != c.Scale {
			continue
		}
		score := p.likeness(c.First, m.First) + p.standing(c.First, m.First)
		claimed := func(other italian.Moment) bool { return other.Scale == m.Scale && other.Overlaps(m) }
		switch {
		case c.Overlaps(m):
			support = max(support, score)
		case c.InFigures && m.InFigures: // two figures are compared as such
			return rival, false
		case score > best && !isInName(p.body, m) && !p.body.isDateline(m.First) && !slices.ContainsFunc(claims, claimed):
			rival, best = m, score
		}
	}
	if !math.IsInf(support, -1) {
		return rival, best-support >= momentLead
	}
	if c.Scale == italian.FromToday {
		return rival, best >= nearRival
	}
	return rival, best > 0
}

var orderRule = articleRule("order", `finds "before" an event where the article has "after" it, and the other way round`, func(p *pair) []fault {
	for h := range p.distinctWords() {
		word, order := orderOf(p.head, h)
		if order == 0 {
			continue
		}
		rival := -1
		for _, i := range p.occurrences(h) {
			if _, given := orderOf(p.body, i); given == order {
				rival = -1
				break
			} else if given == -order && rival < 0 {
				rival = i
			}
		}
		if rival >= 0 {
			first, _ := orderOf(p.body, rival)
			return []fault{{
				verdict: suspect, kind: Time, at: p.head.extent(word, h), evidence: p.sentence(rival),
				message: wordsDiffer, args: []any{p.body.words(first, rival), p.head.words(word, h)},
			}}
		}
	}
	return nil
})

// orderOf returns -1 and the token "prima" if something happens before the event at token i, +1 and "dopo" if after it, or else 0.
func orderOf(p *passage, i int) (word, order int) {
	for j := i - 1; j >= 0 && p.tokens[j+1].Joined(); j-- {
		switch t := p.tokens[j]; {
		case t.IsAny("dopo", "indomani"):
			return j, +1
		case t.Key == "vigilia" || p.isBefore(j):
			return j, -1
		case !t.Is(italian.Article) && !t.IsAny("di", "d", "aver", "essere") || i-j > adjectives:
			return 0, 0
		}
	}
	return 0, 0
}
