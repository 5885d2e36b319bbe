package main

import (
	"context"
	"fmt"
	"slices"

	"gattina"
	"gattina/internal/stats"
)

// A tally gathers yes-or-no outcomes and plain values under names, and prints them in the order first met.
type tally struct {
	names  []string
	values map[string][]float64
}

func (t *tally) add(name string, value float64) {
	if t.values == nil {
		t.values = map[string][]float64{}
	}
	if t.values[name] == nil {
		t.names = append(t.names, name)
	}
	t.values[name] = append(t.values[name], value)
}

func (t *tally) count(name string, yes bool) {
	if yes {
		t.add(name, 1)
	} else {
		t.add(name, 0)
	}
}

func (t *tally) print() {
	for _, name := range t.names {
		values := t.values[name]
		e := stats.Mean(values)
		if !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 }) {
			e = stats.Proportion(int(e.Mean*float64(e.N)+0.5), e.N)
		}
		printEstimate(name, e)
	}
}

func printEstimate(name string, e stats.Estimate) {
	fmt.Printf("  %-58s %6.3f (%.3f to %.3f), n = %d\n", name, e.Mean, e.Low, e.High, e.N)
}

// A scorer lets package train measure a bare head: it gives one score as both HA and NS.
type scorer func(gattina.Item) (float64, error)

func (s scorer) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, err error) {
	for _, item := range items {
		score, err := s(item)
		if err != nil {
			return nil, err
		}
		results = append(results, gattina.Result{Scores: map[gattina.Metric]float64{gattina.HA: score, gattina.NS: score}})
	}
	return results, nil
}
