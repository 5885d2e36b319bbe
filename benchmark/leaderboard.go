package benchmark

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gattina"
	"gattina/internal/stats"
)

// A scope is the set of articles that the means are over. Empty, it stands for all of them.
type scope map[*article]bool

func (s scope) has(a *article) bool { return len(s) == 0 || s[a] }

// shared returns the articles on which by has a score for every model that has any.
func (l *ledger) shared(by gattina.Metric) scope {
	at, models, counts := l.at(by), 0, map[*article]int{}
	for _, model := range l.models {
		scored := 0
		for _, e := range model.entries {
			if e.measures.has(at) {
				counts[e.article]++
				scored = 1
			}
		}
		models += scored
	}
	shared := scope{}
	for a, count := range counts {
		if count == models {
			shared[a] = true
		}
	}
	return shared
}

func (l *ledger) standings(in scope) (standings []Standing) {
	for _, model := range l.models {
		standings = append(standings, l.total(model.name, model.entries, in).standing())
	}
	return standings
}

// total adds up the entries in scope. It counts every failure, since a failed article is in no scope.
func (l *ledger) total(name string, entries []entry, in scope) *totals {
	t := newTotals(name, keepAll)
	for _, e := range entries {
		if e.measures == nil || in.has(e.article) {
			t.add(l.unpack(e.measures))
		}
	}
	return t
}

func (l *ledger) titleHabits(in scope) Habits {
	var titles []entry
	for _, a := range l.distinct {
		titles = append(titles, entry{article: a, measures: a.title})
	}
	return l.total("", titles, in).standing().Habits
}

// merit returns a score with the sign that makes more of it better.
func merit(metric gattina.Metric, score float64) float64 {
	if metric.Definition().Direction == gattina.Lower {
		return -score
	}
	return score
}

func canRank(metric gattina.Metric) bool { return metric.Definition().Direction != gattina.Neither }

// ranked sorts standings, best first, and numbers those that have the metric.
func ranked(standings []Standing, by gattina.Metric) []Standing {
	mean := func(s Standing) float64 {
		if score, ok := s.Scores[by]; ok {
			return merit(by, score.Mean)
		}
		return math.Inf(-1)
	}
	slices.SortFunc(standings, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(mean(b), mean(a)), strings.Compare(a.Name, b.Name))
	})
	for i, s := range standings {
		switch {
		case s.Scores[by].N == 0:
		case i > 0 && mean(s) == mean(standings[i-1]):
			standings[i].Rank = standings[i-1].Rank
		default:
			standings[i].Rank = i + 1
		}
	}
	return standings
}

const noSource = "(no source)"

func (l *ledger) sourceBoards(in scope, by gattina.Metric) (boards []SourceBoard) {
	bySource := map[string][]Standing{}
	for _, model := range l.models {
		entries := map[string][]entry{}
		for _, e := range model.entries {
			source := cmp.Or(e.article.source, noSource)
			entries[source] = append(entries[source], e)
		}
		for source := range entries {
			if s := l.total(model.name, entries[source], in).standing(); s.N+s.Failed > 0 {
				bySource[source] = append(bySource[source], s)
			}
		}
	}
	if len(bySource) < 2 {
		return nil
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		boards = append(boards, SourceBoard{source, ranked(bySource[source], by)})
	}
	return boards
}

// pairTests tests every pair, and corrects for them all: the leader was chosen by
// the same data, so correcting its own tests alone would find wins among equals.
func (l *ledger) pairTests(board []Standing, in scope, by gattina.Metric) (tests []PairTest) {
	var ps []float64
	for i, a := range board {
		for _, b := range board[i+1:] {
			xs, ys := pairedValues(l.models[a.Name].entries, l.models[b.Name].entries, in, l.at(by))
			if len(xs) > 1 {
				difference, p := stats.PairedT(xs, ys)
				tests, ps = append(tests, PairTest{A: a.Name, B: b.Name, Difference: difference, P: p}), append(ps, p)
			}
		}
	}
	for i, p := range stats.Holm(ps) {
		tests[i].Holm = p
	}
	return tests
}

// aheadOnFacts returns the tests on facts that the leader loses, that against the most faithful model first.
func (l *ledger) aheadOnFacts(board []Standing, in scope) []PairTest {
	tests := l.pairTests(ranked(slices.Clone(board), gattina.Facts), in, gattina.Facts)
	return slices.DeleteFunc(tests, func(t PairTest) bool { return t.B != board[0].Name || !t.wonBy(gattina.Facts) })
}

// pairedValues joins two merged models on their articles.
func pairedValues(a, b []entry, in scope, at int) (xs, ys []float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].article == b[0].article:
			if in.has(a[0].article) && a[0].measures.has(at) && b[0].measures.has(at) {
				xs, ys = append(xs, a[0].measures[at]), append(ys, b[0].measures[at])
			}
			a, b = a[1:], b[1:]
		case a[0].article.key < b[0].article.key:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return xs, ys
}
