package check

import "gattina/internal/italian"

var speakerRule = articleRule("speaker", "finds a quote that the article gives to someone else", func(p *pair) []fault {
	quotes := p.head.quotes()
	for _, q := range quotes[:min(len(quotes), maxSearches)] {
		h, ok := p.headlineSpeaker(q)
		if !ok {
			continue
		}
		source, ok := sourceOf(p, q)
		if !ok {
			continue
		}
		i, ok := p.articleSpeaker(source)
		if ok && !isNamedBeside(p, source, p.head.tokens[h].Key) {
			return []fault{{
				verdict: suspect, kind: Role, at: p.head.extent(h, h), evidence: p.sentence(i),
				message: quoteOfAnother, args: []any{p.body.tokens[i].Text, p.head.tokens[h].Text},
			}}
		}
	}
	return nil
})

// sourceShare is the least share of a condensed quote's content words that its source has.
const sourceShare = 0.6

// sourceOf returns the article's quote that has most of the words of the headline's, if only one does.
func sourceOf(p *pair, q quote) (source quote, found bool) {
	words := map[int]bool{}
	for _, stem := range p.headStems[q.first : q.last+1] {
		words[stem] = true
	}
	delete(words, 0)
	most, seen := 0, map[int]bool{}
	for _, candidate := range p.body.quotes() {
		clear(seen)
		for _, stem := range p.bodyStems[candidate.first : candidate.last+1] {
			if words[stem] {
				seen[stem] = true
			}
		}
		if len(seen) >= most {
			source, found, most = candidate, len(seen) > most, len(seen)
		}
	}
	return source, found && float64(most) >= sourceShare*float64(len(words))
}

// isNamedBeside reports whether the sentences that hold a quote name a person, as they would its speaker.
func isNamedBeside(p *pair, q quote, key string) bool {
	first, _ := p.body.sentenceAround(max(q.first-1, 0))
	if !p.body.followsColon(q.first) {
		first = q.first
	}
	last := q.last
	if q.last+1 < len(p.body.tokens) && !p.body.startsSentence(q.last+1) {
		_, last = p.body.sentenceAround(q.last + 1)
	}
	for j := first; j <= last; j++ {
		aside := p.body.at(j-1).Is(italian.Saying) || p.body.at(j-2).Is(italian.Saying) // «Restiamo - dice Rossi - a Valdoro»
		if p.body.tokens[j].Key == key && (j < q.first || j > q.last || aside) {
			return true
		}
	}
	return false
}
