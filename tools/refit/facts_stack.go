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
	s.Doubt = anyFlag.threshold(s, faithful, opinions[len(free):])
	s.Fact = max(s.Doubt, factFlag.threshold(s, faithful, opinions[len(free):]))
	log.Printf("facts: the stack, on %d true and %d false headlines and %d titles: %.3f", len(faithful), len(unfaithful), len(titles), s)
	var tally tally
	for i, class := range [...][]facts.Opinion{unfaithful, faithful, opinions[len(free):]} {
		for _, o := range class {
			v, name := s.Judge(o, check.English), [...]string{"errors", "faithful headlines", "published titles"}[i]
			tally.count(name+" flagged", anyFlag.byRules(o) || len(v.Findings) > 0)
			tally.count(name+" with a fact", factFlag.byRules(o) || len(v.Confirmed) > 0)
		}
	}
	tally.print()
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

// An alarm is a group of finding, as a threshold sees it.
type alarm struct {
	// byRules says whether a headline has it whatever the readers say, and byReaders whether they can give it.
	byRules, byReaders func(facts.Opinion) bool
	// The shares of faithful headlines and of published titles that may have it.
	faithful, titles float64
}

func has(o facts.Opinion, group check.Group) bool {
	return check.Report{Findings: o.Findings}.Has(group)
}

// We promise 5% and 10% for any flag, and 1.5% and 4% for a fact. The margins are
// for the error of a threshold that is chosen on some hundreds of headlines.
var (
	anyFlag = alarm{
		byRules:   func(o facts.Opinion) bool { return has(o, check.Fact) || has(o, check.Doubt) },
		byReaders: func(facts.Opinion) bool { return true },
		faithful:  0.04, titles: 0.07,
	}
	factFlag = alarm{
		byRules:   func(o facts.Opinion) bool { return has(o, check.Fact) },
		byReaders: func(o facts.Opinion) bool { return len(o.Contradictions()) > 0 },
		faithful:  0.01, titles: 0.03,
	}
)

// threshold returns the lowest log-odds, from even odds up, at which the alarm keeps within its shares.
// The readers keep a small part of a share even where the rules use all of it up.
func (a alarm) threshold(s facts.Stack, faithful, titles []facts.Opinion) (lowest float64) {
	const readersPart = 0.15
	for i, opinions := range [...][]facts.Opinion{faithful, titles} {
		var odds []float64
		allowed := [...]float64{a.faithful, a.titles}[i] * float64(len(opinions))
		left := int(allowed)
		for _, o := range opinions {
			if a.byRules(o) {
				left--
			} else if a.byReaders(o) {
				odds = append(odds, s.Odds(o.Signals()))
			}
		}
		slices.Sort(odds)
		if first := len(odds) - max(left, int(readersPart*allowed), 1); first > 0 {
			lowest = max(lowest, (odds[first-1]+odds[first])/2)
		}
	}
	return lowest
}
