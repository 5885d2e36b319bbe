package check

import (
	"math"

	"gattina/internal/italian"
)

var numberRule = articleRule("number", "finds a figure that the article does not give for the same thing", func(p *pair) (faults []fault) {
	figures, searches, tag := p.head.figures(), 0, outletTag(p.head)
	for i := range figures {
		if f := &figures[i]; searches < maxSearches && f.First < tag && isClaim(p.head, f) {
			searches++
			if found, wrong := newClaim(p, f).judge(); wrong {
				faults = append(faults, found)
			}
		}
	}
	return faults
})

// isClaim reports whether a figure of the headline states a number, unlike "una volta" or "Cinque Terre".
func isClaim(head *passage, f *figure) bool {
	t := head.tokens[f.First]
	if oneWord := !t.Numeric() && f.First == f.Last; oneWord {
		inName := head.isRaised(f.First) && head.at(f.Last+1).Capitalised() && !italian.IsRoman(t.Text)
		hyperbole := t.Key == "mille" && f.Unit == "" && nounOf(f.Noun).section == "" // mille virtù
		if inName || hyperbole {
			return false
		}
	}
	for i := max(0, f.First-1); i <= f.First; i++ {
		for ph := range builtin().at(head, i) {
			if len(ph.keys) > 1 && i+len(ph.keys) > f.First && f.Form != italian.Date {
				return false
			}
		}
	}
	switch {
	case !f.Weak:
		return true
	case f.Form == italian.Ordinal: // il secondo caso, Rossi è seconda
		before := head.at(f.First - 1)
		return f.Noun != "" || t.Joined() && (before.Capitalised() && !before.Is(italian.Function) || before.Key == "è") && italian.EndsPlacing(head.at(f.Last+1))
	case t.Key == "meta": // not "a metà marzo"
		return head.at(f.Last+1).IsAny("dei", "degli", "delle") || head.at(f.First-1).IsAny("la", "quasi", "oltre")
	}
	return t.Is(italian.Article) && f.Bound == italian.Exact && (f.Unit != "" || nounOf(f.Noun).isFate()) // un mese, un morto
}

// judge returns what is wrong with the claim, if anything.
func (c claim) judge() (fault, bool) {
	support, rival := c.support(), c.rival()
	sure := rival != nil && c.isSure(rival)
	switch {
	case support != nil && !c.isMisplaced(support, rival):
		return fault{}, false
	case c.isVague() && (rival == nil || support != nil && !sure):
		return fault{}, false
	case c.isDerived(), (support == nil || rival == nil) && c.isImplied(rival):
		return fault{}, false
	}

	f := fault{verdict: lacking, kind: Number, at: extent{c.Start, c.End}, message: numberAbsent, args: []any{c.head.wording(c.figure, c.Weak)}}
	switch {
	case sure && !rival.contested && (support == nil || c.areParallel(support, rival)):
		f.verdict, f.evidence = contradicted, c.sentence(rival.First)
		f.message, f.args = c.correction(rival)
	case support != nil:
		f.message, f.evidence = numberElsewhere, c.sentence(support.First)
	case rival != nil:
		f.evidence = c.sentence(rival.First)
	default:
		f.evidence = c.closest(c.First)
	}
	loose := c.isVague() && (c.fate.isNone() || f.verdict == lacking) // "un morto" means one
	if support != nil || loose || f.verdict == lacking && c.isBackground() {
		f.verdict = suspect
	}
	return f, true
}

// correction words the difference between the claim and the figure that the article gives for the same thing.
func (c claim) correction(rival *match) (message, []any) {
	// Units are shown where they make the difference: 18 mesi, 18 anni.
	units := c.Unit != rival.Unit || c.Size != rival.Size || c.Form == italian.Date || c.Weak
	own := c.head.wording(c.figure, units)
	if c.sign*rival.sign < 0 && c.Value == rival.Value {
		return numberReversed, []any{own}
	}
	return numberDiffers, []any{c.body.wording(rival.figure, units), own}
}

// isVague reports whether the claim may be a manner of speaking, which only another figure makes wrong: un mese, migliaia.
func (c claim) isVague() bool { return c.Weak || c.Bound == italian.Several }

// How far a rival must lead, for the article to give the claim's figure about something else.
const (
	misplacedLead = 0.85 // in affinity: about one shared word
	chanceLead    = 0.25 // and so much more for each unit of the logarithm of the figures compared, since among many one leads by chance
	parallelLead  = 0.8  // in shared words, when the two stand side by side: one word of the rival's own phrase
)

// isMisplaced reports whether the figure that agrees with the claim is about something else.
func (c claim) isMisplaced(support, rival *match) bool {
	if rival == nil {
		return support.affinity <= -otherThing // nothing at all speaks for it
	}
	onlyRivalCounts := rival.counts && !support.counts
	beside := support.next == rival.figure && rival.First-support.Last <= pairGap
	if beside && onlyRivalCounts && !support.noun.isNone() && !support.noun.isPeople() { // 550 reperti in dodici sale
		return true
	}
	if c.areParallel(support, rival) {
		closer := rival.words-support.words >= parallelLead || rival.inPhrase && !support.inPhrase
		if onlyRivalCounts && !support.noun.isNone() || rival.counts == support.counts && closer {
			return true
		}
	}
	if c.Form == italian.Date || c.Form == italian.Clock || c.Form == italian.CalendarYear && c.Value < firstRecentYear {
		return rival.affinity-support.affinity >= momentLead
	}
	return rival.affinity-support.affinity >= misplacedLead+chanceLead*math.Log(float64(len(c.matches)))
}

// areParallel reports whether two figures have a phrase each in one sentence, as they do not in "da 200 a 250" or "800 euro, di cui 95".
func (c claim) areParallel(a, b *match) bool {
	if a.First > b.First {
		a, b = b, a
	}
	apart := c.body.endsPhrase(b.from) || c.body.tokens[b.from].IsAny("e", "ed")
	hasWords := b.to > b.Last || b.inPhrase // "e debiti per 25 milioni" has its words before it
	return b.previous == a.figure && apart && c.body.at(b.First-1).Key != "cui" && hasWords
}
