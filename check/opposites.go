package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// opposites finds a word of the headline where the article, speaking of the same thing, has its opposite.
func (p *pair) opposites() []fault {
	for h := range p.distinctWords() {
		t := p.head.tokens[h]
		if _, negated := p.head.around(h, 4, 0, true, func(i int) bool { return i != h && p.head.isNegative(i) }); negated || t.Capitalised() && !p.head.opens(h) || p.head.isPreposition(h) || p.head.asks(h) || p.contrasts(h) {
			continue
		}
		same, opposite := p.bySide(h)
		i, score := p.against(h, opposite)
		if _, other := p.likeliest(h, same); score >= 0.45*closeLikeness && (len(same) == 0 || score >= other+1.5*closeLikeness) {
			return []fault{{kind: Opposite, at: p.head.extent(h, h), evidence: p.sentence(i), message: oppositeWord, args: []any{p.body.tokens[i].Text, t.Text}}}
		}
	}
	return nil
}

// contrasts reports whether the headline itself has an opposite of its token h close by, as in "alza le stime ma taglia la spesa".
func (p *pair) contrasts(h int) bool {
	own := italian.Sides(p.head.tokens[h].Key)
	_, found := p.head.around(h, reach, reach, false, func(i int) bool {
		return i != h && slices.ContainsFunc(italian.Sides(p.head.tokens[i].Key), func(s italian.Side) bool { return slices.Contains(own, s.Opposite()) }) && len(p.echoes(i)) == 0
	})
	return found
}

// isPreposition tells "prima del voto" from "prima in classifica".
func (p *passage) isPreposition(i int) bool {
	next := p.at(i + 1)
	return p.tokens[i].Key == "prima" && !p.at(i-1).Is(italian.Article) && (next.Key == "che" || next.Is(italian.Function) && next.Key[0] == 'd')
}

// isEarlier reports whether token i tells how things stood before: "aveva condannato", "dopo la chiusura".
func (p *passage) isEarlier(i int) bool {
	_, earlier := p.around(i, 3, 0, true, func(j int) bool {
		return slices.Contains([]string{"aveva", "avevano", "era", "erano", "dopo"}, p.tokens[j].Key)
	})
	return earlier
}

// bySide returns the article's words that mean what token h of the headline does, and those that mean the opposite.
func (p *pair) bySide(h int) (same, opposite []int) {
	key := p.head.tokens[h].Key
	own, root := italian.Sides(key), italian.Root(key)
	same = slices.Clone(p.echoes(h))
	if len(own) == 0 && len(same) > 0 {
		return same, nil
	}
	for i, t := range p.body.tokens {
		agrees, opposes := false, isPrivative(root, t.Key)
		if len(own) > 0 {
			for _, s := range italian.Sides(t.Key) {
				agrees, opposes = agrees || slices.Contains(own, s), opposes || slices.Contains(own, s.Opposite())
			}
		}
		if !agrees && !opposes {
			continue
		}
		if _, negated := p.body.governed(i); agrees || negated {
			same = append(same, i)
		} else if p.bodyStems[i] == 0 && (!t.Capitalised() || p.body.opens(i)) && !p.body.isPreposition(i) && !p.body.isEarlier(i) { // else the headline has both words
			opposite = append(opposite, i)
		}
	}
	return same, opposite
}

// isPrivative reports whether a root and a key differ by a prefix that negates an adjective: legale, illegale.
func isPrivative(root, key string) bool {
	if len(root) < 5 || len(key) < 6 || root[0] != 'i' && key[0] != 'i' && root[0] != 'd' && key[0] != 'd' {
		return false
	}
	short, long := root, italian.Root(key)
	if len(short) > len(long) {
		short, long = long, short
	}
	before, ok := strings.CutSuffix(long, short)
	// In a participle, in- is more often a preposition: formato, informato.
	return ok && len(short) >= 4 && (before == "dis" && !strings.HasPrefix(short, "po") ||
		slices.Contains([]string{"in", "im", "il", "ir"}, before) && slices.ContainsFunc([]string{"bil", "al", "ar", "ent", "ac", "im", "ic", "ust", "ur", "ert", "til", "one"}, func(s string) bool { return strings.HasSuffix(short, s) }))
}
