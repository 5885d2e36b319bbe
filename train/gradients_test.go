package train

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina/internal/kernel"
	"gattina/internal/tune"
)

// assertSlopes compares a gradient with the differences of the loss round each value.
func assertSlopes[T float32 | float64](t *testing.T, values, gradient []T, loss func() float64) {
	t.Helper()
	const step = 1e-2
	for i, want := range slices.Clone(gradient) {
		was := values[i]
		values[i] = was + step
		above := loss()
		values[i] = was - step
		below := loss()
		values[i] = was
		assert.InDelta(t, (above-below)/(2*step), want, 1e-3)
	}
}

func TestTuningLossesGiveTheirGradients(t *testing.T) {
	const rows, width = 2, 4
	random := rand.New(rand.NewPCG(1, 1))
	for _, loss := range []func(tune.Outputs) float64{tripletLoss, classLoss(true, 2), classLoss(false, 1)} {
		values := make([]float32, 3*rows*width+width+1)
		for i := range values {
			values[i] = random.Float32() + 0.2
		}
		run := func(gradient []float32) float64 {
			out := tune.Outputs{Head: values[3*rows*width:], HeadGrad: gradient[3*rows*width:]}
			for i := range 3 {
				out.States = append(out.States, kernel.Dense(values[i*rows*width:][:rows*width], rows, width))
				out.Grads = append(out.Grads, kernel.Dense(gradient[i*rows*width:][:rows*width], rows, width))
			}
			return loss(out)
		}
		gradient := make([]float32, len(values))
		assert.Positive(t, run(gradient))
		assertSlopes(t, values, gradient, func() float64 { return run(make([]float32, len(values))) })
	}
}

func TestNetworkGivesItsGradientAndExportsItself(t *testing.T) {
	x := []float32{3, -1}
	n := newNetwork(layout{[]string{"a", "b"}, 3}, [][]float32{x, {5, 0}, {0, 2}}, rand.New(rand.NewPCG(1, 1)))
	assert.InDelta(t, -n.export().Logit(x), n.forward(x, -1), 1e-6)
	n.backward(1)
	assertSlopes(t, n.weights, n.gradient, func() float64 { return n.forward(x, -1) })
}

func TestTheHalvesOfThePhrasebookShareNoWording(t *testing.T) {
	first, second := newPhrasebook(0), newPhrasebook(1)
	for _, section := range []string{"noun", "clause"} {
		assert.Greater(t, min(len(first[section]), len(second[section])), 20)
		for _, phrase := range first[section] {
			assert.NotContains(t, second[section], phrase)
		}
	}
}
