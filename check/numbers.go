package check

import (
	"math"
	"slices"
	"strings"

	"gattina/internal/italian"
)

var numberRule = articleRule("number", "finds a figure that the article does not give for the same thing", func(p *pair) (faults []fault) {
	searches := 0
	for i := range p.head.figures() {
		if c := &p.head.figures()[i]; searches < maxSearches && isClaim(p.head, c) {
			searches++
			if f, wrong := newClaim(p, c).judge(); wrong {
				faults = append(faults, f)
			}
		}
	}
	return faults
})

// A claim is a figure of the headline, with the article's figures that it can be compared with.
type claim struct {
	*pair
	*figure
	matches []match
}

// A match is a figure of the article, as it stands to a claim.
type match struct {
	*figure
	agrees   bool    // it has the claim's value
	counts   bool    // it counts the claim's noun
	words    float64 // what their subjects share
	affinity float64 // how surely the two are about the same thing
}

// isClaim reports whether a figure of the headline is one, unlike "una volta" or "Cinque Terre".
func isClaim(head *passage, f *figure) bool {
	t := head.tokens[f.First]
	inName := t.Capitalised() && !head.opens(f.First) && head.at(f.Last+1).Capitalised()
	if !t.Numeric() && f.First == f.Last && (inName || t.Key == "mille" && f.Unit == "" && nounOf(f.Noun).section == "") {
		return false
	}
	for i := max(0, f.First-1); i <= f.First; i++ {
		for ph := range builtin().at(head, i) {
			if len(ph.keys) > 1 && i+len(ph.keys) > f.First && f.Form != italian.Date {
				return false
			}
		}
	}
	if !f.Weak {
		return true
	}
	return f.Form == italian.Ordinal && f.Noun != "" || f.Unit != "" && (t.Is(italian.Article) || f.Bound == italian.Several) || nounOf(f.Noun).isFate() && t.Is(italian.Article)
}

var (
	inOpening  = 0.6
	nearby     = 0.5
	sameEnd    = 0.5
	otherThing = 0.8
	repeated   = 0.4
	rounded    = 0.3
	noRival    = 0.5
	perOrder   = 0.5
)

func newClaim(p *pair, f *figure) claim {
	c := claim{pair: p, figure: p.head.describe(f)}
	own, other := p.head.subjectOf(f, p.headStems, make(subject, len(p.places))), make(subject, len(p.places))
	for h := f.from; h <= f.to; h++ {
		if c.isOwnNoun(h) {
			own[p.headStems[h]] = 0 // it has its own weight
		}
	}
	figures, ownEnd := p.body.figures(), p.head.endAt(f.First)
	for i := range figures {
		m := match{figure: &figures[i]}
		comparable := isComparable(f, m.figure)
		if m.agrees = comparable && agrees(f.Amount, m.Amount) || isSameDigits(f, m.figure); !comparable && !m.agrees {
			continue
		}
		m.words = own.shared(p.body.subjectOf(m.figure, p.bodyStems, other))
		m.affinity = m.words + nearby*p.likeness(f.First, m.First)
		if m.counts = c.isCountedBy(m.figure); m.counts {
			m.affinity += sameNoun
		}
		m.affinity += sameEnd * float64(ownEnd*p.body.endAt(m.First))
		if m.First < opening {
			m.affinity += inOpening
		}
		m.agrees = m.agrees && f.sign*m.sign >= 0
		c.matches = append(c.matches, m)
	}
	return c
}

// isComparable reports whether two figures have one dimension. A large sum often drops its currency.
func isComparable(a, b *figure) bool {
	return a.dimension == b.dimension || mayBeMoney(a) && mayBeMoney(b)
}

// mayBeMoney reports whether a figure is money, or a large one of nothing that we know to be counted: "88 milioni di risparmi".
func mayBeMoney(f *figure) bool {
	if f.dimension != italian.Count || f.Value < largeSum {
		return f.dimension == italian.Money
	}
	return nounOf(f.Noun).section == ""
}

// largeSum is the least amount that readers take for money when it has no unit.
const largeSum = 1e4

// isSameDigits reports whether two figures are written alike, and one does not say what it measures: "Rossi, 54, ha detto".
func isSameDigits(c, f *figure) bool {
	switch {
	case c.Form == italian.Pair:
		return false
	case f.Form == italian.Pair: // a range, or the two sides of a score
		return c.Form == italian.Cardinal && (c.Value == f.Value || c.Value == f.Other)
	case f.Form == italian.Ratio && c.dimension == italian.Count:
		return c.Value == f.Other || c.Value == math.Round(f.Value*f.Other/100)
	case c.Value != f.Value:
		return false
	case f.Form == italian.CalendarYear && c.Form == italian.Cardinal: // "più di 2000" may be no year
		return f.Value == 2000
	}
	isRankOf := func(rank, other *figure) bool {
		return rank.Form == italian.Ordinal && (other.dimension == italian.Count || other.Size == italian.Year)
	}
	return c.IsBare() || f.IsBare() && !f.Weak || isRankOf(c, f) || isRankOf(f, c)
}

// isCountedBy reports whether a figure of the article counts what the claim does.
func (c claim) isCountedBy(f *figure) bool {
	if !c.fate.isNone() {
		return c.body.counts(f, c.fate) || f.fate.isNone() && c.body.counts(f, c.noun)
	}
	return c.body.counts(f, c.noun) || c.noun.isNone() && c.head.counts(c.figure, f.noun)
}

// excludes reports whether a match surely counts something else: the injured for the dead, or wards for people.
func (c claim) excludes(m match) bool {
	if m.counts || c.fate.isNone() {
		return false
	}
	return !m.fate.isNone() || m.dimension != italian.Count || !m.noun.isNone() && !m.noun.isPeople() && (m.noun.section != "" || !c.tellsOf(c.fate))
}

// tellsOf reports whether the article has any word for a fate.
func (c claim) tellsOf(fate noun) bool {
	for i := range c.body.tokens {
		if c.body.fateAt(i) == fate {
			return true
		}
	}
	return false
}

var (
	leastRival    = 0.5
	sureRival     = 1.0
	misplaced     = 1.2
	misplacedNear = 0.8
	clearLead     = 0.4
	weakRival     = 1.0
)

// judge returns what is wrong with the claim, if anything.
func (c claim) judge() (fault, bool) {
	support, supported := c.support()
	rival, contested, rivalled := c.rival()
	switch {
	case supported && !c.isMisplaced(support, rival, rivalled):
		return fault{}, false
	case c.isDerived():
		return fault{}, false
	case c.isVague() && (!rivalled || supported && !c.isSure(rival)):
		return fault{}, false
	case !supported && c.isImplied(rival, rivalled):
		return fault{}, false
	}
	f := fault{verdict: lacking, kind: Number, at: extent{c.Start, c.End}, message: numberAbsent, args: []any{c.head.wording(c.figure, false)}}
	sure := rivalled && !contested && c.isSure(rival) && (!supported || c.isParallel(support, rival))
	switch {
	case sure:
		// Units are shown where they make the difference: 18 mesi, 18 anni.
		units := c.Unit != rival.Unit || c.Size != rival.Size || c.Form == italian.Date
		f.verdict, f.message, f.args = contradicted, numberDiffers, []any{c.body.wording(rival.figure, units), c.head.wording(c.figure, units)}
		if c.sign*rival.sign < 0 && c.Value == rival.Value {
			f.message, f.args = numberReversed, f.args[1:]
		}
		if supported || c.isVague() {
			f.verdict = suspect
		}
	case supported:
		f.verdict, f.message, f.evidence = suspect, numberElsewhere, c.sentence(support.First)
		return f, true
	case c.isBackground():
		f.verdict = suspect
	}
	if rivalled {
		f.evidence = c.sentence(rival.First)
	} else {
		f.evidence = c.closest(c.First)
	}
	return f, true
}

// isVague reports whether the claim may be a manner of speaking, which only a clear contradiction makes wrong: un mese, migliaia.
func (c claim) isVague() bool { return c.Weak || c.Bound == italian.Several }

// support returns the agreeing figure that is most surely about the same thing.
func (c claim) support() (best match, found bool) {
	times := 0
	for _, m := range c.matches {
		if !m.agrees || c.excludes(m) || c.isReversedScore(m) {
			continue
		}
		if !m.counts && (m.dimension != c.dimension && !mayBeMoney(c.figure) || !m.noun.isNone() && !c.noun.isNone()) {
			m.affinity -= otherThing
		}
		if m.Base() != c.Base() {
			m.affinity -= rounded
		}
		if times++; !found || m.affinity > best.affinity {
			best, found = m, true
		}
	}
	if times > 1 {
		best.affinity += repeated
	}
	return best, found
}

// rival returns the figure that the article seems to give in the claim's stead.
// It is contested if another figure has nearly as good a title.
func (c claim) rival() (best match, contested, found bool) {
	runnerUp := math.Inf(-1)
	for _, m := range c.matches {
		if m.agrees && !c.isReversedScore(m) || !c.mayRival(m) {
			continue
		}
		m.affinity -= c.remoteness(m)
		other := m
		if !found || m.affinity > best.affinity {
			other, best = best, m
		}
		if found && (other.Base() != best.Base() || other.Other != best.Other) {
			runnerUp = max(runnerUp, other.affinity)
		}
		found = true
	}
	return best, best.affinity-runnerUp < clearLead, found && best.affinity >= leastRival
}

// mayRival reports whether a match that disagrees can be about what the claim is.
func (c claim) mayRival(m match) bool {
	switch {
	case c.excludes(m), c.body.isArticle(m.figure) && (m.fate.isNone() || !m.counts) && !c.body.isSole(m.figure):
		return false
	case m.Weak && (m.Form == italian.Ordinal && !m.counts || c.body.tokens[m.First].Numeric()):
		return false
	case m.dimension == italian.Count && !m.counts && !c.noun.isNone() && !m.noun.isNone() && !(c.noun.isPeople() && m.noun.isPeople()):
		return false
	case m.Bound == italian.Several && (agrees(m.Amount, c.Amount) || m.words < inPhrase && m.Unit == italian.Time), c.body.isDateline(m.First):
		return false
	case c.Unit == italian.Time && (c.head.isAge(c.figure) && !c.body.mayBeAge(m.figure) || c.body.isAge(m.figure) && !c.head.mayBeAge(c.figure)):
		return false
	}
	// A figure that the headline also gives has its own place there.
	return !slices.ContainsFunc(c.head.figures(), func(other figure) bool {
		return other.Amount != c.Amount && other.dimension == m.dimension && other.Base() == m.Base() && other.Other == m.Other && !m.counts
	})
}

// isSole reports whether "un" is a count, as in "un solo caso".
func (p *passage) isSole(f *figure) bool {
	return p.at(f.Last+1).IsAny("solo", "sola", "unico", "unica")
}

// isAge reports whether a figure is surely an age: 54enne.
func (p *passage) isAge(f *figure) bool {
	return f.Size == italian.Year && (strings.HasSuffix(p.tokens[f.Last].Key, "enne") || strings.HasSuffix(p.tokens[f.Last].Key, "enni"))
}

// mayBeAge tells "di 54 anni" and "Rossi, 54 anni" from "dopo 54 anni" and "patteggia due anni".
func (p *passage) mayBeAge(f *figure) bool {
	introduced := !p.tokens[f.First].Joined() || p.at(f.First-1).Is(italian.Function) || p.at(f.First-1).IsAny("compie", "compiuto", "compiuti")
	return p.isAge(f) || f.Size == italian.Year && introduced && !p.isDuration(f)
}

// isDuration tells "dopo 30 anni" and "30 anni fa" from an age or a sentence.
func (p *passage) isDuration(f *figure) bool {
	return p.at(f.First-1).IsAny("da", "dopo", "per", "in", "tra", "fra", "ultimi") || p.at(f.Last+2).IsAny("fa", "dopo", "prima", "dalla", "dal", "dall")
}

// remoteness is what a match loses for being of another order of size, unless only its noughts are wrong.
func (c claim) remoteness(m match) float64 {
	if c.Form != italian.Cardinal || c.Value <= 0 || m.Value <= 0 || c.Value == m.Value {
		return 0
	}
	orders := math.Abs(math.Log10(c.Base() / m.Base()))
	if isClose(orders, math.Round(orders)) {
		return 0
	}
	return perOrder * orders
}

// isMisplaced reports whether the article gives the claim's figure for something else, and the rival for this.
func (c claim) isMisplaced(support, rival match, rivalled bool) bool {
	if !rivalled {
		return noRival-support.affinity >= misplaced
	}
	if c.isParallel(support, rival) {
		if rival.words-support.words >= misplacedNear && rival.counts == support.counts || rival.counts && !support.counts && !support.noun.isNone() {
			return true
		}
	}
	return rival.affinity-support.affinity >= misplaced
}

func (c claim) isParallel(a, b match) bool {
	return c.body.areParallel(a.figure, b.figure) || c.body.areParallel(b.figure, a.figure)
}

// areParallel reports whether figure b follows a in a phrase of its own, as it does not in "da 200 a 250" or "800 euro, di cui 95".
func (p *passage) areParallel(a, b *figure) bool {
	return b.previous == a && (p.endsPhrase(b.from) || p.tokens[b.from].IsAny("e", "ed")) && p.at(b.First-1).Key != "cui" && b.to > b.Last+1
}

// isSure reports whether a rival is about the same thing beyond doubt, so that it contradicts the claim.
func (c claim) isSure(rival match) bool {
	if rival.affinity < sureRival || c.isAboutAnother(rival) {
		return false
	}
	beside, elsewhere, absent := c.findPhrase(rival)
	switch {
	case c.remoteness(rival) > remote && c.fate.isNone(): // 204 transplants in a year are no correction for six in a day
		return elsewhere+absent == 0 && (rival.counts || beside > 0)
	case rival.counts:
		return beside >= elsewhere || len(c.matches) == 1
	case !c.noun.isNone() && !rival.noun.isNone():
		return rival.words >= inPhrase && elsewhere == 0
	}
	return beside >= elsewhere && rival.words >= inSentence
}

var remote = 0.25

// findPhrase counts the words of the claim's phrase by where the article has them: in the rival's sentence, only elsewhere, or nowhere.
func (c claim) findPhrase(rival match) (beside, elsewhere, absent int) {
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

// isOwnNoun reports whether token h of the headline is what the claim counts.
func (c claim) isOwnNoun(h int) bool {
	n := nounOf(c.head.tokens[h].Key)
	return n == c.noun || n == c.fate
}

// isAboutAnother reports whether the headline ties the claim to a name or a year that
// the rival's sentence lacks, and the rival has another: Lombardia for Campania.
func (c claim) isAboutAnother(rival match) bool {
	named := func(p *passage, i int) bool {
		if f := p.figureAt[i]; f != nil {
			return f.Form == italian.CalendarYear && c.Form != italian.CalendarYear
		}
		return p.isProper(i)
	}
	first, last := c.body.sentenceAround(rival.First)
	other := false
	for i := first; i <= last; i++ {
		other = other || named(c.body, i) && c.bodyStems[i] == 0
	}
	if rival.previous != nil {
		first = rival.from
	}
	if rival.next != nil {
		last = rival.to
	}
	for h := range c.head.tokens[:min(len(c.head.tokens), c.to+1)] {
		if other && h >= c.from-reach && named(c.head, h) && !slices.Contains(c.bodyStems[first:last+1], c.headStems[h]) && (h >= c.from || c.placeAt(h) != nil) {
			return true
		}
	}
	return false
}

// isReversedScore reports whether the texts give one score to the same two teams, but not in the same order.
func (c claim) isReversedScore(m match) bool {
	if c.Form != italian.Pair || m.Form != italian.Pair || c.Value == c.Other {
		return false
	}
	home, away := c.head.teams(c.First, c.headStems)
	first, second := c.body.teams(m.First, c.bodyStems)
	switch {
	case home == 0 || away == 0:
		return false
	case home == first && away == second:
		return c.Value != m.Value
	}
	return home == second && away == first && c.Value == m.Value
}

// teams returns the stems of the two names in a fixture such as "Roma-Lazio", in the sentence of token i.
func (p *passage) teams(i int, stems []int) (home, away int) {
	first, last := p.sentenceAround(i)
	for j := first + 1; j <= last; j++ {
		if t := p.tokens[j]; t.Capitalised() && p.tokens[j-1].Capitalised() && isDash(t.Gap) {
			return stems[j-1], stems[j]
		}
	}
	return 0, 0
}

func isDash(gap string) bool { return slices.Contains([]string{"-", "–", " - ", " – "}, gap) }
