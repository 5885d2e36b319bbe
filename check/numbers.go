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
	p.headFigures = map[amount]bool{}
	for _, c := range claims {
		p.headFigures[meaning(c)] = true
	}
	claims = slices.DeleteFunc(claims, func(c amount) bool { return stated[meaning(c)] })
	for _, c := range claims[:min(len(claims), maxSearches)] {
		rival, certain := p.rival(c, figures)
		weak := rival == nil || c.Form == italian.Pair || !certain && p.likeness(c.First, rival.First) < closeLikeness
		if p.supported(c, figures, rival, certain) || p.isDerived(c, figures, certain) || weak && isReckoned(c, figures) {
			continue
		}
		if p.head.isToday(c) && !slices.ContainsFunc(figures, p.body.isToday) { // articles rarely date themselves
			continue
		}
		at := extent{c.Start, c.End}
		switch {
		case rival != nil:
			// Units are shown where they make the difference: 18 mesi, 18 anni.
			units := c.Unit != rival.Unit || c.Size != rival.Size || c.Form == italian.Date
			faults = append(faults, fault{kind: Number, at: at, evidence: p.sentence(rival.First), message: numberDiffers, args: []any{p.body.wording(*rival, units), p.head.wording(c, units)}, unsure: p.isRemote(c, *rival, certain)})
		case !p.mayBeImplied(c, figures):
			faults = append(faults, fault{kind: Number, at: at, evidence: p.closest(c.First), message: numberAbsent, args: []any{p.head.wording(c, false)}, unsure: isBackground(c)})
		}
	}
	return faults
}

// hasCasualties reports whether the article tells of anyone dead or hurt.
func (p *pair) hasCasualties() bool {
	if p.casualties == nil {
		p.casualties = new(slices.ContainsFunc(p.body.tokens, func(t italian.Token) bool { return isCasualty(italian.Root(t.Key)) }))
	}
	return *p.casualties
}

// isBackground reports whether an amount is of a sort that headlines add from general knowledge: a date, a span of time, a label.
func isBackground(c amount) bool {
	return c.Form != italian.Cardinal && c.Form != italian.Ratio || c.Unit == italian.Time || c.Unit == "" && c.Noun == "" && c.Value < 1000
}

// wording returns an amount as the passage has it, with its sign.
func (p *passage) wording(a amount, unit bool) string {
	e := extent{a.Start, a.End}
	if unit {
		e.end = a.UnitEnd
	}
	if a.Weak && a.Form == italian.Cardinal { // "un" alone says little
		e.end = max(e.end, p.at(a.Last+1).End())
	}
	return [...]string{"-", "", "+"}[a.Sign+1] + strings.Join(strings.Fields(p.slice(e)), " ")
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

// commensurate reports whether two amounts can measure the same thing.
func commensurate(c, f amount) bool {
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
	} else if isPerson(f) && !isCasualty(f.Noun) {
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
		mislabelled := c.Value == f.Value && (c.Unit.IsMoney() && f.Unit.IsMoney() || c.Unit != "" && c.Unit == f.Unit) // 500 dollari for 500 euro
		if f.Bound == italian.Several || !commensurate(c, f) && !mislabelled {
			continue
		}
		counts := p.counts(c, f)
		if f.Weak && f.Form != italian.Ordinal && (!counts || !isCasualty(c.Noun)) {
			continue
		}
		if !counts && (p.headFigures[meaning(f)] || c.Size == italian.Year && p.head.isDuration(c) != p.body.isDuration(f)) {
			continue
		}
		score := p.likeness(c.First, f.First)
		switch {
		case counts && !f.Weak:
			score += 2
		case counts, mislabelled:
			score++
		case c.Form == italian.Ordinal, c.Noun != "" && c.Value <= 10 && (f.Noun != "" || f.Value > 10):
			continue
		case c.Size == italian.Year && c.UnitEnd > c.End && f.Size == c.Size: // years may be an age, a sentence or an anniversary
			score += 0.6
		case c.Unit != "" && c.Size == f.Size && c.Unit == f.Unit, c.Form == italian.Pair, c.Form == italian.Clock:
			score++
		case c.Unit != "" && c.Unit == f.Unit, c.Form == italian.Date && (c.Noun != "" && c.Noun == f.Noun || c.Value == f.Value || p.isNearYear(c, f)):
			score += 0.4
		}
		if c.Form == italian.Cardinal && c.Value > 0 && f.Value > 0 && !mislabelled {
			// A figure of another order is probably about something else, unless only its scale is wrong.
			if orders := ordersApart(c, f); math.Abs(orders-3) > 1e-9 {
				score -= orders / 2
			}
		}
		if score >= 0.8 && score > best {
			rival, certain, best = &figures[i], counts && !f.Weak, score
		}
	}
	return rival, certain
}

// isRemote reports whether a rival is so far from c that it may well measure something else:
// an anniversary of 130 years is no slip for an age of 42. A wrong number of noughts is one.
func (p *pair) isRemote(c, rival amount, certain bool) bool {
	orders := ordersApart(c, rival)
	if c.Form != italian.Cardinal || c.Value == rival.Value || math.Abs(orders-math.Round(orders)) < 1e-9 {
		return false
	}
	return !p.followsClosely(c.First) && (orders > 0.35 && !certain && isBackground(c) || orders > 0.5 && rival.First >= opening)
}

// isNearYear reports whether the lead has a year f within a decade of c, which dates an event rather than an edition such as "Sanremo 2024".
func (p *pair) isNearYear(c, f amount) bool {
	return c.Noun == "" && f.Noun == "" && math.Abs(c.Value-f.Value) <= 10 && f.First < lead && p.head.at(c.First-1).Is(italian.Function)
}

// ordersApart returns how many powers of ten lie between two amounts.
func ordersApart(a, b amount) float64 { return math.Abs(math.Log10(a.Base() / b.Base())) }

// supported reports whether a figure of the article bears c out.
func (p *pair) supported(c amount, figures []amount, rival *amount, contradicted bool) bool {
	for _, f := range figures {
		if !agrees(c, f) && (c.Value != f.Value || c.Unit != "" && f.Unit != "" || c.Form == f.Form && c.Form != italian.Cardinal) {
			continue
		}
		// The same figure may stand for something else. That matters when the article has another for this.
		switch fits := commensurate(c, f); {
		case c.Form == italian.Pair && (f.Form != c.Form || !agrees(c, f)):
		case isCasualty(c.Noun) && (f.Unit != "" || f.Noun != "" && !isPerson(f) && !p.counts(c, f) && !p.hasCasualties()):
		case fits && (p.counts(c, f) || rival == nil && !(f.Weak && c.Value > 2)):
			return true
		case contradicted && f.Noun != "" && c.Value > 20 && !isPerson(f) && max(f.First-rival.First, rival.First-f.First) <= 4: // 550 reperti in dodici sale are not 550 sale
		case fits && !contradicted && (c.Noun == "" || f.Noun == "" || c.Base() == f.Base()) && (c.Base() == f.Base() || p.likeness(c.First, f.First) > 0):
			return true
		case c.Value == f.Value && rival == nil && (c.Unit == "" || f.Form == italian.Cardinal && f.Noun == "" && f.Unit == ""):
			return true
		case rival != nil && (fits || c.Value == f.Value && (c.Unit == "" || f.Unit == "")) && p.likeness(c.First, f.First) >= p.likeness(c.First, rival.First):
			return true
		}
	}
	return false
}
