package suggest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
)

// A Suggestion is a headline with its scores and findings. If its Err is set, it could not be judged.
type Suggestion struct {
	Headline string
	gattina.Result
	// Round is 1 for a headline that an LLM wrote before any feedback, and 0 for one of your own.
	Round int
}

// Rank judges candidate headlines for one article, and returns them all, best first. They go by
// quality, but those with a fact finding come after the rest, and any that could not be judged last.
//
// With a scorer that gives no quality, they go by the mean of HA and NS. With one that gives
// no findings, those come from the rules of package check.
func Rank(ctx context.Context, scorer gattina.Scorer, article string, headlines ...string) ([]Suggestion, error) {
	if err := checkArticle(article); err != nil {
		return nil, err
	}
	r, err := newRanker(scorer, check.Options{})
	if err != nil {
		return nil, err
	}
	ranked, err := r.judge(ctx, article, headlines)
	if err != nil {
		return nil, err
	}
	return ranked, order(ranked, suggestionResult)
}

func checkArticle(article string) error {
	if err := text.CheckLimits("", article, ""); err != nil {
		return err
	}
	if !text.HasStory(text.Article(article)) {
		return errors.New("the article has no words, or too few to check a headline against")
	}
	return nil
}

// A ranker is a Scorer whose results always have findings.
type ranker struct {
	scorer gattina.Scorer
	rules  *check.Checker
	// overrule is set if the scorer's findings cannot follow the user's options, so that the rules' replace them.
	overrule bool
}

func newRanker(scorer gattina.Scorer, opts check.Options) (r ranker, err error) {
	r = ranker{scorer: scorer, overrule: !reflect.ValueOf(opts).IsZero()}
	if r.rules, err = check.New(opts); err != nil {
		return r, err
	}
	if judge, ok := scorer.(*gattina.Judge); ok && r.overrule {
		r.overrule = false
		r.scorer, err = judge.WithCheck(opts)
	}
	return r, err
}

func (r ranker) Score(ctx context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	results, err := r.scorer.Score(ctx, items...)
	if err != nil {
		return nil, err
	}
	if len(results) != len(items) {
		return nil, fmt.Errorf("the scorer gave %d results for %d items", len(results), len(items))
	}
	for i, item := range items {
		if results[i].Err != nil || results[i].Findings != nil && !r.overrule {
			continue
		}
		report, err := r.rules.Run(ctx, check.Input{Text: item.Headline, Article: item.Article, Title: item.Reference})
		if err == nil && report.StyleOnly {
			err = errors.New("there is no article to check the headline against")
		}
		if results[i].Findings = report.Findings; err != nil {
			results[i] = gattina.Result{Signature: results[i].Signature, Err: err}
		}
	}
	return results, nil
}

// judge returns a suggestion for each headline, in the same order.
func (r ranker) judge(ctx context.Context, article string, headlines []string) ([]Suggestion, error) {
	items := make([]gattina.Item, len(headlines))
	for i, headline := range headlines {
		items[i] = gattina.Item{Headline: headline, Article: article}
	}
	results, err := r.Score(ctx, items...)
	judged := make([]Suggestion, len(results))
	for i, result := range results {
		judged[i] = Suggestion{Headline: headlines[i], Result: result}
	}
	return judged, err
}

func suggestionResult(s Suggestion) gattina.Result { return s.Result }

// order sorts the candidates of one article, best first. Equal ones keep their order.
func order[T any](candidates []T, resultOf func(T) gattina.Result) error {
	by := []gattina.Metric{gattina.Quality}
	for _, c := range candidates {
		if lacking(resultOf(c), by) != "" {
			by = []gattina.Metric{gattina.HA, gattina.NS}
		}
	}
	for _, c := range candidates {
		if m := lacking(resultOf(c), by); m != "" {
			return fmt.Errorf("headlines are ranked by quality, or else by ha and ns, but the scorer gives no %s; add it to the metrics", m)
		}
	}
	slices.SortStableFunc(candidates, func(a, b T) int {
		first, second := resultOf(a), resultOf(b)
		return cmp.Or(cmp.Compare(tier(first), tier(second)), cmp.Compare(sum(second, by), sum(first, by)))
	})
	return nil
}

// lacking returns one of the metrics that a result should have, and has no number for.
func lacking(r gattina.Result, metrics []gattina.Metric) gattina.Metric {
	for _, m := range metrics {
		if score, ok := r.Scores[m]; r.Err == nil && (!ok || math.IsNaN(score)) {
			return m
		}
	}
	return ""
}

// tier is what counts before any score. The lowest is the best.
func tier(r gattina.Result) int {
	switch {
	case r.Err != nil:
		return 2
	case r.Has(check.Fact):
		return 1
	}
	return 0
}

func sum(r gattina.Result, metrics []gattina.Metric) (total float64) {
	for _, m := range metrics {
		total += r.Scores[m]
	}
	return total
}
