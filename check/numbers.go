package check

import (
	"math"
	"slices"
	"strings"

	"gattina/internal/italian"
)

type amount = italian.Amount

// numbers finds the headline's amounts that the article does not support.
func (p *pair) numbers() (faults []fault) {
	claims := slices.DeleteFunc(italian.Amounts(p.head.text, p.head.tokens), func(a amount) bool { return !p.isClaim(a) })
	if len(claims) == 0 {
		return nil
	}
	figures := italian.Amounts(p.body.text, p.body.tokens)
	stated := make(map[amount]bool, len(figures))
	for _, f := range figures {
		stated[meaning(f)] = true
	}
	claims = slices.DeleteFunc(claims, func(c amount) bool { return stated[meaning(c)] })
	for _, c := range claims[:min(len(claims), maxSearches)] {
		rival, contradicted := p.rival(c, figures)
		if p.supported(c, figures, rival, contradicted) {
			continue
		}
		if (rival == nil || c.Form == italian.Pair || !contradicted && p.likeness(c.First, rival.First) < closeLikeness) && isReckoned(c, figures) {
			continue
		}
		at := extent{c.Start, c.End}
		switch {
		case rival != nil:
			says := p.body.slice(extent{rival.Start, rival.End})
			faults = append(faults, fault{Number, at, p.sentence(rival.First), numberDiffers, []any{says, p.head.slice(at)}})
		case !p.mayBeImplied(c, figures):
			faults = append(faults, fault{Number, at, p.closest(c.First), numberAbsent, []any{p.head.slice(at)}})
		}
	}
	return faults
}

// meaning returns an amount without its place and wording.
func meaning(a amount) amount {
	return amount{Value: a.Base(), Unit: a.Unit, Noun: a.Noun, Form: a.Form, Other: a.Other, Sign: a.Sign}
}

// isClaim reports whether an amount of the headline states a figure, unlike "una volta" or "Cinque Terre".
func (p *pair) isClaim(a amount) bool {
	t := p.head.tokens[a.First]
	if a.Weak || a.Bound == italian.Several {
		return false
	}
	if !t.Numeric() && a.First == a.Last && (t.Capitalised() && !p.head.opens(a.First) && p.head.at(a.Last+1).Capitalised() || t.Key == "mille" && a.Unit == "") {
		return false
	}
	for i := max(0, a.First-1); i <= a.First; i++ {
		for ph := range builtin().at(p.head, i) {
			if len(ph.keys) > 1 && i+len(ph.keys) > a.First && a.Form != italian.Date {
				return false
			}
		}
	}
	return true
}

// mayBeImplied reports whether readers can tell an amount that no figure
// states: the date of publication, or the count of a few things that the article lists.
func (p *pair) mayBeImplied(c amount, figures []amount) bool {
	switch {
	case c.Form == italian.Date && c.Noun != "":
		_, today := p.head.around(c.First, 3, 0, false, func(i int) bool { return slices.Contains(days, p.head.tokens[i].Key) })
		return today || !slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Noun != "" })
	case c.Form == italian.Date:
		// The year of an edition, as in "Sanremo 2024", unless the article knows of a later one.
		edition := !p.head.at(c.First - 1).Is(italian.Function)
		return edition && c.Value >= 2000 && !slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Value > c.Value })
	case c.Form == italian.Ratio:
		return isPerson(c) && c.Other < 4
	case c.Unit == italian.Time && c.Size == italian.Day: // from one date to another
		return c.Value <= 15 && slices.ContainsFunc(figures, func(f amount) bool { return f.Form == italian.Date && f.Noun != "" })
	case c.Unit == "" && c.Noun == "" && c.Form == italian.Cardinal && c.Value < 100: // a label, as in "puntata 47"
		return !p.head.at(c.First-1).Is(italian.Function) && !p.head.at(c.Last+1).Joined()
	}
	return c.Form == italian.Ordinal || c.Form == italian.Cardinal && c.Unit == "" && c.Value <= 3 && c.Value == math.Floor(c.Value)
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

var days = []string{"oggi", "domani", "stasera", "lunedi", "martedi", "mercoledi", "giovedi", "venerdi", "sabato", "domenica"}

// comparable reports whether two amounts can measure the same thing.
func comparable(c, f amount) bool {
	switch {
	case c.Unit != "" && f.Unit != "":
		return c.Unit == f.Unit
	case c.Form != f.Form:
		return false
	case c.Form == italian.Date:
		return (c.Noun == "") == (f.Noun == "")
	}
	// Headlines drop the currency of a large sum, and articles the unit of an age: "Rossi, 54, ha detto".
	return c.Unit == f.Unit || c.Unit != italian.Percent && f.Unit != italian.Percent && (c.Unit == "" && (c.Noun == "" || c.Value >= 1e5) || f.Unit == "" && f.Noun == "")
}

// counts reports whether the article's figure f counts the noun of the headline's c.
func (p *pair) counts(c, f amount) bool {
	if c.Noun == "" || f.Unit != c.Unit {
		return false
	}
	isNoun := func(i int) bool { return sameNoun(c.Noun, italian.Root(p.body.tokens[i].Key)) }
	back, ahead := 0, 2 // tre nuovi casi
	if f.Noun == "" {
		back, ahead = 3, 0 // i feriti sono tre
	} else if isPerson(f) && !sameNoun(f.Noun, "mort") && !sameNoun(f.Noun, "ferit") {
		ahead = 5 // tre persone sono rimaste ferite
	}
	at, found := p.body.around(f.Last, back, ahead, true, isNoun)
	for i := f.Last + 1; found && i < at; i++ {
		found = !p.body.tokens[i].Numeric() && p.body.tokens[i].Key != "e"
	}
	return found || sameNoun(c.Noun, f.Noun)
}

// rival returns the figure that the article gives for what c measures, if it
// gives one. It is certain when the two count the same noun.
func (p *pair) rival(c amount, figures []amount) (rival *amount, certain bool) {
	best := 0.0
	for i, f := range figures {
		if f.Weak && f.Form != italian.Ordinal || f.Bound == italian.Several || !comparable(c, f) {
			continue
		}
		counts := p.counts(c, f)
		score := p.likeness(c.First, f.First)
		switch {
		case counts:
			score += 2
		case c.Form == italian.Ordinal, c.Noun != "" && c.Value <= 10 && (f.Noun != "" || f.Value > 10):
			continue
		case c.Unit != "" && c.Size == f.Size && c.Unit == f.Unit, c.Form == italian.Pair:
			score++
		}
		if c.Form == italian.Cardinal && c.Value > 0 && f.Value > 0 {
			score -= math.Abs(math.Log10(c.Base()/f.Base())) / 2
		}
		if score >= 0.8 && score > best {
			rival, certain, best = &figures[i], counts, score
		}
	}
	return rival, certain
}

// supported reports whether a figure of the article, or a sum of two, bears c out.
func (p *pair) supported(c amount, figures []amount, rival *amount, contradicted bool) bool {
	for _, f := range figures {
		if !agrees(c, f) && (c.Value != f.Value || c.Unit != "" && f.Unit != "" || c.Form == f.Form && c.Form != italian.Cardinal) {
			continue
		}
		// The same figure may stand for something else. That matters when the article has another for this.
		switch fits := comparable(c, f); {
		case c.Form == italian.Pair && (f.Form != c.Form || !agrees(c, f)):
		case fits && (p.counts(c, f) || rival == nil && !(f.Weak && c.Value > 2)):
			return true
		case fits && !contradicted && (c.Noun == "" || f.Noun == "" || c.Base() == f.Base()) && (c.Base() == f.Base() || p.likeness(c.First, f.First) > 0):
			return true
		case c.Value == f.Value && rival == nil && (c.Unit == "" || f.Form == italian.Cardinal && f.Noun == ""), rival != nil && (fits || c.Value == f.Value) && p.likeness(c.First, f.First) >= p.likeness(c.First, rival.First):
			return true
		}
	}
	return p.isDerived(c, figures, contradicted)
}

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

// isDerived reports whether c is the sum of two figures that stand close
// together, a share that two figures make, or a range whose ends are both given.
func (p *pair) isDerived(c amount, figures []amount, contradicted bool) bool {
	const reach = 40 // words between the two
	for i, f := range figures {
		for _, g := range figures[i+1 : min(i+6, len(figures))] {
			if g.First-f.Last > reach || f.Form != g.Form || f.Unit != g.Unit || f.Bound == italian.Several || g.Bound == italian.Several {
				continue
			}
			switch sum := f.Base() + g.Base(); {
			case c.Form == italian.Pair:
				if f.Value == c.Value && g.Value == c.Other && g.First-f.Last < 4 {
					return true
				}
			case f.Form != italian.Cardinal:
			case c.Unit == italian.Percent && f.Unit != c.Unit:
				if f.Value > 1 && g.First-f.Last < 6 && p.body.at(g.First-1).Key == "su" && agrees(c, amount{Value: 100 * f.Value / g.Value, Size: 1}) {
					return true
				}
			case c.Form != italian.Cardinal || !comparable(c, f) || c.Unit == italian.Time || (f.Weak || g.Weak) && !(isPerson(f) && isPerson(g)):
			case sum == c.Base() || sum >= 1000 && agrees(c, amount{Value: sum, Size: 1}) && math.Abs(sum-c.Base()) < min(f.Base(), g.Base())/4:
				if c.Unit != "" || c.Value >= 1e5 || summable(c, f, g) && (!contradicted || p.areParts(c, f, g)) {
					return true
				}
			}
		}
	}
	return false
}

// areParts reports whether f and g can be parts of c, given that the article counts c's noun otherwise: two dead and four injured are not six dead.
func (p *pair) areParts(c, f, g amount) bool {
	part := func(a amount) bool {
		return p.counts(c, a) || a.Noun == "" || strings.HasPrefix(p.body.at(a.First-1).Key, "altr")
	}
	return part(f) && part(g) || !p.counts(c, f) && !p.counts(c, g)
}
