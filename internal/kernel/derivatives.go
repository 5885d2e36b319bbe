package kernel

import "math"

// Each derivative takes the gradient of a step's output, and turns it in place into that of the step's input, x.

// GELUBack is the derivative of [Set.GELU].
func (s *Set) GELUBack(grad, x Matrix) { s.rows.forLength(x.Cols).geluBack(grad.like(x), x) }

// NormBack is the derivative of the layer norm in [Set.AddNorm], whose sum is x.
func (s *Set) NormBack(grad, x Matrix, gain []float32, epsilon float32) {
	s.rows.forLength(x.Cols).normBack(grad.like(x), x, gain[:x.Cols], epsilon)
}

// SoftmaxBack is the derivative of the softmax of each row of factor·x. It replaces x with
// that softmax, and overwrites one of sums for each row.
func (s *Set) SoftmaxBack(grad, x Matrix, sums []float32, factor float32) {
	k := s.rows.forLength(x.Cols)
	k.exp(x, sums[:x.Rows], factor*math.Log2E)
	k.softmaxBack(grad.like(x), x, sums, factor)
}

func geluBack(grad, x Matrix) {
	for r := range x.Rows {
		for c, v := range x.Row(r) {
			v := float64(v)
			grad.Row(r)[c] *= float32((1+math.Erf(v/math.Sqrt2))/2 + v*math.Exp(-v*v/2)/math.Sqrt(2*math.Pi))
		}
	}
}

// softmaxBack takes what exp left, and divides each row by its sum first.
func softmaxBack(grad, x Matrix, sums []float32, factor float32) {
	for r := range x.Rows {
		g, p := grad.Row(r), x.Row(r)
		var dot float32
		for c := range p {
			p[c] /= sums[r]
			dot += p[c] * g[c]
		}
		for c := range p {
			g[c] = (g[c] - dot) * p[c] * factor
		}
	}
}

func normBack(grad, x Matrix, gain []float32, epsilon float32) {
	n := float32(x.Cols)
	for r := range x.Rows {
		g, row := grad.Row(r), x.Row(r)
		mean, scale := moments(row, epsilon)
		var sum, dot float32
		for c, v := range row {
			g[c] *= gain[c]
			sum, dot = sum+g[c], dot+g[c]*(v-mean)
		}
		for c, v := range row {
			g[c] = (g[c] - sum/n - (v-mean)*dot/n*scale*scale) * scale
		}
	}
}
