package tune

import (
	"math"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas/gonum"

	"gattina/internal/bert"
	"gattina/internal/kernel"
)

// batchTokens is about the most tokens that go through the encoder together. Memory grows with it,
// and a smaller batch would read the weights too often.
const batchTokens = 320

// gradients shares out the examples of a step among threads.
type gradients struct {
	learner *bert.Learner
	config  bert.Config
	weights *Weights
	threads int

	mu    sync.Mutex
	spare []*gradient
}

// A gradient is a sum over some examples.
type gradient struct {
	*Weights
	loss   float64
	tokens int
}

// compute adds up the batches' gradients in their order, whichever is ready first.
func (g *gradients) compute(examples []Example) (sum *gradient, err error) {
	batches := split(examples)
	ready, next := make([]*gradient, len(batches)), 0
	var adding sync.Mutex
	var group errgroup.Group
	group.SetLimit(g.threads)
	for i, batch := range batches {
		group.Go(func() error {
			part, err := g.ofBatch(batch)
			if err != nil {
				return err
			}
			adding.Lock()
			defer adding.Unlock()
			for ready[i] = part; next < len(ready) && ready[next] != nil; next++ {
				if next > 0 {
					ready[0].add(ready[next])
					g.recycle(ready[next])
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return ready[0], err
}

// split makes batches of about equal size, and an even number of them, so that threads finish together.
// It does not look at the number of threads, which must not change a sum.
func split(examples []Example) (batches [][]Example) {
	total := 0
	for _, e := range examples {
		total += e.tokens()
	}
	n := 2 * int(math.Ceil(float64(total)/(2*batchTokens)))
	first, done := 0, 0
	for i, e := range examples {
		// An example goes to the batch in which its middle falls.
		if i > first && (done+e.tokens()/2)*n > (len(batches)+1)*total {
			batches, first = append(batches, examples[first:i]), i
		}
		done += e.tokens()
	}
	return append(batches, examples[first:])
}

func (e Example) tokens() (n int) {
	for _, in := range e.Inputs {
		n += len(in.IDs)
	}
	return n
}

func (g *gradients) ofBatch(examples []Example) (*gradient, error) {
	sum, err := g.take()
	if err != nil {
		return nil, err
	}
	var inputs []bert.Input
	for _, e := range examples {
		inputs, sum.tokens = append(inputs, e.Inputs...), sum.tokens+e.tokens()
	}
	return sum, g.learner.Gradient(inputs, func(states, grads []kernel.Matrix) {
		for _, e := range examples {
			n := len(e.Inputs)
			sum.loss += e.Loss(Outputs{states[:n], grads[:n], g.weights.Head, sum.Head})
			states, grads = states[n:], grads[n:]
		}
	}, sum.Adapter)
}

func (g *gradients) take() (*gradient, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.spare) == 0 {
		w, err := zeroWeights(g.config, g.weights.Adapter.AdapterShape, len(g.weights.Head))
		return &gradient{Weights: w}, err
	}
	w := g.spare[len(g.spare)-1].Weights
	g.spare = g.spare[:len(g.spare)-1]
	clear(w.Head)
	return &gradient{Weights: w}, nil
}

func (g *gradients) recycle(used *gradient) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spare = append(g.spare, used)
}

func (g *gradient) add(other *gradient) {
	g.loss, g.tokens = g.loss+other.loss, g.tokens+other.tokens
	gonum.Implementation{}.Saxpy(len(g.Adapter.Values), 1, other.Adapter.Values, 1, g.Adapter.Values, 1)
	gonum.Implementation{}.Saxpy(len(g.Head), 1, other.Head, 1, g.Head, 1)
}

func (g *gradient) length() float64 {
	square := func(x []float32) float64 { return gonum.Implementation{}.Dsdot(len(x), x, 1, x, 1) }
	return math.Sqrt(square(g.Adapter.Values) + square(g.Head))
}
