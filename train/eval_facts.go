package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"gattina"
	"gattina/check"
	"gattina/internal/stats"
)

// FactsReport holds the figures for a reader of facts. A headline is flagged if it has a fact or a doubt.
type FactsReport struct {
	// AUC is the chance that a faithful headline outscores an unfaithful one.
	AUC float64
	// CalibrationError is the mean gap between the score and the share of faithful headlines,
	// over ten bands of scores weighted by their size, with the two classes made equal.
	CalibrationError float64
	// Caught and Alarms are the shares of unfaithful and of faithful headlines that are flagged.
	Caught, Alarms Estimate
	// FactCaught and FactAlarms count fact findings alone.
	FactCaught, FactAlarms Estimate
	// SpanOverlap is the share of caught errors, of those with a known span, in which a finding overlaps it.
	SpanOverlap Estimate
	// Kinds has the figures for each kind of error that the claims name, in alphabetical order.
	Kinds []KindReport
	// Failed counts the headlines that the reader could not judge. No other figure includes them.
	Failed int
}

// KindReport holds the figures for one kind of error. Its AUC is against all the faithful headlines.
type KindReport struct {
	Kind               string
	AUC                float64
	Caught, FactCaught Estimate
}

// EvalFacts measures a scorer's facts and findings on claims of both classes.
func EvalFacts(ctx context.Context, scorer gattina.Scorer, claims []Claim, opts Options) (FactsReport, error) {
	if !slices.ContainsFunc(claims, func(c Claim) bool { return c.Faithful }) || !slices.ContainsFunc(claims, func(c Claim) bool { return !c.Faithful }) {
		return FactsReport{}, errors.New("both faithful and unfaithful headlines are needed")
	}
	results, err := resultsOf(ctx, scorer, each(claims, func(c Claim) gattina.Item { return gattina.Item{Headline: c.Headline, Article: c.Article} }), opts)
	if err != nil {
		return FactsReport{}, err
	}
	var report FactsReport
	var faithful, unfaithful outcomes
	var failure error
	byKind := map[string]*outcomes{}
	placed, overlapping := 0, 0
	for i, r := range results {
		c := claims[i]
		switch _, scored := r.Scores[gattina.Facts]; {
		case r.Err != nil:
			report.Failed, failure = report.Failed+1, r.Err
		case !scored:
			return FactsReport{}, fmt.Errorf("the scorer gave no facts for %.80q", c.Headline)
		case c.Faithful:
			faithful.add(r)
		default:
			unfaithful.add(r)
			if byKind[c.Kind] == nil {
				byKind[c.Kind] = &outcomes{}
			}
			byKind[c.Kind].add(r)
			if flagged(r) && c.Span != "" && strings.Contains(c.Headline, c.Span) {
				if placed++; slices.ContainsFunc(r.Findings, c.isMarkedBy) {
					overlapping++
				}
			}
		}
	}
	if len(faithful.scores) == 0 || len(unfaithful.scores) == 0 {
		return FactsReport{}, fmt.Errorf("%d of %d headlines could not be judged: %w", report.Failed, len(claims), failure)
	}
	report.AUC = stats.AUC(faithful.scores, unfaithful.scores)
	report.CalibrationError = calibrationError(faithful.scores, unfaithful.scores, 0.5)
	report.Caught, report.FactCaught = unfaithful.shares()
	report.Alarms, report.FactAlarms = faithful.shares()
	report.SpanOverlap = stats.Proportion(overlapping, placed)
	delete(byKind, "")
	for _, name := range slices.Sorted(maps.Keys(byKind)) {
		kind := KindReport{Kind: name, AUC: stats.AUC(faithful.scores, byKind[name].scores)}
		kind.Caught, kind.FactCaught = byKind[name].shares()
		report.Kinds = append(report.Kinds, kind)
	}
	return report, nil
}

// isMarkedBy reports whether a fact or a doubt overlaps the claim's span, wherever the headline has those words.
func (c Claim) isMarkedBy(f check.Finding) bool {
	for at := range c.Headline {
		if f.Group != check.Style && strings.HasPrefix(c.Headline[at:], c.Span) {
			if start := utf8.RuneCountInString(c.Headline[:at]); f.Span.RawStart < start+utf8.RuneCountInString(c.Span) && start < f.Span.RawEnd {
				return true
			}
		}
	}
	return false
}

func flagged(r gattina.Result) bool { return r.Has(check.Fact) || r.Has(check.Doubt) }

// outcomes gathers the results of one class of headlines.
type outcomes struct {
	scores         []float64
	flagged, facts int
}

func (o *outcomes) add(r gattina.Result) {
	o.scores = append(o.scores, r.Scores[gattina.Facts])
	if flagged(r) {
		o.flagged++
	}
	if r.Has(check.Fact) {
		o.facts++
	}
}

func (o *outcomes) shares() (flagged, facts Estimate) {
	return stats.Proportion(o.flagged, len(o.scores)), stats.Proportion(o.facts, len(o.scores))
}
