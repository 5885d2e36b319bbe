package tune

import "gattina/internal/kernel"

// Mean returns the mean of some tokens' states.
func Mean(states kernel.Matrix) []float32 {
	mean := make([]float32, states.Cols)
	for r := range states.Rows {
		AddScaled(mean, 1/float32(states.Rows), states.Row(r))
	}
	return mean
}

// MeanBack adds to the gradients of some tokens' states that of their mean, scale·grad.
func MeanBack(grads kernel.Matrix, scale float32, grad []float32) {
	for r := range grads.Rows {
		AddScaled(grads.Row(r), scale/float32(grads.Rows), grad)
	}
}

// AddScaled adds scale·x to sum.
func AddScaled(sum []float32, scale float32, x []float32) {
	for i, v := range x {
		sum[i] += scale * v
	}
}
