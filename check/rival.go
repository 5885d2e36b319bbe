package check

import (
	"math"
	"slices"
	"strings"

	"gattina/internal/italian"
)

// Marks on the scale of affinity.
const (
	leastRival = 0.5 // a rival needs a shared word in its sentence, or a place in the opening
	clearLead  = 0.6 // with less of a lead over the next one, we cannot say which figure is meant
)

// rival returns the figure that the article seems to give in the claim's stead, or nil.
func (c claim) rival() *match {
	best, runnerUp := match{affinity: math.Inf(-1)}, math.Inf(-1)
	for _, m := range c.matches {
		if m.agrees || m.affinity <= 0 || !c.mayRival(&m) {
			continue
		}
		if m.affinity -= perOrder * c.ordersFrom(&m); m.affinity > best.affinity {
			m, best = best, m
		}
		if m.figure != nil && !isSameValue(m.figure, best.figure) {
			runnerUp = max(runnerUp, m.affinity)
		}
	}
	if best.affinity < leastRival {
		return nil
	}
	best.contested = best.affinity-runnerUp < clearLead
	return &best
}

func isSameValue(a, b *figure) bool { return a.Base() == b.Base() && a.Other == b.Other }

// mayRival reports whether a match that disagrees can be about what the claim is.
func (c claim) mayRival(m *match) bool {
	otherNoun := m.dimension == italian.Count && !m.counts && !c.noun.isNone() && !m.noun.isNone()
	switch {
	case c.excludes(m), c.body.isDateline(m.First), !c.statesNumber(m):
		return false
	case otherNoun && (!c.noun.isPeople() || !m.noun.isPeople()):
		return false
	case isAge(c.head, c.figure) && !mayBeAge(c.body, m.figure), isAge(c.body, m.figure) && !mayBeAge(c.head, c.figure):
		return false
	}
	// A figure that the headline also gives has its own place there.
	return m.counts || !hasOther(c.head, c.figure, m.figure)
}

// statesNumber reports whether a match means its number, as "un", "secondo" and "da anni" seldom do.
func (c claim) statesNumber(m *match) bool {
	switch {
	case m.Bound == italian.Several:
		return !agrees(m.Amount, c.Amount) && (m.Unit != italian.Time || m.words >= inPhrase)
	case !m.Weak:
		return true
	case c.body.tokens[m.First].Numeric(): // Covid-19
		return false
	case m.Form == italian.Ordinal, c.body.tokens[m.First].IsAny("zero", "sei", "venti"):
		return m.counts
	case c.body.isArticle(m.figure):
		return m.counts && !m.fate.isNone() || c.body.at(m.Last+1).IsAny("solo", "sola", "unico", "unica")
	}
	return true
}

// hasOther reports whether a headline has, near its figure own, another with the value of f.
func hasOther(p *passage, own, f *figure) bool {
	return slices.ContainsFunc(p.figureAt[max(0, own.First-longestSentence):min(len(p.tokens), own.Last+longestSentence)], func(other *figure) bool {
		return other != nil && other != own && other.dimension == f.dimension && isSameValue(other, f)
	})
}

// isAge reports whether a figure is surely an age: 54enne.
func isAge(p *passage, f *figure) bool {
	key := p.tokens[f.Last].Key
	return f.Size == italian.Year && (strings.HasSuffix(key, "enne") || strings.HasSuffix(key, "enni"))
}

// mayBeAge tells "di 54 anni" and "Rossi, 54 anni" from "dopo 54 anni" and "patteggia due anni".
func mayBeAge(p *passage, f *figure) bool {
	before := p.at(f.First - 1)
	introduced := !p.tokens[f.First].Joined() || before.Is(italian.Function) || before.IsAny("compie", "compiuto", "compiuti")
	return isAge(p, f) || f.Size == italian.Year && introduced && !isDuration(p, f)
}

// isDuration tells "dopo 30 anni" and "30 anni fa" from an age or a sentence.
func isDuration(p *passage, f *figure) bool {
	return p.at(f.First-1).IsAny("da", "dopo", "per", "in", "tra", "fra", "ultimi") || p.at(f.Last+2).IsAny("fa", "dopo", "prima", "dalla", "dal", "dall")
}

// ordersFrom returns how many powers of ten lie between the claim and a match, or 0 if only the noughts differ: that is a common slip.
func (c claim) ordersFrom(m *match) float64 {
	if c.Form != italian.Cardinal || c.Value <= 0 || m.Value <= 0 || c.Value == m.Value {
		return 0
	}
	orders := math.Abs(math.Log10(c.Base() / m.Base()))
	scaled := min(c.Value, m.Value) >= largeSum // milioni for miliardi
	if isClose(orders, 1) || scaled && isClose(orders, math.Round(orders)) {
		return 0
	}
	return orders
}

// remoteOrders is how many powers of ten, about a factor of three, put a rival too far off to be
// a slip for the claim, unless all their words agree. At twice as many, it must also be the only one.
const remoteOrders = 0.5

// isSure reports whether a rival is about the same thing beyond doubt, so that it contradicts the claim.
func (c claim) isSure(rival *match) bool {
	if c.isAboutAnother(rival) || c.hasOtherSubject(c.from, c.to, rival.First) || c.isOppositeEvent(rival) {
		return false
	}
	beside, elsewhere, absent := c.findPhrase(rival)
	switch orders := c.ordersFrom(rival); {
	case c.isSole(rival) && (orders < 2*remoteOrders || !c.fate.isNone() || rival.counts && absent <= 1):
		return true
	case orders >= 2*remoteOrders:
		return c.isSole(rival) && rival.inPhrase && absent+elsewhere == 0
	case orders > remoteOrders: // 204 transplants in a year are no correction for 60 in a month
		return elsewhere == 0 && beside >= absent && (rival.counts || beside > 0)
	case rival.counts:
		return beside >= elsewhere || rival.First < opening // the opening sentences are all about the main news
	case c.dimension == italian.Count && !c.noun.isNone() && !mayBeMoney(c.figure):
		return rival.words >= inPhrase && elsewhere == 0
	}
	return beside >= elsewhere && rival.words >= inSentence
}

// isOppositeEvent reports whether a date is when something opens in one text, and when it closes in the other, or the like.
func (c claim) isOppositeEvent(rival *match) bool {
	if c.Form != italian.Date && c.Form != italian.Clock {
		return false
	}
	for _, own := range c.head.tokens[c.from:c.First] {
		for _, side := range italian.Sides(own.Key) {
			opposes := func(t italian.Token) bool { return slices.Contains(italian.Sides(t.Key), side.Opposite()) }
			if slices.ContainsFunc(c.body.tokens[rival.from:rival.First], opposes) {
				return true
			}
		}
	}
	return false
}

// isSole reports whether a rival is the article's only count of the claim's noun, or its only sum, share or measure of the kind.
// Spans of time and dates are too many in any story for that to tell.
func (c claim) isSole(rival *match) bool {
	if !rival.counts && (c.Form != italian.Cardinal || c.Unit == italian.Time || c.Unit == "" && !mayBeMoney(c.figure)) {
		return false
	}
	return !slices.ContainsFunc(c.matches, func(m match) bool {
		return m.counts == rival.counts && !isSameValue(m.figure, rival.figure) && !m.Weak
	})
}

// findPhrase counts the words of the claim's phrase by where the article has them: in the rival's sentence, only elsewhere, or nowhere.
func (c claim) findPhrase(rival *match) (beside, elsewhere, absent int) {
	first, last := c.body.sentenceAround(rival.First)
	for h := c.from; h <= c.to; h++ {
		switch stem := c.headStems[h]; {
		case stem == 0 || !c.head.isTopical(h) || c.isOwnNoun(h):
		case slices.Contains(c.bodyStems[first:last+1], stem):
			beside++
		case len(c.places[stem]) > 0:
			elsewhere++
		default:
			absent++
		}
	}
	return beside, elsewhere, absent
}

// isAboutAnother reports whether the headline ties the claim to a name or a
// year that the rival lacks, and the rival has another: Lombardia for Campania.
func (c claim) isAboutAnother(rival *match) bool {
	isYear := func(p *passage, i int) bool {
		return p.figureAt[i] != nil && p.figureAt[i].Form == italian.CalendarYear
	}
	isName := func(p *passage, i int) bool { return p.isProper(i) || p.isPlace(i) }
	return c.hasOtherLabel(rival, isName) || c.Form != italian.CalendarYear && c.hasOtherLabel(rival, isYear)
}

func (c claim) hasOtherLabel(rival *match, isLabel func(p *passage, i int) bool) bool {
	first, last := c.body.sentenceAround(rival.First)
	if rival.previous != nil {
		first = rival.from
	}
	if rival.next != nil {
		last = rival.to
	}
	other := false
	for i := first; i <= last; i++ {
		other = other || isLabel(c.body, i) && c.bodyStems[i] == 0
	}
	for h := max(0, c.from-reach); other && h <= c.to; h++ {
		// Before the claim's phrase, a place or a label that the article knows is about all that follows: "Campania, 288 morti".
		ties := h >= c.from || c.head.isPlace(h) || h == c.from-1 && len(c.occurrences(h)) > 0
		if ties && isLabel(c.head, h) && !slices.Contains(c.bodyStems[first:last+1], c.headStems[h]) {
			return true
		}
	}
	return false
}
