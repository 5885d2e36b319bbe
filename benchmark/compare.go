package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"gattina"
	"gattina/dataset"
)

// ErrMixedSignatures is the error for rows that were scored under different models or settings.
var ErrMixedSignatures = errors.New("scores with different signatures cannot be compared")

// MaxModels is the most models that [Compare] takes, because it tests every pair.
const MaxModels = 500

// CompareOptions adjust [Compare]. The zero value suits most runs.
type CompareOptions struct {
	// By is the metric that ranks the models. The default is overall, or else ha, or else the first that can.
	By gattina.Metric
	// Metrics limits the comparison to some of the metrics that the rows have.
	Metrics []gattina.Metric
	// Rescore scores every row, even those that come with scores.
	Rescore bool
	// Controls is the most articles that the control rows are scored on.
	// Zero means [DefaultControls], and less than zero leaves the controls out.
	Controls int
	// ControlScorer, if set, gives the scorer of the control rows, once the rows'
	// signature and metrics are known. The default is the one given to Compare.
	ControlScorer func(signature string, metrics []gattina.Metric) (gattina.Scorer, error)
	// Exhibits keeps best and worst headlines and a blind sample, at the cost of a headline's memory for each row.
	Exhibits bool
}

// RankingMetrics returns the metrics that can rank models. RA, SA and AR only describe them.
func RankingMetrics() []gattina.Metric {
	return slices.DeleteFunc(gattina.AllMetrics(), func(m gattina.Metric) bool { return !m.HigherIsBetter() })
}

// Compare ranks the models of the rows. It scores the rows that have no scores yet,
// so scorer may be nil if there are none. Controls that cannot be scored under the
// rows' signature give way to a note.
//
// An article is known by its key, and several rows of one model for it count once,
// by their mean. The result does not depend on the rows' order, to the last bit.
func Compare(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error], opts CompareOptions) (*Comparison, error) {
	if opts.By != "" && !opts.By.HigherIsBetter() {
		return nil, fmt.Errorf("cannot rank by %s: choose a metric on which higher is better, from %v", opts.By, RankingMetrics())
	}
	if len(opts.Metrics) == 0 {
		opts.Metrics = gattina.AllMetrics()
	}
	opts.Controls = cmp.Or(opts.Controls, DefaultControls)
	l := newLedger(opts)
	if err := l.read(ctx, scorer, rows); err != nil {
		return nil, err
	}
	c, shared, err := l.compare()
	if err != nil {
		return nil, err
	}
	if opts.Exhibits {
		l.addExhibits(c, shared)
	}
	if opts.Controls > 0 {
		if err := l.addControls(ctx, c, scorer, shared); err != nil {
			c.notef("There are no control rows: %v.", err)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// read enters every row: with the scores that it came with, or else with new ones.
func (l *ledger) read(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) error {
	if scorer == nil {
		scorer = noScorer{}
	}
	score := ScoreMissing
	if l.opts.Rescore {
		score = Score
	}
	for scored, err := range score(ctx, scorer, rows) {
		if err != nil {
			return err
		}
		if err := l.add(scored.Row, scored.Result); err != nil {
			return err
		}
	}
	return nil
}

type noScorer struct{}

func (noScorer) Score(context.Context, ...gattina.Item) ([]gattina.Result, error) {
	return nil, &gattina.ItemError{Err: errors.New("the row has no scores, and Compare was given no scorer")}
}

// Check applies a gate to each model's means over all its articles, shared or not.
func (c *Comparison) Check(gate Gate) error {
	standings := c.Whole
	if standings == nil {
		standings = c.Models
	}
	var summary Summary
	for _, s := range standings {
		m := summary.model(s.Name)
		m.Rows, m.Failed = s.N+s.Failed, s.Failed
		for metric, score := range s.Scores {
			m.sums[metric], m.counts[metric] = score.Mean, 1
		}
	}
	return gate.Check(&summary)
}

func (l *ledger) compare() (*Comparison, scope, error) {
	repeated := 0
	for _, model := range l.models {
		repeated += model.merge()
	}
	whole := l.standings(nil)
	c := &Comparison{Signature: l.signature}
	for _, metric := range l.opts.Metrics {
		if slices.ContainsFunc(whole, func(s Standing) bool { return s.Scores[metric].N > 0 }) && !slices.Contains(c.Metrics, metric) {
			c.Metrics = append(c.Metrics, metric)
		}
	}
	var err error
	if c.By, err = l.rankingMetric(whole, c.Metrics); err != nil {
		return nil, nil, err
	}

	shared := l.shared(c.By)
	c.Shared, c.Models = len(shared), ranked(whole, c.By)
	if c.Shared > 0 && slices.ContainsFunc(whole, func(s Standing) bool { return s.N != c.Shared }) {
		c.Whole, c.Models = whole, ranked(l.standings(shared), c.By)
		for i := range c.Whole {
			c.Whole[i].Rank = 0
		}
	}
	c.Sources, c.Titles = l.sourceBoards(shared, c.By), l.titleHabits(shared)
	c.Tests = l.pairTests(c.Models, shared, c.By)
	c.qualify()
	for _, s := range c.Models {
		if l.models[s.Name].mixed {
			c.notef("%s pools runs with different prompts or settings. To compare those, give each run a name of its own.", s.Name)
		}
	}
	if repeated > 0 {
		c.notef("Where a model has several rows for one article (cases: %d), they count once, by their mean.", repeated)
	}
	return c, shared, nil
}

func (l *ledger) rankingMetric(whole []Standing, scored []gattina.Metric) (gattina.Metric, error) {
	switch {
	case len(whole) == 0:
		return "", errors.New("there are no rows to compare")
	case !slices.ContainsFunc(whole, func(s Standing) bool { return s.N > 0 }):
		return "", errors.New("every row is a failed row, so there is nothing to compare; generate them again")
	case l.opts.By != "" && !slices.Contains(scored, l.opts.By):
		return "", fmt.Errorf("cannot rank by %s: the rows have scores only for %v; choose one of those, or score them again", l.opts.By, scored)
	}
	for _, metric := range slices.Concat([]gattina.Metric{l.opts.By, gattina.Overall, gattina.HA}, scored) {
		if metric.HigherIsBetter() && slices.Contains(scored, metric) {
			return metric, nil
		}
	}
	return "", fmt.Errorf("no metric can rank the models: the rows have scores only for %v; add ha, ns or rouge_l", scored)
}
