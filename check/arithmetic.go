package check

import (
	"math"
	"slices"
	"strings"

	"gattina/internal/italian"
)

// agrees reports whether c states f, exactly or honestly rounded.
func agrees(c, f amount) bool {
	x, y, step := c.Base(), f.Base(), c.Step*c.Size
	switch {
	case c.Sign*f.Sign < 0:
		return false
	case c.Form == italian.Pair:
		return x == y && c.Other == f.Other || x == f.Other && c.Other == y
	case c.Form == italian.Date && f.Form == italian.Date:
		return x == y && c.Noun == f.Noun
	case c.Form == italian.Clock:
		return x == y && c.Other == f.Other
	case f.Form == italian.Pair && c.Value == f.Other, math.Abs(x-y) <= 1e-9*x:
		return true
	case c.Form == italian.Date || c.Form == italian.Ordinal || f.Form == italian.Date || f.Form == italian.Ordinal || f.Form == italian.Clock:
		return false
	case f.Bound == italian.Several:
		return false
	case c.Form == italian.Ratio:
		step = max(min(0.3*x, 10), 4)
	case f.Form == italian.Ratio || f.Unit == italian.Percent && f.Weak:
		return math.Abs(x-y) <= 0.1*y
	case c.Bound == italian.About:
		return math.Abs(x-y) <= max(0.15*x, min(step/2, 0.25*x))
	}
	slack := min(max(step, 0.05*x), 0.5*x)
	switch {
	case c.Bound == italian.Over:
		return y > x && y < x+slack
	case c.Bound == italian.Under && y < x:
		return y >= x-min(slack, 0.2*x)
	case f.Bound == italian.Over && x > y && x < y+min(f.Step*f.Size, 0.1*y), f.Bound == italian.Under && x < y && x > 0.95*y:
		return true
	case f.Bound == italian.About && c.Step >= f.Step && math.Abs(x-y) <= 0.1*y:
		return true
	case c.Unit == italian.Time && c.Size == italian.Year && f.Size == c.Size && f.Step >= 1 && x < 100:
		return false // nobody rounds an age
	}
	// Rounded to the nearest, or cut short. A round figure such as 20 may be exact, so it gets little room.
	room := 0.08 * x
	if c.Step >= 1e6 || c.Step == 1 && c.Size == f.Size {
		room = 0.25 * x
	} else if c.Value < 100 && f.Step == 1 {
		room = 0.04 * x
	}
	return math.Abs(x-y) <= min(step/2, room) || y > x && y-x < min(step, 0.06*x)
}

// maxGap is the most words between two figures that a reader would add up.
const maxGap = 40

// isDerived reports whether c is the sum of two figures that stand close
// together, a total, a share or a change that figures make, or a range whose ends are both given.
func (p *pair) isDerived(c amount, figures []amount, contradicted bool) bool {
	for i, f := range figures {
		if isTotal(c, figures[i:min(i+8, len(figures))]) {
			return true
		}
		for _, g := range figures[i+1 : min(i+6, len(figures))] {
			if g.First-f.Last > maxGap || f.Form != g.Form || f.Unit != g.Unit || f.Bound == italian.Several || g.Bound == italian.Several {
				continue
			}
			switch sum := f.Base() + g.Base(); {
			case c.Form == italian.Pair:
				if f.Value == c.Value && g.Value == c.Other && g.First-f.Last < 4 {
					return true
				}
			case f.Form != italian.Cardinal:
			case strings.HasPrefix(p.body.at(f.First-1).Key, "da") && g.First-f.Last < 6 && isChange(c, f, g):
				return true
			case c.Unit == italian.Percent && f.Unit != c.Unit:
				if f.Value > 1 && g.First-f.Last < 6 && p.body.at(g.First-1).Key == "su" && agrees(c, amount{Value: 100 * f.Value / g.Value, Size: 1}) {
					return true
				}
			case c.Form != italian.Cardinal || !commensurate(c, f) || c.Unit == italian.Time:
			case (f.Weak || g.Weak) && (!isPerson(f) || !isPerson(g)):
			case f.Value == g.Value && f.Noun == g.Noun && !f.Weak: // one figure, said twice
			case sum == c.Base() || sum >= 1000 && agrees(c, amount{Value: sum, Size: 1}) && math.Abs(sum-c.Base()) < min(f.Base(), g.Base())/4:
				if c.Unit != "" || c.Value >= 1e5 || summable(c, f, g) && (!contradicted || p.areParts(c, f, g)) {
					return true
				}
			}
		}
	}
	return false
}

// isChange reports whether c is the step "from f to g", in their unit or in per cent.
func isChange(c, f, g amount) bool {
	change := amount{Value: math.Abs(g.Base() - f.Base()), Size: 1}
	if c.Unit == italian.Percent && f.Unit != c.Unit && f.Value > 0 {
		change.Value *= 100 / f.Base()
	} else if !commensurate(c, f) {
		return false
	}
	return !f.Weak && !g.Weak && agrees(c, change)
}

// isTotal reports whether c is the exact sum of a list of three or more like figures, from the first on.
func isTotal(c amount, figures []amount) bool {
	first, sum, terms := figures[0], 0.0, 0
	for _, f := range figures {
		if f.Weak || f.Form != italian.Cardinal || f.Unit != first.Unit || !commensurate(c, f) || f.First-first.Last > 2*maxGap || c.Base() <= 20 {
			continue
		}
		if sum, terms = sum+f.Base(), terms+1; terms > 2 && sum == c.Base() {
			return true
		}
	}
	return false
}

// areParts reports whether f and g can be parts of c, given that the article counts c's noun otherwise: two dead and four injured are not six dead.
func (p *pair) areParts(c, f, g amount) bool {
	part := func(a amount) bool {
		return p.counts(c, a) || a.Noun == "" || strings.HasPrefix(p.body.at(a.First-1).Key, "altr")
	}
	return part(f) && part(g) || c.Value > 20 && !isCasualty(c.Noun) || !p.counts(c, f) && !p.counts(c, g)
}

// mayBeImplied reports whether readers can tell an amount that no figure
// states: the date of publication, or the count of a few things that the article lists.
func (p *pair) mayBeImplied(c amount, figures []amount) bool {
	switch {
	case c.Form == italian.Date && c.Noun != "":
		return !slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Noun != "" })
	case c.Form == italian.Date:
		// An article rarely names the year in which it is written, or the one before or after. It may give others that rule this one out.
		edition := !p.head.at(c.First - 1).Is(italian.Function) // "Sanremo 2024"
		return (c.Value >= 2020 || edition && c.Value >= 2000) && !slices.ContainsFunc(figures, func(f amount) bool {
			later := f.Value > c.Value+1 && f.First < lead
			return f.Form == italian.Date && f.Noun == "" && !p.headFigures[meaning(f)] && (later || (!edition || f.Value > c.Value) && p.likeness(c.First, f.First) > 0)
		})
	case isCasualty(c.Noun) && !p.hasCasualties():
		return false
	case c.Form == italian.Ratio:
		return isPerson(c) && c.Other < 4
	case c.Size == italian.Year && p.head.isDuration(c): // from a year to now
		return slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Noun == "" }) &&
			!slices.ContainsFunc(figures, func(f amount) bool { return f.Size == c.Size && !f.Weak && p.likeness(c.First, f.First) > 0 })
	case c.Unit == italian.Time && c.Size == italian.Day: // from one date to another
		return c.Value <= 15 && slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Noun != "" })
	case c.Unit == "" && c.Noun == "" && c.Form == italian.Cardinal && c.Value < 100: // a label, as in "puntata 47"
		return !p.head.at(c.First-1).Is(italian.Function) && !p.head.at(c.Last+1).Joined()
	}
	return c.Form == italian.Ordinal || c.Form == italian.Cardinal && c.Unit == "" && c.Value <= 3 && c.Value == math.Floor(c.Value)
}

// isDuration tells "dopo 30 anni" and "30 anni fa" from an age or a sentence.
func (p *passage) isDuration(a amount) bool {
	return slices.Contains([]string{"da", "dopo", "per", "in", "tra", "fra", "ultimi"}, p.at(a.First-1).Key) ||
		slices.Contains([]string{"fa", "dopo", "prima", "dalla", "dal", "dall"}, p.at(a.Last+2).Key)
}

// isReckoned reports whether c follows from other figures by a convention of
// the news: an anniversary from a year, a year by its last digits, the sets of a match from their games.
func isReckoned(c amount, figures []amount) bool {
	sets := 0.0
	for _, f := range figures {
		switch year := f.Form == italian.Date && f.Noun == ""; {
		case year && c.Size == italian.Year && c.Noun == "" && c.Value >= 10 && f.Value+c.Value >= 2020 && f.Value+c.Value <= 2030:
			return true
		case year && c.Form == italian.Cardinal && c.Unit == "" && c.Noun == "" && math.Mod(f.Value, 100) == c.Value:
			return true
		case f.Form == italian.Pair && max(f.Value, f.Other) >= 6:
			sets++
		}
	}
	return c.Form == italian.Pair && max(c.Value, c.Other) <= 3 && sets >= max(2, c.Value+c.Other)
}

// isToday reports whether an amount is the day of publication: "oggi, lunedì 15 gennaio".
func (p *passage) isToday(a amount) bool {
	if a.Form != italian.Date {
		return false
	}
	_, today := p.around(a.First, 4, 0, false, func(i int) bool { return slices.Contains([]string{"oggi", "domani", "stasera"}, p.tokens[i].Key) })
	return today
}
