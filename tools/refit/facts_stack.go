package main

import (
	"context"
	"log"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"gattina/check"
	"gattina/internal/facts"
	"gattina/internal/lexical"
)

// The shares of true headlines that may get a fact or a doubt. We promise 5% and 10%. The margins are
// for the error of a threshold that is chosen on some hundreds of headlines.
const (
	faithfulAlarms = 0.04
	titleAlarms    = 0.085
)

// fitStack fits the last stage on the validation part alone.
func (f factsData) fitStack(ctx context.Context, reader *facts.Reader) (s facts.Stack, err error) {
	free, titles := f.free(), f.titles("it_articles", "it_articles2")
	opinions, err := opinionsOf(ctx, reader, slices.Concat(free, titles))
	if err != nil {
		return s, err
	}
	var faithful, unfaithful []facts.Opinion
	for i, c := range free {
		if c.isFalse() {
			unfaithful = append(unfaithful, opinions[i])
		} else {
			faithful = append(faithful, opinions[i])
		}
	}
	if s.Weights, err = regress(faithful, unfaithful); err != nil {
		return s, err
	}
	s.Doubt = max(threshold(s, faithful, faithfulAlarms), threshold(s, opinions[len(free):], titleAlarms))
	log.Printf("facts: the stack, on %d true and %d false headlines and %d titles: %.3f", len(faithful), len(unfaithful), len(titles), s)
	return s, nil
}

func opinionsOf(ctx context.Context, reader *facts.Reader, claims []claim) ([]facts.Opinion, error) {
	findings, err := ruleFindings(ctx, claims)
	if err != nil {
		return nil, err
	}
	read := make([]facts.Claim, len(claims))
	for i, c := range claims {
		read[i] = facts.Claim{Headline: c.Candidate, Article: c.article, Findings: findings[i]}
	}
	return reader.Read(ctx, read)
}

// regress fits a logistic regression in which the two classes weigh the same.
func regress(faithful, unfaithful []facts.Opinion) (weights facts.Signals, err error) {
	const penalty = 1e-3 // The readers' signals are alike, and their weights would swing without it.
	var classes [2][]facts.Signals
	for label, opinions := range [...][]facts.Opinion{faithful, unfaithful} {
		for _, o := range opinions {
			classes[label] = append(classes[label], o.Signals())
		}
	}
	loss := func(gradient, x []float64) (sum float64) {
		for i, w := range x {
			sum, gradient[i] = sum+penalty*w*w/2, penalty*w
		}
		for label, class := range classes {
			share := 0.5 / float64(len(class))
			for _, signals := range class {
				miss := lexical.Sigmoid(facts.Stack{Weights: facts.Signals(x)}.Odds(signals)) - float64(label)
				sum -= share * math.Log1p(-math.Abs(miss))
				for i, signal := range signals {
					gradient[i] += share * miss * signal
				}
			}
		}
		return sum
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return loss(make([]float64, len(x)), x) },
		Grad: func(gradient, x []float64) { loss(gradient, x) },
	}, weights[:], &optimize.Settings{GradientThreshold: 1e-6}, nil)
	if err != nil {
		return weights, err
	}
	return facts.Signals(result.X), nil
}

// threshold returns the lowest log-odds at which no more than a share of some true headlines is flagged, by
// the rules or the readers. The readers keep a small part of the share even where the rules use all of it up.
func threshold(s facts.Stack, opinions []facts.Opinion, share float64) float64 {
	const readersPart = 0.15
	var odds []float64
	for _, o := range opinions {
		if report := (check.Report{Findings: o.Findings}); !report.Has(check.Fact) && !report.Has(check.Doubt) {
			odds = append(odds, s.Odds(o.Signals()))
		}
	}
	slices.Sort(odds)
	allowed, byRules := share*float64(len(opinions)), len(opinions)-len(odds)
	log.Printf("facts: the rules flag %d of %d true headlines, where %.0f may be", byRules, len(opinions), allowed)
	first := len(odds) - max(int(allowed)-byRules, int(readersPart*allowed), 1)
	return (odds[first-1] + odds[first]) / 2
}
