package logistic

import (
	"context"
	"math"
	"math/rand/v2"

	"gattina/internal/lexical"
)

// MaxExperts is the most kinds of negative example that [FitExperts] tells apart.
// With the sum of squares, a cell's weights then fill half a cache line.
const MaxExperts = 7

// FitExperts fits a multinomial regression, and returns a table for each kind of
// negative example, with the log-odds of a positive one against that kind.
//
// All kinds learn in the same few passes of AdaGrad, which is many times
// quicker than a [Model] for each.
func FitExperts(ctx context.Context, examples []Example, cells int, random *rand.Rand) ([]lexical.Table, error) {
	const (
		rate, biasRate = 0.5, 0.002
		smoothing      = 0.05 // keeps the first steps of a rare feature short
		leastSteps     = 5000 // a small set gets more passes
		settled        = 1e-7 // a squared gradient under this is not worth a step
	)
	kinds := 1
	for _, e := range examples {
		kinds = max(kinds, e.Kind+1)
	}
	type cell struct {
		weights [MaxExperts]float32
		squares float32
	}
	table, biases := make([]cell, cells), make([]float64, kinds)
	for k := range biases {
		biases[k] = math.Log(float64(kinds))
	}
	passes := max(3, leastSteps/len(examples))
	for pass := range passes {
		for n, i := range random.Perm(len(examples)) {
			if n%1024 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			e := examples[i]
			var z [MaxExperts]float32 // the sums, then the odds against, then the gradient
			for _, f := range e.Features {
				for k, w := range &table[int(f)&(cells-1)].weights {
					z[k] += w
				}
			}
			var squares, shared float32
			value, total := lexical.FeatureValue(len(e.Features)), 1.0
			for k, bias := range biases {
				z[k] = float32(math.Exp(min(30, -float64(z[k])*value-bias)))
				total += float64(z[k])
			}
			for k := range biases {
				slope := -float64(z[k]) / total
				if !e.Positive && e.Kind == k {
					slope++
				}
				slope *= e.Weight * float64(len(examples))
				biases[k] -= biasRate * slope
				z[k] = float32(slope * value)
				squares, shared = squares+z[k]*z[k], shared+z[k]
			}
			// Every kind also takes the step of all together, so that one kind's lesson carries over to an unseen one.
			for k := range biases {
				z[k] += shared
			}
			if squares < settled {
				continue
			}
			size := rate * (1 - float32(pass*len(examples)+n)/float32(passes*len(examples)))
			for _, f := range e.Features {
				c := &table[int(f)&(cells-1)]
				c.squares += squares
				step := size / float32(math.Sqrt(float64(c.squares+smoothing)))
				for k, g := range &z {
					c.weights[k] -= step * g
				}
			}
		}
	}
	tables, column := make([]lexical.Table, kinds), make([]float32, cells)
	for k := range tables {
		for i := range table {
			column[i] = table[i].weights[k]
		}
		tables[k] = lexical.NewTable(column, float32(biases[k]))
	}
	return tables, nil
}
