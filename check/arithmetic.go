package check

import (
	"math"

	"gattina/internal/italian"
)

// isDerived reports whether a reader can work the claim out from the article's figures.
func (c claim) isDerived() bool {
	for i := range c.matches {
		if c.isSum(c.matches[i:]) {
			return true
		}
	}
	figures := c.body.figures()
	for i := 1; i < len(figures); i++ {
		if f, g := &figures[i-1], &figures[i]; g.First-f.Last <= pairGap && c.followsFrom(f, g) {
			return true
		}
	}
	return false
}

// What a reader takes in together.
const (
	partsGap   = 40   // the most words between two figures that add up: about two sentences
	maxParts   = 8    // the most figures in a sum, which keeps the time linear
	pairGap    = 5    // the most words from one figure to the other in "da 200 euro a 250" or "30 soci su 120"
	partsApart = 0.75 // the most by which parts differ in shared words: less than one word of a phrase
)

// isSum reports whether the claim is the sum of the first match and some that follow it, all of them parts of what it counts.
// A part is no more about the claim than the others are: the dead and the injured add up to "persone", not to "morti".
func (c claim) isSum(matches []match) bool {
	first := &matches[0]
	if c.Form != italian.Cardinal || c.isVague() || c.Unit == italian.Degree || !c.mayBePart(first) {
		return false
	}
	sum, smallest, last := first.Base(), first.Base(), first
	for i := 1; i < min(len(matches), maxParts); i++ {
		m := &matches[i]
		if m.First-last.Last > partsGap {
			break
		}
		if c.body.isArticle(m.figure) && !c.isOnePerson(m) {
			continue
		}
		if !c.mayBePart(m) || !c.areAlike(first, m) {
			break
		}
		sum, smallest, last = sum+m.Base(), min(smallest, m.Base()), m
		total := italian.Amount{Value: sum, Size: 1}
		// A rounded sum must still be far closer than it is with a part left out.
		if isClose(sum, c.Base()) || c.Value >= largeSum && agrees(c.Amount, &total) && math.Abs(sum-c.Base()) < unitRoom*smallest {
			return true
		}
	}
	return false
}

func (c claim) mayBePart(m *match) bool {
	if m.Form != italian.Cardinal || m.Bound == italian.Several || !isComparable(c.figure, m.figure) {
		return false
	}
	return m.Base() < c.Base() && !c.excludes(m) && (!c.body.isArticle(m.figure) || c.isOnePerson(m))
}

// isOnePerson reports whether "un" counts someone, as it does at the end of a toll: "morti due pompieri e un passante".
func (c claim) isOnePerson(m *match) bool {
	return m.noun.isPeople() || !c.fate.isNone() && m.listed && c.body.at(m.First-1).IsAny("e", "ed")
}

// areAlike reports whether two figures are parts of one whole, as the claim sees it.
func (c claim) areAlike(first, m *match) bool {
	further := c.body.isFurther(m.First)
	joined := m.listed || further
	sameFigure := first.Value == m.Value && first.noun == m.noun && !m.Weak
	sharesTail := further && m.words > first.words && c.body.tokens[first.to].End() <= first.UnitEnd // "5 milioni e altri 2 per il ponte"
	bothCount := first.counts && m.counts
	switch {
	case c.sign != 0, sameFigure && !joined:
		return false
	case m.previous == nil && !further && !m.Weak && !bothCount: // nothing ties it to the sentence before
		return false
	case !c.fate.isNone() && (first.fate == c.fate || m.fate == c.fate):
		return first.fate == m.fate || m.fate.isNone() && m.listed && m.to <= m.Last+1
	case math.Abs(first.words-m.words) > partsApart && !sharesTail:
		return false
	case c.Unit != "" || mayBeMoney(c.figure) && c.noun.isNone():
		return c.Unit != italian.Time || m.listed
	case bothCount: // 120 operai and 35 impiegati are 155 lavoratori, but not 155 operai
		return m.Noun == "" || (first.Noun == c.Noun) == (m.Noun == c.Noun)
	}
	anyone := c.noun.isNone() || c.noun.section == "anyone" || !first.counts && !m.counts
	people := anyone && first.noun.isPeople() && m.noun.isPeople()
	unnamed := m.noun.isNone() && (further || first.counts == m.counts) // "e altri 40"
	return people || unnamed || m.listed && first.counts == m.counts
}

// followsFrom reports whether the claim follows from two figures that stand side by side:
// a score or a range from its ends, the step in "da 200 a 250", or the share in "30 su 120".
func (c claim) followsFrom(f, g *figure) bool {
	if f.Form != italian.Cardinal || g.Form != italian.Cardinal || f.Weak || g.Weak {
		return false
	}
	if c.Form == italian.Pair {
		return f.Value == c.Value && g.Value == c.Other
	}
	result := italian.Amount{Size: 1}
	share := c.Unit == italian.Percent && f.Unit != italian.Percent && f.Value > 0
	switch {
	case c.body.endAt(f.First) == startEnd && c.body.endAt(g.First) == finalEnd && isComparable(f, g):
		if result.Value = math.Abs(g.Base() - f.Base()); share {
			result.Value *= 100 / f.Base()
		} else if !isComparable(c.figure, g) {
			return false
		}
	case share && c.body.at(g.First-1).IsAny("su", "dei", "delle", "degli", "sui", "sulle") && g.Value > 0:
		result.Value = 100 * f.Value / g.Value
	default:
		return false
	}
	return agrees(c.Amount, &result)
}
