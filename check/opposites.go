package check

import (
	"slices"

	"gattina/internal/italian"
)

// oppositeLead is how much more alike an opposite must be than the headline's own word, when the article has both.
const oppositeLead = 1.5 * closeLikeness

var oppositeRule = articleRule("opposite", "finds a word where the article, speaking of the same thing, has its opposite", func(p *pair) []fault {
	for h := range p.distinctWords() {
		_, negated := p.head.around(h, verbGroup, 0, true, func(i int) bool { return i != h && p.head.isNegative(i) })
		if negated || !p.head.hasFullSense(h) || p.head.asks(h) || contrasts(p, h) {
			continue
		}
		same, opposite := p.bySide(h)
		// "Non ci sono speranze di trovarli vivi" does not say that they are alive.
		opposite = slices.DeleteFunc(opposite, func(i int) bool { _, negated := p.body.around(i, reach, 0, true, p.body.negates); return negated })
		i, score := p.against(h, opposite)
		if _, other := p.likeliest(h, same); score > someLikeness && (len(same) == 0 || score >= other+oppositeLead) {
			return []fault{{
				verdict: suspect, kind: Opposite, at: p.head.extent(h, h), evidence: p.sentence(i),
				message: wordsDiffer, args: []any{p.body.tokens[i].Text, p.head.tokens[h].Text},
			}}
		}
	}
	return nil
})

// contrasts reports whether the headline itself has an opposite of its token h close by, as in "alza le stime ma taglia la spesa".
func contrasts(p *pair, h int) bool {
	own := italian.Sides(p.head.tokens[h].Key)
	opposes := func(s italian.Side) bool { return slices.Contains(own, s.Opposite()) }
	_, found := p.head.around(h, reach, reach, false, func(i int) bool {
		return i != h && slices.ContainsFunc(italian.Sides(p.head.tokens[i].Key), opposes) && len(p.occurrences(i)) == 0
	})
	return found
}
