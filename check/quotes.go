package check

import (
	"slices"
	"sync"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

// inventedShare is the most of a quote's content words that the article has, if the quote is invented.
// Italian headlines condense what was said, and put it in words of their own.
const inventedShare = 0.25

// statementWords are the content words that make a quote a statement. Fewer are more often a label: "ponte fantasma".
const statementWords = 3

var quoteRule = articleRule("quote", "finds a quoted statement that no passage of the article supports", func(p *pair) (faults []fault) {
	families := sync.OnceValue(func() map[lexical.Stem]bool {
		families := make(map[lexical.Stem]bool, len(p.body.tokens)/2)
		for _, t := range p.body.tokens {
			families[familyOf(t)] = true
		}
		return families
	})
	for _, q := range p.head.quotes() {
		words, found := 0, 0
		for i := q.first; i <= q.last; i++ {
			t := p.head.tokens[i]
			if p.headStems[i] == 0 || t.Numeric() || t.Capitalised() && i > q.first { // figures and names have their own rules
				continue
			}
			if words++; len(p.occurrences(i)) > 0 || families()[familyOf(t)] {
				found++
			}
		}
		// Two content words will do, with as many others between them.
		statement := words >= statementWords || words == statementWords-1 && q.last-q.first >= statementWords
		if statement && float64(found) <= inventedShare*float64(words) && len(faults) < maxSearches && !isGist(p, q) {
			faults = append(faults, fault{verdict: lacking, kind: Quote, at: p.head.extent(q.first, q.last), evidence: p.closest(q.first), message: quoteInvented})
		}
	}
	return faults
})

// isGist reports whether a quote only sums up a person whom the article does quote. It is then
// a telegram of nouns and adjectives, which nobody takes for the very words: Rossi: «Conti in ordine, niente tagli».
func isGist(p *pair, q quote) bool {
	for _, t := range p.head.tokens[q.first : q.last+1] {
		if t.Is(italian.Article|italian.Auxiliary) || italian.LooksConjugated(t) {
			return false
		}
	}
	h, ok := p.headlineSpeaker(q)
	return ok && slices.ContainsFunc(p.body.quotes(), func(source quote) bool {
		i, ok := p.articleSpeaker(source)
		return ok && p.body.tokens[i].Key == p.head.tokens[h].Key
	})
}

// familyLetters is how many first letters put two words in one family, where the stemmer parts them: dimissioni, dimissionario.
const familyLetters = 6

func familyOf(t italian.Token) lexical.Stem { return lexical.StemOf(prefix(t.Key, familyLetters)) }
