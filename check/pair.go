package check

import (
	"iter"
	"sort"

	"gattina/internal/italian"
	"gattina/internal/text"
)

// A pair is a headline and its article, with the words that they share.
type pair struct {
	head, body *passage
	// headStems has the stem of each content word of the headline; bodyStems
	// has, for each word of the article, the headline's stem that it shares, if any.
	headStems, bodyStems []string
	places               map[string][]int // the article's tokens for each shared stem
	inBody               map[string]bool  // the keys of those tokens
	quoted               []bool           // for each word of the headline
	sentences            []text.Sentence  // split when first needed
}

// maxSearches bounds how many claims of one kind get a search of the whole
// article, after a look-up has failed. It keeps the time linear, and no real headline comes near it.
const maxSearches = 24

func newPair(head, body *passage) *pair {
	p := &pair{head: head, body: body, quoted: head.quoted(), places: map[string][]int{}, inBody: map[string]bool{}}
	p.headStems, p.bodyStems = make([]string, len(head.tokens)), make([]string, len(body.tokens))
	// Stemming is slow, so an article's word gets it only if it starts like one of the headline's.
	stems, starts := map[string]string{}, map[string]bool{}
	for i, t := range head.tokens {
		if !t.Is(italian.Function) {
			stem := stemOf(t)
			p.headStems[i], stems[t.Key], p.places[stem], starts[prefix(t.Key, 3)] = stem, stem, nil, true
		}
	}
	for i, t := range body.tokens {
		if t.Is(italian.Function) || !starts[prefix(t.Key, 3)] {
			continue
		}
		stem, known := stems[t.Key]
		if !known {
			stem = stemOf(t)
			stems[t.Key] = stem
		}
		if places, shared := p.places[stem]; shared {
			p.bodyStems[i], p.places[stem] = stem, append(places, i)
			p.inBody[t.Key] = true
		}
	}
	return p
}

// stemOf stems a word with its accents, which mark the future and the past tense.
func stemOf(t italian.Token) string { return italian.Key(text.Stem(text.Fold(t.Text))) }

func prefix(s string, n int) string { return s[:min(n, len(s))] }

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

// The scale of likeness: one shared word next to both tokens is close; one a few words off is some.
const (
	closeLikeness = 1.0
	someLikeness  = 0.28
)

// likeness says how much the surroundings of token i of the article resemble
// those of token h of the headline. A shared word counts for more the nearer it is to both.
func (p *pair) likeness(h, i int) float64 {
	const reach = 12
	total := 0.0
	for dh := -reach; dh <= reach; dh++ {
		if dh == 0 || h+dh < 0 || h+dh >= len(p.headStems) || len(p.places[p.headStems[h+dh]]) == 0 || p.head.tokens[h+dh].Numeric() {
			continue
		}
		for d := 1; d <= reach; d++ {
			if stem := p.headStems[h+dh]; i-d >= 0 && p.bodyStems[i-d] == stem || i+d < len(p.bodyStems) && p.bodyStems[i+d] == stem {
				total += 6 / float64(4+d+max(dh, -dh))
				break
			}
		}
	}
	return total
}

// closest returns the sentence that is most like the surroundings of token h of the headline.
func (p *pair) closest(h int) extent {
	var shared []int
	for i, stem := range p.bodyStems {
		if stem != "" {
			shared = append(shared, i)
		}
	}
	best, _ := p.likeliest(h, shared)
	return p.sentence(best)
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

// distinctWords yields the first token of each of the headline's words that can be negated or have an opposite.
func (p *pair) distinctWords() iter.Seq[int] {
	return func(yield func(int) bool) {
		seen := map[string]bool{}
		for h, t := range p.head.tokens {
			if seen[t.Key] || p.headStems[h] == "" && sides()[t.Key] == nil {
				continue
			}
			if seen[t.Key] = true; len(seen) > 2*maxSearches || !yield(h) {
				return
			}
		}
	}
}
