package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gattina/internal/head"
	"gattina/internal/lexical"
)

// A view is what the nets see of a headline and an article: the inputs of the
// pair, and those of each word. Its logit is the sum of the nets' outputs.
type view struct {
	pair  []float32
	terms [][]float32
}

// A contest asks that one view get a higher logit than another.
type contest struct {
	winner, loser *view
	weight        float64
}

// boundary stands in a contest for a logit of 0, which is a score of 0.5.
var boundary *view

// A layout gives a net its inputs and its number of hidden units.
type layout struct {
	inputs []string
	units  int
}

// fitNets minimises the soft triplet loss, log(1 + exp(loser − winner)), with Adam.
func fitNets(ctx context.Context, stage string, contests []contest, ofPair, ofTerms layout, opts Options) (pair, terms head.Net, err error) {
	const batch, rate, mostSteps = 128, 0.02, 2500
	random, steps := opts.random(), min(mostSteps, len(contests))
	cumulative := each(contests, func(c contest) float64 { return c.weight })
	floats.CumSum(cumulative, cumulative)
	draw := func() contest {
		drawn, _ := slices.BinarySearch(cumulative, random.Float64()*cumulative[len(contests)-1])
		return contests[drawn]
	}
	var sample struct{ pairs, terms [][]float32 }
	for range 2000 {
		c := draw()
		for _, v := range []*view{c.winner, c.loser} {
			if v != boundary {
				sample.pairs, sample.terms = append(sample.pairs, v.pair), append(sample.terms, v.terms...)
			}
		}
	}
	pairNet, termNet := newNetwork(ofPair, sample.pairs, random), newNetwork(ofTerms, sample.terms, random)
	forward := func(v *view, sign float64) (logit float64) {
		if v == boundary {
			return 0
		}
		for _, x := range v.terms {
			logit += termNet.forward(x, sign)
		}
		return logit + pairNet.forward(v.pair, sign)
	}
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return pair, terms, err
		}
		for range batch {
			c := draw()
			slope := -lexical.Sigmoid(-forward(c.winner, 1)-forward(c.loser, -1)) / batch
			pairNet.backward(slope)
			termNet.backward(slope)
		}
		size := rate * (1 - float64(step)/float64(steps))
		pairNet.update(step+1, size)
		termNet.update(step+1, size)
		opts.report(stage, step+1, steps)
	}
	return pairNet.export(), termNet.export(), nil
}

// A network is a head.Net in training. Its inputs are standardised, and end in a constant 1 for the biases.
type network struct {
	layout
	mean, spread []float64
	// The rows of the hidden units, the row of the linear model, and the units' output weights.
	weights, gradient []float64
	momentum, squares []float64 // Adam's
	// tape holds, for each forward pass since the last backward one, the sign, the inputs and the units' outputs.
	tape []float64
}

func newNetwork(l layout, sample [][]float32, random *rand.Rand) *network {
	n := &network{layout: l}
	for i := range l.inputs {
		mean, spread := 0.0, 1.0
		if len(sample) > 1 {
			mean, spread = stat.MeanStdDev(each(sample, func(x []float32) float64 { return float64(x[i]) }), nil)
		}
		// The floor keeps an input that hardly varied in training from ruling when it does.
		n.mean, n.spread = append(n.mean, mean), append(n.spread, max(spread, 0.1))
	}
	size := (l.units+1)*n.width() + l.units
	n.gradient, n.momentum, n.squares = make([]float64, size), make([]float64, size), make([]float64, size)
	for range size {
		n.weights = append(n.weights, random.NormFloat64()/math.Sqrt(float64(4*n.width())))
	}
	return n
}

func (n *network) width() int                        { return len(n.inputs) + 1 }
func (n *network) row(of []float64, i int) []float64 { return of[i*n.width():][:n.width()] }
func (n *network) out(of []float64) []float64        { return of[len(of)-n.units:] }

// forward returns sign times the net's output.
func (n *network) forward(inputs []float32, sign float64) float64 {
	n.tape = append(n.tape, sign)
	for i, x := range inputs {
		n.tape = append(n.tape, (float64(x)-n.mean[i])/n.spread[i])
	}
	n.tape = append(n.tape, 1)
	x := n.tape[len(n.tape)-n.width():]
	sum := floats.Dot(n.row(n.weights, n.units), x)
	for u, out := range n.out(n.weights) {
		active := math.Tanh(floats.Dot(n.row(n.weights, u), x))
		n.tape, sum = append(n.tape, active), sum+out*active
	}
	return sign * sum
}

// backward adds the gradient of the passes on the tape, given the slope of the loss against their sum.
func (n *network) backward(slope float64) {
	for pass := range slices.Chunk(n.tape, 1+n.width()+n.units) {
		signed, x := slope*pass[0], pass[1:][:n.width()]
		floats.AddScaled(n.row(n.gradient, n.units), signed, x)
		for u, active := range pass[1+n.width():] {
			n.out(n.gradient)[u] += signed * active
			floats.AddScaled(n.row(n.gradient, u), signed*n.out(n.weights)[u]*(1-active*active), x)
		}
	}
	n.tape = n.tape[:0]
}

func (n *network) update(step int, size float64) {
	const beta1, beta2, penalty = 0.9, 0.999, 4e-4
	size *= math.Sqrt(1-math.Pow(beta2, float64(step))) / (1 - math.Pow(beta1, float64(step)))
	for i, g := range n.gradient {
		g += penalty * n.weights[i]
		n.momentum[i] += (1 - beta1) * (g - n.momentum[i])
		n.squares[i] += (1 - beta2) * (g*g - n.squares[i])
		n.weights[i] -= size * n.momentum[i] / (math.Sqrt(n.squares[i]) + 1e-8)
	}
	clear(n.gradient)
}

// export folds the standardisation into the weights.
func (n *network) export() head.Net {
	unscale := func(row []float64) (weights []float32, bias float32) {
		sum := row[len(n.mean)]
		for i, mean := range n.mean {
			weights = append(weights, float32(row[i]/n.spread[i]))
			sum -= row[i] * mean / n.spread[i]
		}
		return weights, float32(sum)
	}
	net := head.Net{Inputs: n.inputs}
	net.Linear, net.Bias = unscale(n.row(n.weights, n.units))
	for u, out := range n.out(n.weights) {
		in, bias := unscale(n.row(n.weights, u))
		net.Hidden = append(net.Hidden, head.Unit{In: in, Bias: bias, Out: float32(out)})
	}
	return net
}
