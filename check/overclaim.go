package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// hedgedLikeness is what a hedged word needs to be about the headline's claim. Hedges are common, so it is more than a negation needs.
const hedgedLikeness = 0.7 * closeLikeness

var hedgeRule = articleRule("hedge", "finds what the headline states as a fact, and the article only as a possibility", func(p *pair) []fault {
	for h := range p.distinctWords() {
		if !isPlainStatement(p.head, h) || p.refutes() {
			continue
		}
		affirmed := slices.ContainsFunc(p.occurrences(h), func(i int) bool {
			_, hedged := p.body.around(i, 2*verbGroup, verbGroup, false, p.body.softens)
			return !hedged
		})
		if affirmed {
			continue
		}
		hedged := slices.DeleteFunc(slices.Clone(p.occurrences(h)), func(i int) bool { _, ok := hedgeOf(p.body, i); return !ok })
		if i, score := p.against(h, hedged); p.isSameMatter(h, i, score, hedgedLikeness) {
			hedge, _ := hedgeOf(p.body, i)
			return []fault{overclaim(p, h, hedge, i)}
		}
	}
	return nil
})

// isPlainStatement reports whether the headline says its token h in its own voice, with no hedge or negation.
func isPlainStatement(head *passage, h int) bool {
	if head.tokens[h].Numeric() || head.isRaised(h) || head.isQuoted(h) || head.asks(h) {
		return false
	}
	_, soft := head.around(h, reach, reach, false, head.softens)
	_, negated := head.around(h, reach, 0, true, head.negates)
	return !soft && !negated
}

// hedgeOf returns the hedge that governs token i: itself, or one with no content word between them.
func hedgeOf(p *passage, i int) (int, bool) {
	for j := i; j >= max(0, i-verbGroup); j-- {
		t := p.tokens[j]
		definite := t.Is(italian.Article) && !t.Is(italian.Auxiliary) && !strings.HasPrefix(t.Key, "un")
		switch {
		case p.hedges(j):
			return j, !t.Is(italian.Tentative)
		case j < i && (!t.Is(italian.Function) || definite), p.breaks(j) && t.Key != "che":
			return 0, false
		}
	}
	return 0, false
}

var certaintyRule = articleRule("certainty", `finds a word such as "ufficiale" where the article has none like it, and hedges instead`, func(p *pair) []fault {
	for h := range p.distinctWords() {
		if !p.head.tokens[h].Is(italian.Certain) || p.head.isQuoted(h) || p.head.speaks(h) || p.head.asks(h) {
			continue
		}
		if _, negated := p.head.around(h, verbGroup, 0, true, p.head.negates); negated {
			continue
		}
		if i, score := p.against(h, hedgesInstead(p, h)); score >= hedgedLikeness {
			first, last := i, i
			if negator, ok := p.body.negatorOf(i); ok {
				first = negator
			}
			for last < i+verbGroup && p.body.tokens[last].Is(italian.Function|italian.Hedge) && !p.body.breaks(last+1) {
				last++
			}
			return []fault{overclaim(p, h, first, last)}
		}
	}
	return nil
})

// hedgesInstead returns the article's hedges, or none if it is as certain as token h of the headline.
func hedgesInstead(p *pair, h int) (hedges []int) {
	for i, t := range p.body.tokens {
		if p.body.hedges(i) {
			hedges = append(hedges, i)
		} else if !t.Is(italian.Certain) {
			continue
		} else if _, negated := p.body.negatorOf(i); negated {
			hedges = append(hedges, i)
		} else if p.bodyStems[i] == p.headStems[h] || p.likeness(h, i) >= closeLikeness {
			return nil
		}
	}
	return hedges
}

// overclaim returns the fault of stating token h of the headline, where the article only has its tokens first to last.
func overclaim(p *pair, h, first, last int) fault {
	return fault{
		verdict: suspect, kind: Overclaim, at: p.head.extent(h, h), evidence: p.sentence(last),
		message: hedgeDropped, args: []any{p.body.words(first, last)},
	}
}
