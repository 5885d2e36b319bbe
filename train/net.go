package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nlpodyssey/spago/ag"
	"github.com/nlpodyssey/spago/mat"
	"github.com/nlpodyssey/spago/nn"
	"github.com/nlpodyssey/spago/optimizers/adam"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gattina/internal/head"
)

// A contest asks that one headline's features get a higher logit than another's.
type contest struct {
	winner, loser []float32
	weight        float64
}

// boundary stands in a contest for a logit of 0, which is a score of 0.5.
var boundary []float32

// network is a head.Net in training. Its inputs are standardised and end in a
// constant 1 for the biases, so a column of zeros is the boundary.
type network struct {
	mean, spread    []float64
	linear, in, out *nn.Param
}

// fitNet minimises the soft triplet loss, log(1 + exp(loser − winner)), with Adam.
func fitNet(ctx context.Context, stage string, contests []contest, hidden int, penalty float64, opts Options) (head.Net, error) {
	const batch, rate = 256, 0.02
	steps := min(1200, len(contests))
	random := opts.random()
	n := newNetwork(contests, hidden, random)
	cumulative := each(contests, func(c contest) float64 { return c.weight })
	floats.CumSum(cumulative, cumulative)
	average := matrix(batch, 1, slices.Repeat([]float64{1.0 / batch}, batch))
	optimiser := adam.New(adam.NewDefaultConfig())
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return head.Net{}, err
		}
		winners, losers := make([][]float32, batch), make([][]float32, batch)
		for i := range batch {
			drawn, _ := slices.BinarySearch(cumulative, random.Float64()*cumulative[len(contests)-1])
			winners[i], losers[i] = contests[drawn].winner, contests[drawn].loser
		}
		losses := ag.SoftPlus(ag.Sub(n.logits(losers), n.logits(winners)), mat.Scalar(1.0), mat.Scalar(20.0))
		if err := ag.Backward(ag.Mul(losses, average)); err != nil {
			return head.Net{}, err
		}
		optimiser.StepSize = rate * (1 - float64(step)/float64(steps))
		optimiser.IncExample()
		for _, p := range []*nn.Param{n.linear, n.in, n.out} {
			p.AccGrad(p.ProdScalar(penalty))
			if err := optimiser.OptimizeParams(p); err != nil {
				return head.Net{}, err
			}
		}
		opts.report(stage, step+1, steps)
	}
	return n.export(), nil
}

func newNetwork(contests []contest, hidden int, random *rand.Rand) *network {
	inputs := max(len(contests[0].winner), len(contests[0].loser))
	n := &network{}
	for i := range inputs {
		var values []float64
		for _, c := range contests {
			if c.loser != nil {
				values = append(values, float64(c.loser[i]))
			}
		}
		mean, spread := stat.MeanStdDev(values, nil)
		// The floor keeps a feature that hardly varied in training from ruling when it does.
		n.mean, n.spread = append(n.mean, mean), append(n.spread, max(spread, 0.1))
	}
	param := func(rows, columns int) *nn.Param {
		values := make([]float64, rows*columns)
		for i := range values {
			values[i] = random.NormFloat64() / math.Sqrt(float64(4*columns))
		}
		return nn.NewParam(matrix(rows, columns, values))
	}
	n.linear, n.in, n.out = param(1, inputs+1), param(hidden, inputs+1), param(1, hidden)
	return n
}

func matrix(rows, columns int, values []float64) mat.Matrix {
	return mat.NewDense[float64](mat.WithShape(rows, columns), mat.WithBacking(values))
}

func (n *network) logits(batch [][]float32) mat.Tensor {
	inputs := len(n.mean)
	values := make([]float64, (inputs+1)*len(batch))
	for column, features := range batch {
		for i, x := range features {
			values[i*len(batch)+column] = (float64(x) - n.mean[i]) / n.spread[i]
		}
		if features != nil {
			values[inputs*len(batch)+column] = 1
		}
	}
	x := matrix(inputs+1, len(batch), values)
	return ag.Add(ag.Mul(n.linear, x), ag.Mul(n.out, ag.Tanh(ag.Mul(n.in, x))))
}

// export folds the standardisation into the weights.
func (n *network) export() (net head.Net) {
	unscale := func(row []float64) (weights []float32, bias float32) {
		sum := row[len(n.mean)]
		for i, mean := range n.mean {
			weights = append(weights, float32(row[i]/n.spread[i]))
			sum -= row[i] * mean / n.spread[i]
		}
		return weights, float32(sum)
	}
	net.Linear, net.Bias = unscale(n.linear.Data().F64())
	for row := range slices.Chunk(n.in.Data().F64(), len(n.mean)+1) {
		in, bias := unscale(row)
		net.Hidden = append(net.Hidden, head.Unit{In: in, Bias: bias, Out: n.out.Data().F32()[len(net.Hidden)]})
	}
	return net
}
