package check

import (
	"iter"
	"math"
	"slices"
	"sort"

	"gattina/internal/italian"
	"gattina/internal/text"
)

// A pair is a headline and its article, with the words that they share.
type pair struct {
	head, body *passage
	aliases    *gazetteer // the user's own

	// The stems of the headline's content words are numbered from 1. These give
	// each token's number: 0 for a function word, or a word that the headline lacks.
	headStems, bodyStems []int
	places               [][]int         // the article's tokens for each stem
	inBody               map[string]bool // the keys of those tokens

	// These are worked out when first needed.
	surnames  map[string]bool
	refuting  *bool
	sentences []text.Sentence
	mentioned map[*gazetteer]map[*entity]bool
	centre    int   // the headline token that distances are from
	distances []int // for each stem within reach of it; else 0
}

// maxSearches bounds how many claims of one kind get a search of the whole
// article, after a look-up has failed. It keeps the time linear, and no real headline comes near it.
const maxSearches = 24

func newPair(head, body *passage, aliases *gazetteer) *pair {
	p := &pair{
		head: head, body: body, aliases: aliases,
		headStems: make([]int, len(head.tokens)), bodyStems: make([]int, len(body.tokens)),
		inBody: map[string]bool{}, mentioned: map[*gazetteer]map[*entity]bool{}, centre: -1,
	}
	// Stemming is slow, so an article's word gets it only once, and only if it starts like one of the headline's.
	byStem, byKey, starts := map[string]int{}, map[string]int{}, map[string]bool{}
	for i, t := range head.tokens {
		if t.Is(italian.Function) {
			continue
		}
		stem := stemOf(t)
		if byStem[stem] == 0 {
			byStem[stem] = len(byStem) + 1
		}
		p.headStems[i], byKey[t.Key], starts[prefix(t.Key, shortestStem)] = byStem[stem], byStem[stem], true
	}
	p.places, p.distances = make([][]int, len(byStem)+1), make([]int, len(byStem)+1)
	for i, t := range body.tokens {
		if t.Is(italian.Function) || !starts[prefix(t.Key, shortestStem)] {
			continue
		}
		stem, known := byKey[t.Key]
		if !known {
			stem = byStem[stemOf(t)]
			byKey[t.Key] = stem
		}
		if stem != 0 {
			p.bodyStems[i], p.places[stem], p.inBody[t.Key] = stem, append(p.places[stem], i), true
		}
	}
	return p
}

// shortestStem is how many first letters two words must share to be worth stemming. It saves time, and decides nothing.
const shortestStem = 3

// stemOf stems a word with its accents, which mark the future and the past tense.
func stemOf(t italian.Token) string { return italian.Key(text.Stem(t.Lower)) }

func prefix(s string, n int) string { return s[:min(n, len(s))] }

// occurrences returns the article's tokens that share the stem of token h of the headline.
func (p *pair) occurrences(h int) []int { return p.places[p.headStems[h]] }

// nearlyAll is the share of its words that a headline takes from an article that it follows closely.
const nearlyAll = 0.8

// followsClosely reports whether the article has nearly all the words round token h
// of the headline. A headline that goes its own way may well add what the article leaves unsaid.
func (p *pair) followsClosely(h int) bool {
	words, shared := 0, 0
	for j := max(0, h-reach); j < min(h+reach, len(p.headStems)); j++ {
		if j != h && p.headStems[j] != 0 {
			words++
			shared += min(1, len(p.occurrences(j)))
		}
	}
	return shared > 0 && float64(shared) >= nearlyAll*float64(words)
}

// distinctWords yields the first token of each of the headline's words that can be negated or have an opposite.
func (p *pair) distinctWords() iter.Seq[int] {
	return func(yield func(int) bool) {
		seen := map[string]bool{}
		for h, t := range p.head.tokens {
			if seen[t.Key] || p.headStems[h] == 0 && italian.Sides(t.Key) == nil {
				continue
			}
			if seen[t.Key] = true; len(seen) > 2*maxSearches || !yield(h) {
				return
			}
		}
	}
}

// closeLikeness is that of one shared word next to both tokens. One a dozen words off gives a third of it.
const closeLikeness = 1.0

// someLikeness is that of one shared word in the same sentence as both.
const someLikeness = 0.4 * closeLikeness

// anyLikeness is met by one shared word anywhere within reach of both.
const anyLikeness = math.SmallestNonzeroFloat64

// reach is how many words on either side make a token's surroundings.
const reach = 12

// halfLikeness sets how fast likeness falls with distance: a word four places from both tokens counts for half.
const halfLikeness = 4.0

// likeness says how much the surroundings of token i of the article resemble
// those of token h of the headline. A shared word counts for more the nearer it is to both.
func (p *pair) likeness(h, i int) float64 {
	p.centreOn(h)
	total := 0.0
	counted := make([]int, 0, 2*reach)
	for d := 1; d <= reach; d++ {
		for _, j := range [...]int{i - d, i + d} {
			if j < 0 || j >= len(p.bodyStems) {
				continue
			}
			if stem := p.bodyStems[j]; p.distances[stem] > 0 && !slices.Contains(counted, stem) {
				total += (halfLikeness + 2) / (halfLikeness + float64(d+p.distances[stem]))
				counted = append(counted, stem)
			}
		}
	}
	return total
}

func (p *pair) centreOn(h int) {
	if p.centre == h {
		return
	}
	p.centre = h
	clear(p.distances)
	for d := reach; d > 0; d-- {
		for _, j := range [...]int{h - d, h + d} {
			if j >= 0 && j < len(p.headStems) && p.headStems[j] != 0 && !p.head.tokens[j].Numeric() {
				p.distances[p.headStems[j]] = d
			}
		}
	}
}

// likeliest returns the one among some tokens of the article with the highest likeness, and that likeness: -1 if there is none.
func (p *pair) likeliest(h int, among []int) (best int, most float64) {
	most = -1
	for _, i := range among {
		if score := p.likeness(h, i); score > most {
			best, most = i, score
		}
	}
	return best, most
}

// lead is how many words a news story takes to state what its headline does. What follows is background, and other people's views.
const lead = 250

// opening is how many words it takes to say who and where.
const opening = 80

// What a figure's or a moment's place in the article adds to its likeness.
const (
	inOpening = 0.6  // a headline mostly takes its facts from there
	sameEnd   = 0.65 // both texts have it at the start of a range, or both at its end; at opposite ends, this is taken off
)

// momentLead is the likeness by which another date or moment must lead the headline's own, when the article has both.
// It is less than a figure needs, since nothing but the words round them tells two dates apart.
const momentLead = 1.0

// standing returns how much the place of token i of the article fits that of token h of the headline, their words aside.
func (p *pair) standing(h, i int) (fit float64) {
	if own := p.head.endAt(h); own != neitherEnd {
		fit = sameEnd * float64(own*p.body.endAt(i))
	}
	if i < opening {
		fit += inOpening
	}
	return fit
}

// against is likeliest for tokens that speak against the headline: they count for half past the lead, and not at all in a question.
func (p *pair) against(h int, among []int) (best int, most float64) {
	most = -1
	for _, i := range among {
		score := p.likeness(h, i)
		if i >= lead {
			score /= 2
		}
		if score > most && !p.body.asks(i) {
			best, most = i, score
		}
	}
	return best, most
}

// isSameMatter reports whether token i of the article, whose likeness to token h of the headline is
// score, speaks of the same thing. In the lead of an article that the headline follows closely, any likeness will do.
func (p *pair) isSameMatter(h, i int, score, enough float64) bool {
	return score >= enough || score > 0 && i < lead && p.followsClosely(h)
}

// hasOtherSubject reports whether the sentence of token i of the article has a subject of its own, and the article
// brings in one of the headline's only later: "La benzina costa 1,85 euro. Sale anche il gasolio" says nothing of diesel.
// It looks for the headline's subject from its token first to last.
func (p *pair) hasOtherSubject(first, last, i int) bool {
	start, end := p.body.sentenceAround(i)
	own := false
	for j := start + 1; j < i; j++ {
		own = own || p.body.followsArticle(j) && p.bodyStems[j] == 0
	}
	for h := first; own && h <= last; h++ {
		named := p.head.followsArticle(h) || p.head.tokens[h].Capitalised() || p.head.at(h-1).Numeric()
		if places := p.occurrences(h); named && len(places) > 0 && places[0] > end {
			return true
		}
	}
	return false
}

// closest returns the sentence that is most like the surroundings of token h of the headline.
func (p *pair) closest(h int) extent {
	p.centreOn(h)
	var shared []int
	for stem, d := range p.distances {
		if d > 0 {
			shared = append(shared, p.places[stem]...)
		}
	}
	slices.Sort(shared)
	best, _ := p.likeliest(h, shared)
	return p.sentence(best)
}

// maxEvidence is the most bytes of evidence on either side of the word that it is for: a text without stops is one sentence.
const maxEvidence = 600

// sentence returns the sentence that holds token i of the article.
func (p *pair) sentence(i int) extent {
	if p.sentences == nil {
		p.sentences = text.Sentences(p.body.text)
	}
	at := p.body.tokens[i].Start
	s := p.sentences[sort.Search(len(p.sentences)-1, func(n int) bool { return p.sentences[n].End > at })]
	e := extent{s.Start, s.End}
	if at-e.start > maxEvidence {
		e.start = p.body.tokens[p.tokenAt(at-maxEvidence)].Start
	}
	if e.end-at > maxEvidence {
		e.end = p.body.tokens[p.tokenAt(at+maxEvidence)-1].End()
	}
	return e
}

// tokenAt returns the first token of the article that starts at or after a byte.
func (p *pair) tokenAt(offset int) int {
	return sort.Search(len(p.body.tokens), func(i int) bool { return p.body.tokens[i].Start >= offset })
}
