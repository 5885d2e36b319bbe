package check

import (
	"math"
	"strings"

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

var (
	partsGap   = 40 // the most words between two figures that a reader would add up
	maxParts   = 8  // and the most figures
	pairGap    = 5  // the most words from one figure to the other in "da 200 euro a 250" or "30 soci su 120"
	partsApart = 0.75
)

// isSum reports whether the claim is the sum of the first match and some that follow it, all of them parts of what it counts.
// A part is no more about the claim than the others are: the dead and the injured add up to "persone", not to "morti".
func (c claim) isSum(matches []match) bool {
	first := matches[0]
	if c.Form != italian.Cardinal || c.isVague() || !c.mayBePart(first) || first.Unit == italian.Degree {
		return false
	}
	sum, smallest, last := first.Base(), first.Base(), first
	for _, m := range matches[1:min(len(matches), maxParts)] {
		if m.First-last.Last > partsGap {
			break
		}
		if c.body.isArticle(m.figure) && !m.noun.isPeople() {
			continue
		}
		if !c.mayBePart(m) || !c.areAlike(first, m) {
			break
		}
		sum, smallest, last = sum+m.Base(), min(smallest, m.Base()), m
		total := italian.Amount{Value: sum, Size: 1}
		// A rounded sum must still be far closer than it is with a part left out.
		if isClose(sum, c.Base()) || c.Step > 1 && sum >= 1e3 && agrees(c.Amount, &total) && math.Abs(sum-c.Base()) < smallest/4 {
			return true
		}
	}
	return false
}

func (c claim) mayBePart(m match) bool {
	if m.Form != italian.Cardinal || m.Bound == italian.Several || !isComparable(c.figure, m.figure) {
		return false
	}
	return m.Base() < c.Base() && !c.excludes(m) && (!c.body.isArticle(m.figure) || m.noun.isPeople())
}

// areAlike reports whether two figures are parts of one whole, as the claim sees it.
func (c claim) areAlike(first, m match) bool {
	repeated := first.Value == m.Value && first.noun == m.noun && !m.Weak && !m.listed
	more := strings.HasPrefix(c.body.at(m.First-1).Key, "altr")
	switch {
	case repeated && !more, m.previous == nil && !more && !m.Weak && !(first.counts && m.counts), c.sign != 0:
		return false
	case !c.fate.isNone() && (first.fate == c.fate || m.fate == c.fate):
		return first.fate == m.fate || m.fate.isNone() && (m.listed || more)
	case math.Abs(first.words-m.words) > partsApart:
		return false
	case c.Unit != "" || c.Value >= largeSum && c.noun.isNone():
		return c.Unit != italian.Time || m.listed
	}
	people := first.noun.isPeople() && m.noun.isPeople() && (c.noun.isNone() || c.noun.isPeople())
	return first.counts && m.counts || people || m.listed && first.counts == m.counts || m.noun.isNone() && (m.previous != nil || more)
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
		} else if !isComparable(c.figure, g) || c.sign == 0 && c.head.at(c.First-1).Key != "di" && f.Value < g.Value {
			return false
		}
	case share && c.body.at(g.First-1).IsAny("su", "dei", "delle", "degli", "sui", "sulle") && g.Value > 0:
		result.Value = 100 * f.Value / g.Value
	default:
		return false
	}
	return agrees(c.Amount, &result)
}
