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

// CompareOptions adjust [Compare]. The zero value suits most runs.
type CompareOptions struct {
	// By is the metric that ranks the models. The default is quality if every model has it from
	// the same parts, or else overall, or else ha, or else the first that can rank.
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

// Compare ranks the models of the rows. It scores the rows that have no scores yet,
// so scorer may be nil if there are none. Controls that cannot be scored under the
// rows' signature give way to a note.
//
// An article is known by its key, and several rows of one model for it count once,
// by their mean. The result does not depend on the rows' order, to the last bit.
func Compare(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error], opts CompareOptions) (*Comparison, error) {
	if !canRank(opts.By) {
		return nil, fmt.Errorf("cannot rank by %s, which only describes a headline: more of it is neither better nor worse", opts.By)
	}
	opts.Controls = cmp.Or(opts.Controls, DefaultControls)
	l := newLedger(opts)
	score := scoreMissing
	if opts.Rescore {
		score = Score
	}
	for scored, err := range score(ctx, scorer, rows) {
		if err == nil {
			err = l.add(scored)
		}
		if err != nil {
			return nil, err
		}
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

// compare returns all but the exhibits and controls, and the articles that the means are over.
func (l *ledger) compare() (*Comparison, scope, error) {
	l.joinRetyped()
	repeated := 0
	for _, model := range l.models {
		repeated += l.merge(model)
	}
	whole := l.standings(nil)
	c := &Comparison{Signature: l.Signature, Metrics: l.scoredMetrics(), Gaps: Gaps{Unfinished: slices.Sorted(slices.Values(l.Unfinished))}}
	evenQuality := l.hasEvenQuality(whole)
	var err error
	if c.By, err = l.rankingMetric(whole, c.Metrics, evenQuality); err != nil {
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
	c.Tests, c.AheadOnFacts = l.pairTests(c.Models, shared, c.By), l.aheadOnFacts(c.Models, shared)
	c.qualify()
	if !evenQuality && slices.Contains(c.Metrics, gattina.Quality) {
		c.notef("The models do not all have quality from the same parts, since some rows lack an article or a reference. Do not compare them on it.")
	}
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

// scoredMetrics returns the chosen metrics that any row has.
func (l *ledger) scoredMetrics() (metrics []gattina.Metric) {
	chosen := l.opts.Metrics
	if len(chosen) == 0 {
		chosen = inTableOrder(slices.Clone(l.measures))
	}
	for _, m := range chosen {
		if isMetric(m) && l.at(m) >= 0 && !slices.Contains(metrics, m) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// hasEvenQuality reports whether every model with any score has quality, and from the same parts.
// Under one signature, the parts depend only on whether a row has a reference.
func (l *ledger) hasEvenQuality(whole []Standing) bool {
	if l.at(gattina.Quality) < 0 || slices.ContainsFunc(whole, func(s Standing) bool { return s.N > 0 && s.referenced.N == 0 }) {
		return false
	}
	shares := map[float64]bool{}
	for _, s := range l.standings(l.shared(gattina.Quality)) {
		if s.N > 0 {
			shares[s.referenced.Mean] = true
		}
	}
	return len(shares) == 1
}

func (l *ledger) rankingMetric(whole []Standing, scored []gattina.Metric, evenQuality bool) (gattina.Metric, error) {
	switch {
	case len(whole) == 0:
		return "", errors.New("there are no rows to compare")
	case l.Failed == l.Rows && l.Rows > 0:
		return "", fmt.Errorf("every row is a failed row, so there is nothing to compare; the first has the error %.200q", l.FirstError)
	case slices.Contains(scored, l.opts.By):
		return l.opts.By, nil
	case l.opts.By != "":
		return "", fmt.Errorf("cannot rank by %s: the rows have scores only for %v; choose one of those, or score them again", l.opts.By, scored)
	}
	preferred := []gattina.Metric{gattina.Overall, gattina.HA}
	if evenQuality {
		preferred = slices.Insert(preferred, 0, gattina.Quality)
	}
	for _, metric := range append(preferred, scored...) {
		if canRank(metric) && slices.Contains(scored, metric) {
			return metric, nil
		}
	}
	return "", fmt.Errorf("no metric can rank the models: the rows have scores only for %v; add ha, ns or rouge_l", scored)
}
