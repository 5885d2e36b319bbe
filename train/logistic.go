package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"gattina/internal/head"
)

// An example is a text for logistic regression.
type example struct {
	features  []uint32
	embedding []float32
	positive  bool
	weight    float64
}

// A logistic model's parameters are a table of cells, a weight for each number of the embedding, and a bias.
type logistic struct {
	cells, dimensions int
	penalty           float64 // L2, against a loss whose weights sum to 1
	contrasted        bool    // the penalty is lighter on a cell that one class uses far more than the other
}

// embeddingScale holds the embedding's weights back. It tells mostly of the
// topic, which does not carry over to new data, and it has rounding noise.
const embeddingScale = 0.3

func (m logistic) size() int { return m.cells + m.dimensions + 1 }

func (m logistic) logit(params []float64, e example) (sum float64) {
	for _, f := range e.features {
		sum += params[int(f)&(m.cells-1)]
	}
	sum *= head.FeatureValue(len(e.features))
	for i, x := range e.embedding {
		sum += params[m.cells+i] * float64(x)
	}
	return sum + params[len(params)-1]
}

// scales returns how freely each parameter may move. Contrasted cells follow
// their log-count ratio, as in Wang and Manning's NBSVM (2012).
func (m logistic) scales(examples []example) []float64 {
	scales := slices.Concat(slices.Repeat([]float64{1}, m.cells), slices.Repeat([]float64{embeddingScale}, m.dimensions), []float64{1})
	if !m.contrasted {
		return scales
	}
	const smoothing = 1e-4
	positive, negative := make([]float64, m.cells), make([]float64, m.cells)
	for _, e := range examples {
		counts := negative
		if e.positive {
			counts = positive
		}
		for _, f := range e.features {
			counts[int(f)&(m.cells-1)] += e.weight
		}
	}
	total, squares := smoothing, smoothing
	for i := range m.cells {
		scales[i] += math.Abs(math.Log((positive[i] + smoothing) / (negative[i] + smoothing)))
		total += positive[i] + negative[i]
		squares += (positive[i] + negative[i]) * scales[i] * scales[i]
	}
	floats.Scale(math.Sqrt(total/squares), scales[:m.cells]) // an average text keeps its length
	return scales
}

// loss returns the cross-entropy, and fills in its gradient.
func (m logistic) loss(gradient, params []float64, examples []example) (loss float64) {
	bias := len(params) - 1
	clear(gradient)
	for _, e := range examples {
		sign := 1.0
		if !e.positive {
			sign = -1
		}
		right := head.Sigmoid(sign * m.logit(params, e))
		loss -= e.weight * math.Log(max(right, 1e-300))
		slope := e.weight * sign * (right - 1)
		perFeature := slope * head.FeatureValue(len(e.features))
		for _, f := range e.features {
			gradient[int(f)&(m.cells-1)] += perFeature
		}
		for i, x := range e.embedding {
			gradient[m.cells+i] += slope * float64(x)
		}
		gradient[bias] += slope
	}
	return loss
}

// fit runs L-BFGS for as long as goOn, which sees the parameters after each step, asks for more.
func (m logistic) fit(ctx context.Context, examples []example, goOn func(step int, params []float64) bool) ([]float64, error) {
	// The optimiser moves x, on which the penalty falls. The parameters are x times the scales.
	scales, params, gradient := m.scales(examples), make([]float64, m.size()), make([]float64, m.size())
	scaled := func(x []float64) []float64 { return floats.MulTo(params, x, scales) }
	problem := optimize.Problem{
		// gonum asks for the gradient at a point just after the value there.
		Func: func(x []float64) float64 {
			loss, weights := m.loss(gradient, scaled(x), examples), x[:len(x)-1]
			floats.Mul(gradient, scales)
			floats.AddScaled(gradient[:len(weights)], m.penalty, weights)
			return loss + m.penalty*floats.Dot(weights, weights)/2
		},
		Grad:   func(dst, _ []float64) { copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	stop := &stopper{goOn: func(step int, x []float64) bool { return goOn(step, scaled(x)) }}
	settings := &optimize.Settings{Converger: stop, GradientThreshold: 1e-7}
	result, err := optimize.Minimize(problem, make([]float64, len(gradient)), settings, &optimize.LBFGS{Store: 6, Linesearcher: &optimize.MoreThuente{}})
	// A line search gives up at the limit of precision, which small data reaches: the best point so far stands.
	if result == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return scaled(result.X), nil
}

type stopper struct {
	goOn func(step int, params []float64) bool
	step int
}

func (s *stopper) Init(int) {}

func (s *stopper) Converged(at *optimize.Location) optimize.Status {
	if s.step++; s.goOn(s.step, at.X) {
		return optimize.NotTerminated
	}
	return optimize.IterationLimit
}

func (m logistic) table(params []float64) head.Table {
	return head.NewTable(head.Narrow(params[:m.cells]), float32(params[len(params)-1]))
}

func (m logistic) expert(params []float64) head.Expert {
	return head.Expert{Style: m.table(params), Meaning: head.Narrow(params[m.cells:][:m.dimensions])}
}
