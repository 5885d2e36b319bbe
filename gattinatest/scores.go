package gattinatest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gattina"
	"gattina/internal/text"
)

// AtLeast asserts that the item's score is bound or more.
func AtLeast(t TestingT, s gattina.Scorer, item gattina.Item, m gattina.Metric, bound float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, limit{m, bound, floor}.holds(contextOf(t), s, []gattina.Item{item}))
}

// AtMost asserts that the item's score is bound or less.
func AtMost(t TestingT, s gattina.Scorer, item gattina.Item, m gattina.Metric, bound float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, limit{m, bound, ceiling}.holds(contextOf(t), s, []gattina.Item{item}))
}

// MeanAtLeast asserts that every item has the metric, and that its mean is bound or more.
func MeanAtLeast(t TestingT, s gattina.Scorer, items []gattina.Item, m gattina.Metric, bound float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, limit{m, bound, floor}.holds(contextOf(t), s, items))
}

// MeanAtMost asserts that every item has the metric, and that its mean is bound or less.
func MeanAtMost(t TestingT, s gattina.Scorer, items []gattina.Item, m gattina.Metric, bound float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, limit{m, bound, ceiling}.holds(contextOf(t), s, items))
}

type limit struct {
	metric gattina.Metric
	bound  float64
	side   side
}

type side struct {
	words string
	sign  float64 // of a score's distance from the bound, when it passes
}

var floor, ceiling = side{"at least", 1}, side{"at most", -1}

func (l limit) holds(ctx context.Context, s gattina.Scorer, items []gattina.Item) error {
	if math.IsNaN(l.bound) {
		return fmt.Errorf("the bound on %s is NaN", l.metric)
	}
	set, err := score(ctx, s, items, l.metric)
	if err != nil {
		return err
	}
	got := mean(set)
	if l.side.sign*got >= l.side.sign*l.bound {
		return nil
	}
	if len(set) == 1 {
		return set[0].explain(failf("%s is %s, want %s %v", l.metric, beside(got, l.bound), l.side.words, l.bound))
	}
	f := failf("mean %s of %d headlines is %s, want %s %v", l.metric, len(set), beside(got, l.bound), l.side.words, l.bound)
	slices.SortStableFunc(set, func(a, b scored) int { return cmp.Compare(l.side.sign*a.value, l.side.sign*b.value) })
	for _, worst := range set[:min(shown, len(set))] {
		f.addf(fmt.Sprint("item ", worst.index), "%.3f %s", worst.value, excerpt(worst.Headline))
	}
	f.addf("signature", "%s", set[0].Signature)
	return f
}

// beside prints a score with enough digits to show on which side of the bound it is.
func beside(score, bound float64) string {
	if math.Abs(score-bound) < 0.001 {
		return fmt.Sprint(score)
	}
	return fmt.Sprintf("%.3f", score)
}

type scored struct {
	gattina.Item
	gattina.Result
	index int
	value float64
}

// score fails unless there are items, and every one has a finite value of m.
func score(ctx context.Context, s gattina.Scorer, items []gattina.Item, m gattina.Metric) ([]scored, error) {
	if len(items) == 0 {
		return nil, errEmptySet
	}
	results, err := s.Score(ctx, items...)
	if err != nil {
		return nil, fmt.Errorf("cannot score %s: %w", m, err)
	}
	if len(results) != len(items) {
		return nil, fmt.Errorf("the scorer gave %d results for %d items", len(results), len(items))
	}
	set := make([]scored, len(items))
	for i, result := range results {
		value, ok := result.Scores[m]
		set[i] = scored{items[i], result, i, value}
		switch {
		case result.Err != nil:
			return nil, set[i].explain(failf("item %d could not be judged: %v", i, result.Err))
		case !ok:
			return nil, set[i].explain(failf("%s is absent from item %d: %s", m, i, set[i].whyAbsent(m)))
		case math.IsNaN(value) || math.IsInf(value, 0):
			return nil, set[i].explain(failf("%s is %v for item %d", m, value, i))
		}
	}
	return set, nil
}

// mean is a running mean, so that equal scores give exactly their own value.
func mean(set []scored) (m float64) {
	for i, s := range set {
		m += (s.value - m) / float64(i+1)
	}
	return m
}

func (s scored) whyAbsent(m gattina.Metric) string {
	switch {
	case m.NeedsArticle() && !text.HasWords(text.Article(s.Article)):
		return "it needs an article"
	case m.NeedsReference() && !text.HasWords(text.Article(s.Reference)):
		return "it needs a reference"
	case len(s.Notes) > 0:
		return "see the notes, and the scorer's Options.Metrics and Options.Profile"
	}
	return "check the scorer's Options.Metrics and Options.Profile"
}

func (s scored) explain(f *failure) error {
	f.list("headline", s.Headline, s.Findings)
	f.quote("reference", s.Reference)
	f.quote("article", s.Article)
	var scores []byte
	for _, m := range gattina.AllMetrics() {
		if value, ok := s.Scores[m]; ok {
			scores = fmt.Appendf(scores, ", %s %.3f", m, value)
		}
	}
	if len(scores) > 0 {
		f.addf("scores", "%s", scores[len(", "):])
	}
	for _, note := range s.Notes {
		f.addf("note", "%s", note.Message)
	}
	f.addf("signature", "%s", s.Signature)
	return f
}
