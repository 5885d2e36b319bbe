package check

import "gattina/internal/italian"

var noneRule = articleRule("none", `finds "nessun ferito" where the article counts some`, func(p *pair) []fault {
	for h := range p.distinctWords() {
		if !isNone(p.head, h) || p.head.asks(h) || p.refutes() {
			continue
		}
		if f, ok := countOf(p, h); ok {
			return []fault{{
				verdict: suspect, kind: Negation, at: p.head.extent(h-1, h), evidence: p.sentence(f.First),
				message: noneCounted, args: []any{p.head.words(h-1, h), p.body.wording(f, false)},
			}}
		}
	}
	return nil
})

// isNone reports whether the noun at token i is said not to exist, with nothing after it that narrows it, as "grave" would.
func isNone(p *passage, i int) bool {
	next := p.at(i + 1)
	narrowed := next.Joined() && (!next.Is(italian.Function) || next.IsAny("tra", "fra"))
	none := p.at(i-1).IsAny("nessun", "nessuna", "niente") || p.at(i-1).Key == "senza" && nounOf(p.tokens[i].Key).isFate()
	return p.tokens[i].Joined() && none && !narrowed
}

// countOf returns the article's count of the noun at token h of the headline, unless it also says that there were none.
func countOf(p *pair, h int) (count *figure, found bool) {
	thing := nounOf(p.head.tokens[h].Key)
	for i, t := range p.body.tokens {
		if t.Is(italian.Function) || nounOf(t.Key) != thing {
			continue
		}
		if _, denied := p.body.around(i, shortClause, 1, true, p.body.isNegative); denied {
			return nil, false
		}
	}
	figures, best := p.body.figures(), -1.0
	for i := range figures {
		f := &figures[i]
		if f.dimension != italian.Count || f.Value == 0 || p.body.isArticle(f) || !p.body.counts(f, thing) {
			continue
		}
		if likeness := p.likeness(h, f.First); likeness > best && (likeness > 0 || f.First < lead) {
			count, best = f, likeness
		}
	}
	return count, count != nil
}
