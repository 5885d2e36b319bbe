package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// isReversedScore reports whether the texts give one score to the same two teams, but not in the same order.
func (c claim) isReversedScore(m *match) bool {
	if c.Form != italian.Pair || m.Form != italian.Pair || c.Value == c.Other {
		return false
	}
	home, away := teams(c.head, c.First, c.headStems)
	first, second := teams(c.body, m.First, c.bodyStems)
	if first == 0 && isResult(c.body, m.figure) {
		first, second = c.earlierTeams(m.First)
	}
	if home == 0 && c.Value > c.Other && isResult(c.body, m.figure) {
		home, away = victory(c.head, c.First, c.headStems)
	}
	switch {
	case home == 0 || away == 0:
		return false
	case home == first && away == second:
		return c.Value != m.Value
	case home == second && away == first:
		return c.Value == m.Value
	case c.Value > c.Other:
		return c.beats(away, home, m.First)
	}
	return c.beats(home, away, m.First)
}

// beats reports whether the sentence of token i of the article says that the team with one stem beat that with another.
func (c claim) beats(winner, loser, i int) bool {
	first, last := c.body.sentenceAround(i)
	for j := first; j <= last; j++ {
		if isBeating(c.body, j) {
			return slices.Contains(c.bodyStems[first:j], winner) && slices.Contains(c.bodyStems[j:last+1], loser)
		}
	}
	return false
}

// isBeating reports whether token i says that its subject beat its object.
func isBeating(p *passage, i int) bool {
	active := !strings.HasPrefix(p.at(i+1).Key, "da") && !p.at(i-1).IsAny("è", "stato", "stata")
	return active && p.tokens[i].IsAny("batte", "battuto", "supera", "superato", "sconfigge", "sconfitto", "travolge", "travolto")
}

// victory returns the stems of the two names in "la Roma batte la Lazio", in the clause of token i.
func victory(p *passage, i int, stems []int) (winner, loser int) {
	verb, found := p.around(i, shortClause, 0, true, func(j int) bool { return isBeating(p, j) })
	if !found || !p.at(verb-1).Capitalised() {
		return 0, 0
	}
	if j, named := p.around(verb, 0, verbGroup, true, func(j int) bool { return p.tokens[j].Capitalised() }); named {
		return stems[verb-1], stems[j]
	}
	return 0, 0
}

// isResult reports whether a score is how a match ended, in the order of its fixture, as it is not in "finita 2-1 per la Lazio".
func isResult(p *passage, f *figure) bool {
	_, ended := p.around(f.First, adjectives, 0, true, func(j int) bool {
		return slices.Contains([]string{"finit", "finisc", "termin", "terminat", "conclus", "chius"}, italian.Root(p.tokens[j].Key))
	})
	next := p.at(f.Last + 1)
	return ended && (!next.Joined() || !next.IsAny("per", "a", "in"))
}

// earlierTeams returns the stems of the names in "tra Roma e Lazio" before token i of the article, or of a fixture in the sentence before.
func (c claim) earlierTeams(i int) (home, away int) {
	p := c.body
	if j, found := p.around(i, reach, 0, false, func(j int) bool {
		return p.at(j-3).IsAny("tra", "fra") && p.at(j-2).Capitalised() && p.at(j-1).IsAny("e", "ed") && p.tokens[j].Capitalised()
	}); found {
		return c.bodyStems[j-2], c.bodyStems[j]
	}
	first, _ := p.sentenceAround(i)
	return teams(p, max(0, first-1), c.bodyStems)
}

// teams returns the stems of the two names in a fixture such as "Roma-Lazio", in the sentence of token i.
func teams(p *passage, i int, stems []int) (home, away int) {
	first, last := p.sentenceAround(i)
	for j := first + 1; j <= last; j++ {
		t := p.tokens[j]
		if t.Capitalised() && p.tokens[j-1].Capitalised() && slices.Contains([]string{"-", "–", " - ", " – "}, t.Gap) {
			return stems[j-1], stems[j]
		}
	}
	return 0, 0
}
