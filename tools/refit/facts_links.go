package main

import (
	"cmp"
	"slices"

	"gattina/internal/facts"
	"gattina/internal/italian"
)

// fitLinks learns synonyms and opposites from the wordings of the edits' parts.
func fitLinks(v *facts.Vocabulary, edits []edit) (links []facts.Link) {
	counts := map[facts.Link]float64{}
	relate := func(a, b wording, forth, back facts.Relation) {
		from, to := a.without(b), b.without(a)
		// With more words than this on each side, it is not known which stands for which.
		const mostPairs = 4
		if pairs := len(from) * len(to); pairs <= mostPairs && a.negated == b.negated {
			for _, x := range from {
				for _, y := range to {
					counts[facts.Link{From: x, To: y, Relation: forth}] += 1 / float64(pairs)
					counts[facts.Link{From: y, To: x, Relation: back}] += 1 / float64(pairs)
				}
			}
		}
	}
	for _, e := range edits {
		for _, p := range e.Parts {
			var earlier []wording
			for _, s := range p.True {
				right := newWording(v, s)
				for _, other := range earlier {
					relate(right, other, facts.Synonym, facts.Synonym)
				}
				earlier = append(earlier, right)
			}
			for _, f := range p.False {
				wrong := newWording(v, f.Text)
				for _, right := range earlier {
					switch f.Error {
					case "opposite", "negation":
						relate(wrong, right, facts.Opposite, facts.Opposite)
						// "Non apre" denies "inaugura", so the two verbs agree.
						relate(wording{wrong.stems, !wrong.negated}, right, facts.Synonym, facts.Synonym)
					case "overclaim":
						relate(wrong, right, facts.Stronger, facts.Weaker)
					case "relation", "time":
						relate(wrong, right, facts.Distinct, facts.Distinct)
					}
				}
			}
		}
	}
	for link, count := range counts {
		if count >= 0.5 {
			link.Count = uint8(min(count+0.5, 255))
			links = append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b facts.Link) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Relation, b.Relation))
	})
	return links
}

// A wording holds the indexes of a phrase's known stems.
type wording struct {
	stems   []uint16
	negated bool
}

func newWording(v *facts.Vocabulary, s string) (w wording) {
	for _, t := range italian.Tokens(s) {
		w.negated = w.negated || t.Is(italian.Negator)
		if i, known := slices.BinarySearch(v.Stems, facts.Stem(t)); known && !t.Is(italian.Function) {
			w.stems = append(w.stems, uint16(i))
		}
	}
	return w
}

func (w wording) without(other wording) []uint16 {
	return slices.DeleteFunc(slices.Clone(w.stems), func(stem uint16) bool { return slices.Contains(other.stems, stem) })
}
