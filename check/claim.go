package check

import (
	"math"

	"gattina/internal/italian"
)

// A claim is a figure of the headline, with the article's figures that it can be compared with.
type claim struct {
	*pair
	*figure
	matches []match
}

// A match is a figure of the article, as it stands to a claim.
type match struct {
	*figure
	agrees    bool    // it has the claim's value and sign
	counts    bool    // it counts the claim's noun
	contested bool    // as a rival: another figure has nearly as good a title
	inPhrase  bool    // its phrase has a word of the claim's
	words     float64 // what their subjects share
	affinity  float64 // how surely the two are about the same thing
}

// What adds to an affinity, on a scale on which one word shared by both phrases is 1.
// The sizes are those that best told right figures from wrong ones in model-written headlines.
const (
	nearbyWords = 0.5 // for each unit of likeness, which favours the words that are closest
	sameNoun    = 1.2 // both count the same thing
	repeated    = 0.4 // the article gives the figure more than once, so it is a main one
	otherThing  = 0.8 // taken off a figure that agrees, but has another noun or dimension
	perOrder    = 0.5 // taken off a rival for each power of ten between the two
)

// maxMatches bounds the figures that are weighed for a claim, and those against it. Only a table of data has more.
const maxMatches = 1000

func newClaim(p *pair, f *figure) claim {
	c := claim{pair: p, figure: p.head.describe(f)}
	own, other := p.head.subjectOf(f, p.headStems, make(subject, len(p.places))), make(subject, len(p.places))
	for h := f.from; h <= f.to; h++ {
		if c.isOwnNoun(h) {
			own[p.headStems[h]] = 0 // sameNoun is its weight
		}
	}
	figures, agreeing, others := p.body.figures(), 0, 0
	for i := range figures {
		m := match{figure: &figures[i]}
		alike := isComparable(f, m.figure)
		if m.agrees = alike && agrees(f.Amount, m.Amount) || hasSameDigits(f, m.figure) && !c.isCountFor(m.figure); !alike && !m.agrees {
			continue
		}
		weighed := &others
		if m.agrees {
			weighed = &agreeing
		}
		if *weighed++; *weighed > maxMatches {
			continue
		}
		m.words = own.shared(p.body.subjectOf(m.figure, p.bodyStems, other))
		m.inPhrase = own.meets(other)
		m.affinity = m.words + nearbyWords*p.likeness(f.First, m.First) + p.standing(f.First, m.First)
		if m.counts = c.isCountedBy(m.figure); m.counts {
			m.affinity += sameNoun
		}
		m.agrees = m.agrees && f.sign*m.sign >= 0 && !c.isReversedScore(&m)
		c.matches = append(c.matches, m)
	}
	return c
}

// isOwnNoun reports whether token h of the headline is what the claim counts.
func (c claim) isOwnNoun(h int) bool {
	n := nounOf(c.head.tokens[h].Key)
	return n == c.noun || n == c.fate
}

// isComparable reports whether two figures have one dimension.
func isComparable(a, b *figure) bool {
	return a.dimension == b.dimension || mayBeMoney(a) && mayBeMoney(b)
}

// largeSum is the least amount that readers take for money when it has no currency.
const largeSum = 1e4

// mayBeMoney reports whether a figure is money, or a large one of nothing that we know to be counted: "88 milioni di risparmi".
func mayBeMoney(f *figure) bool {
	if f.dimension != italian.Count || f.Value < largeSum {
		return f.dimension == italian.Money
	}
	return nounOf(f.Noun).section == ""
}

// hasSameDigits reports whether the article's f may be the claim c in another
// form, or one of them does not say what it measures: "Rossi, 54, ha detto".
func hasSameDigits(c, f *figure) bool {
	switch {
	case c.Form == italian.Pair:
		return false
	case f.Form == italian.Pair: // a range, or the two sides of a score
		return c.Form == italian.Cardinal && (c.Value == f.Value || c.Value == f.Other)
	case f.Form == italian.Ratio && c.dimension == italian.Count: // the two figures of "8 voti su 15"
		return c.Value == f.Other || c.Value == math.Round(f.Value*f.Other/100)
	case c.Value != f.Value:
		return false
	case f.Form == italian.CalendarYear && c.Form == italian.Cardinal: // "più di 2000" may be no year
		return f.Value == 2000
	}
	// The fifth victim makes five victims.
	isRankOf := func(rank, other *figure) bool {
		return rank.Form == italian.Ordinal && (other.dimension == italian.Count || other.Size == italian.Year)
	}
	return c.IsBare() || f.IsBare() && !f.Weak || isRankOf(c, f) || isRankOf(f, c)
}

// isCountFor reports whether the claim says how many there are, and the article's f is a percentage: "gli iscritti sono 15".
func (c claim) isCountFor(f *figure) bool {
	return f.Unit == italian.Percent && c.head.at(c.First-1).IsAny("sono", "erano", "saranno", "diventano", "restano")
}

// isCountedBy reports whether a figure of the article counts what the claim does.
func (c claim) isCountedBy(f *figure) bool {
	if !c.fate.isNone() {
		return c.body.counts(f, c.fate) || f.fate.isNone() && c.body.counts(f, c.noun)
	}
	return c.body.counts(f, c.noun) || c.noun.isNone() && c.head.counts(c.figure, f.noun)
}

// excludes reports whether a match surely counts something else: the injured for the dead, wards for people, or nothing at all.
func (c claim) excludes(m *match) bool {
	switch {
	case !c.noun.isNone() && c.body.isLabel(m.figure):
		return true
	case m.counts || c.fate.isNone():
		return false
	case !m.fate.isNone() || m.dimension != italian.Count:
		return true
	case m.noun.isNone() || m.noun.isPeople():
		return false
	}
	return m.noun.section != "" || !c.body.tellsOf(c.fate) // a noun that we do not know may be people
}

// support returns the agreeing figure that is most surely about the same thing, or nil.
func (c claim) support() *match {
	var best match
	times := 0
	for _, m := range c.matches {
		justArticle := c.body.isArticle(m.figure) && !c.fate.isNone() && !m.counts && !m.noun.isPeople()
		if !m.agrees || justArticle || c.excludes(&m) {
			continue
		}
		otherNoun := !m.noun.isNone() && !c.noun.isNone()
		if !m.counts && (otherNoun || !isComparable(c.figure, m.figure)) {
			m.affinity -= otherThing
		}
		if times++; times == 1 || m.affinity > best.affinity {
			best = m
		}
	}
	if times == 0 {
		return nil
	}
	if times > 1 {
		best.affinity += repeated
	}
	return &best
}
