// Package logistic fits logistic regressions on the hashed features of package lexical.
// It stands apart so that a program that only scores compiles no optimiser.
package logistic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"gattina/internal/lexical"
)

// An Example is a text with its class.
type Example struct {
	Features  []uint32
	Embedding []float32
	Positive  bool
	Weight    float64 // the weights of all examples should sum to 1
	Kind      int     // of a negative example, for [FitExperts]
}

// A Model is a regression whose parameters are a table of cells, a weight for each number of the embedding, and a bias.
type Model struct {
	Cells      int     // a power of two
	Dimensions int     // of the embedding, if any
	Penalty    float64 // L2
	Contrasted bool    // the penalty is lighter on a cell that one class uses far more than the other
}

// embeddingScale holds the embedding's weights back. It tells mostly of the
// topic, which does not carry over to new data, and it has rounding noise.
const embeddingScale = 0.3

// Size is the number of parameters.
func (m Model) Size() int { return m.Cells + m.Dimensions + 1 }

// Logit returns the log-odds that e is positive.
func (m Model) Logit(params []float64, e Example) (sum float64) {
	for _, f := range e.Features {
		sum += params[int(f)&(m.Cells-1)]
	}
	sum *= lexical.FeatureValue(len(e.Features))
	for i, x := range e.Embedding {
		sum += params[m.Cells+i] * float64(x)
	}
	return sum + params[len(params)-1]
}

// scales returns how freely each parameter may move. Contrasted cells follow
// their log-count ratio, as in Wang and Manning's NBSVM (2012).
func (m Model) scales(examples []Example) []float64 {
	scales := slices.Concat(slices.Repeat([]float64{1}, m.Cells), slices.Repeat([]float64{embeddingScale}, m.Dimensions), []float64{1})
	if !m.Contrasted {
		return scales
	}
	const smoothing = 1e-4
	positive, negative := make([]float64, m.Cells), make([]float64, m.Cells)
	for _, e := range examples {
		counts := negative
		if e.Positive {
			counts = positive
		}
		for _, f := range e.Features {
			counts[int(f)&(m.Cells-1)] += e.Weight
		}
	}
	total, squares := smoothing, smoothing
	for i := range m.Cells {
		scales[i] += math.Abs(math.Log((positive[i] + smoothing) / (negative[i] + smoothing)))
		total += positive[i] + negative[i]
		squares += (positive[i] + negative[i]) * scales[i] * scales[i]
	}
	floats.Scale(math.Sqrt(total/squares), scales[:m.Cells]) // an average text keeps its length
	return scales
}

// loss returns the cross-entropy, and fills in its gradient.
func (m Model) loss(gradient, params []float64, examples []Example) (loss float64) {
	bias := len(params) - 1
	clear(gradient)
	for _, e := range examples {
		sign := 1.0
		if !e.Positive {
			sign = -1
		}
		right := lexical.Sigmoid(sign * m.Logit(params, e))
		loss -= e.Weight * math.Log(max(right, 1e-300))
		slope := e.Weight * sign * (right - 1)
		perFeature := slope * lexical.FeatureValue(len(e.Features))
		for _, f := range e.Features {
			gradient[int(f)&(m.Cells-1)] += perFeature
		}
		for i, x := range e.Embedding {
			gradient[m.Cells+i] += slope * float64(x)
		}
		gradient[bias] += slope
	}
	return loss
}

// Fit runs L-BFGS for as long as goOn, which sees the parameters after each step, asks for more.
func (m Model) Fit(ctx context.Context, examples []Example, goOn func(step int, params []float64) bool) ([]float64, error) {
	// The optimiser moves x, on which the penalty falls. The parameters are x times the scales.
	scales, params, gradient := m.scales(examples), make([]float64, m.Size()), make([]float64, m.Size())
	scaled := func(x []float64) []float64 { return floats.MulTo(params, x, scales) }
	problem := optimize.Problem{
		// gonum asks for the gradient at a point just after the value there.
		Func: func(x []float64) float64 {
			loss, weights := m.loss(gradient, scaled(x), examples), x[:len(x)-1]
			floats.Mul(gradient, scales)
			floats.AddScaled(gradient[:len(weights)], m.Penalty, weights)
			return loss + m.Penalty*floats.Dot(weights, weights)/2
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

// Table rounds the cells and the bias of params into a table.
func (m Model) Table(params []float64) lexical.Table {
	return lexical.NewTable(lexical.Narrow(params[:m.Cells]), float32(params[len(params)-1]))
}

// EmbeddingWeights returns the part of params that weighs the embedding.
func (m Model) EmbeddingWeights(params []float64) []float32 {
	return lexical.Narrow(params[m.Cells:][:m.Dimensions])
}
