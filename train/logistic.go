package train

import (
	"cmp"
	"context"
	"math"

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
		sum += params[m.cells+i] * embeddingScale * float64(x)
	}
	return sum + params[len(params)-1]
}

// loss returns the penalised cross-entropy, and fills in its gradient.
func (m logistic) loss(gradient, params []float64, examples []example) float64 {
	bias := len(params) - 1
	floats.ScaleTo(gradient, m.penalty, params)
	gradient[bias] = 0
	loss := floats.Dot(gradient, params) / 2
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
			gradient[m.cells+i] += slope * embeddingScale * float64(x)
		}
		gradient[bias] += slope
	}
	return loss
}

// fit runs L-BFGS for as long as goOn, which sees the parameters after each step, asks for more.
func (m logistic) fit(ctx context.Context, examples []example, goOn func(step int, params []float64) bool) ([]float64, error) {
	gradient := make([]float64, m.size())
	problem := optimize.Problem{
		// gonum asks for the gradient at a point just after the value there.
		Func:   func(params []float64) float64 { return m.loss(gradient, params, examples) },
		Grad:   func(dst, _ []float64) { copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{Converger: &stopper{goOn: goOn}, GradientThreshold: 1e-7}
	result, err := optimize.Minimize(problem, make([]float64, len(gradient)), settings, &optimize.LBFGS{Store: 6, Linesearcher: &optimize.MoreThuente{}})
	// A line search gives up at the limit of precision, which small data reaches: the best point so far stands.
	if result == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return result.X, nil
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
	meaning := floats.ScaleTo(make([]float64, m.dimensions), embeddingScale, params[m.cells:][:m.dimensions])
	return head.Expert{Style: m.table(params), Meaning: head.Narrow(meaning)}
}
