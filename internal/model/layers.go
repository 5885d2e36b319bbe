package model

import (
	"math"

	"gattina/internal/vector"
	"gattina/internal/weights"
)

// A layer is a step after pooling. It may overwrite its input.
type layer func(x []float32) []float32

// mean averages the rows of states, each width long.
func mean(states []float32, width int) []float32 {
	sum := make([]float32, width)
	share := float32(width) / float32(len(states))
	for ; len(states) > 0; states = states[width:] {
		for i, v := range states[:len(sum)] {
			sum[i] += v
		}
	}
	for i := range sum {
		sum[i] *= share
	}
	return sum
}

// loadLinear reads a torch.nn.Linear.
func loadLinear(w *weights.File, name string, in, out int, biased bool) (layer, error) {
	matrix, err := w.Read(name+".weight", out, in)
	if err != nil {
		return nil, err
	}
	bias := make([]float32, out)
	if biased {
		if bias, err = w.Read(name+".bias", out); err != nil {
			return nil, err
		}
	}
	return func(x []float32) []float32 {
		y := make([]float32, out)
		for i := range y {
			y[i] = float32(vector.Dot(matrix[i*in:][:in], x)) + bias[i]
		}
		return y
	}, nil
}

func tanh(x []float32) []float32 {
	for i, v := range x {
		x[i] = float32(math.Tanh(float64(v)))
	}
	return x
}

func normalize(x []float32) []float32 {
	length := max(math.Sqrt(vector.Dot(x, x)), 1e-12) // PyTorch's floor
	for i, v := range x {
		x[i] = float32(float64(v) / length)
	}
	return x
}
