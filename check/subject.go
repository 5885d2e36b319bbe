package check

import "gattina/internal/italian"

// How much a word says about a figure, by where it stands.
const (
	inPhrase    = 1.0
	inSentence  = 0.5  // outside the phrase, it may be about all of the sentence's figures
	inNeighbour = 0.15 // in the phrase of a like figure, or in the next sentence, it is about something else
)

// A subject is what a figure is about: for each stem of the headline, how much that word bears on it.
type subject []float64

// subjectOf fills s with the subject of figure f. Stems numbers the tokens of f's passage.
func (p *passage) subjectOf(f *figure, stems []int, s subject) subject {
	p.describe(f)
	clear(s)
	note := func(j int, weight float64) {
		if stem := stems[j]; stem != 0 && p.isTopical(j) {
			s[stem] = max(s[stem], weight)
		}
	}
	for j := f.from; j <= f.to; j++ {
		note(j, inPhrase)
	}
	weight := inSentence
	for j := f.to + 1; j < len(stems) && j <= f.Last+2*reach; j++ {
		if f.next != nil && j >= p.describe(f.next).from || p.startsSentence(j) {
			weight = inNeighbour
		}
		note(j, weight)
	}
	// The words before a list are about each of its members.
	opener := f
	for opener.listed && f.First-opener.First < 2*reach {
		opener = p.describe(opener.previous)
	}
	weight = inSentence
	for j := f.from - 1; j >= max(0, f.First-2*reach); j-- {
		if p.startsSentence(j+1) || opener.previous != nil && j <= p.describe(opener.previous).to {
			weight = inNeighbour
		}
		switch {
		case j >= opener.First:
			note(j, inNeighbour)
		case j >= opener.from:
			note(j, inPhrase)
		default:
			note(j, weight)
		}
	}
	return s
}

// isTopical reports whether token i can say what a figure is about, as a figure or its unit cannot.
func (p *passage) isTopical(i int) bool {
	if f := p.figureAt[i]; f != nil {
		return f.Form == italian.CalendarYear
	}
	return i == 0 || p.figureAt[i-1] == nil || p.figureAt[i-1].UnitEnd < p.tokens[i].End()
}

// shared returns how much two subjects have in common. One word in both phrases gives 1.
func (s subject) shared(other subject) (total float64) {
	for stem, weight := range s {
		total += weight * other[stem]
	}
	return total
}

// meets reports whether some word is in the phrases of both figures.
func (s subject) meets(other subject) bool {
	for stem, weight := range s {
		if weight == inPhrase && other[stem] == inPhrase {
			return true
		}
	}
	return false
}
