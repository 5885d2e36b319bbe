package tune

import (
	"context"
	"math"

	"gattina/internal/pool"
)

// PyTorch's defaults for AdamW (Loshchilov and Hutter, 2019), and the clipping that BERT was trained with.
const (
	beta1, beta2 = 0.9, 0.999
	epsilon      = 1e-8
	weightDecay  = 0.01
	maxGradient  = 1.0
)

// The rate rises for the first steps, while the moments are still guesses, holds, and falls to zero at the end.
// Since it holds, a run can be made longer until it starts to fall.
const (
	warmUpSteps  = 100
	warmUpShare  = 0.1 // of a shorter run
	fallingShare = 0.35
)

// schedule returns the share of the highest rate that a step, counted from 0, takes.
func schedule(step, steps int) float64 {
	rising := float64(step+1) / min(warmUpSteps, warmUpShare*float64(steps))
	falling := float64(steps-step) / (fallingShare * float64(steps))
	return min(rising, 1, falling)
}

// update takes a step of AdamW on scale times the gradient.
func (s *state) update(threads *pool.Pool, gradient *Weights, scale, rate float64) {
	s.Step++
	stride := float32(rate / (1 - math.Pow(beta1, float64(s.Step))))
	unbias := float32(1 / math.Sqrt(1-math.Pow(beta2, float64(s.Step))))
	keep := float32(1 - rate*weightDecay)

	tensors, grads := s.weights.tensors(), gradient.tensors()
	_ = threads.For(context.Background(), len(tensors), func(t int) { // it fails only if cancelled
		values := tensors[t].Data
		grad, means, squares := grads[t].Data[:len(values)], s.means[t][:len(values)], s.squares[t][:len(values)]
		for i := range values {
			g := grad[i] * float32(scale)
			means[i] = beta1*means[i] + (1-beta1)*g
			squares[i] = beta2*squares[i] + (1-beta2)*g*g
			values[i] = keep*values[i] - stride*means[i]/(float32(math.Sqrt(float64(squares[i])))*unbias+epsilon)
		}
	})
}
