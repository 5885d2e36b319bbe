package bert

import (
	"context"
	"sync"

	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// A Learner computes the gradient of an adapter on a frozen encoder. It keeps the adapter
// apart from the weights, and the weights a second time, transposed.
type Learner struct {
	model   *Model
	adapter *Adapter

	mu    sync.Mutex
	tapes []*tape // idle; a sync.Pool would drop them, and they are large
}

// A Loss gets the last hidden states of each input's wanted tokens, and sets their gradients, which start at zero.
type Loss func(states, grads []kernel.Matrix)

// LoadLearner is [Load] for training opts.Adapter.
func LoadLearner(c Config, w Tensors, opts Options) (*Learner, error) {
	m, err := load(c, w, opts, true)
	if err != nil {
		return nil, err
	}
	l := &Learner{model: m, adapter: opts.Adapter}
	l.Refresh()
	return l, nil
}

// Refresh takes up a change to the adapter's values. No gradient may be under way.
func (l *Learner) Refresh() {
	m := l.model
	_ = m.queue.pool.For(context.Background(), len(m.layers), func(i int) { // it fails only if cancelled
		m.withScratch(func(s *scratch) {
			for which, update := range l.adapter.layers[i].updates {
				m.attach(s, &m.layers[i].linears[which], update.a, update.b)
				m.attach(s, &m.layers[i].transposed[which], update.b, update.a)
			}
		})
	})
}

// attach makes a linear layer add x·narrowᵀ·widen to its output.
func (m *Model) attach(s *scratch, to *linear, narrow, widen kernel.Matrix) {
	to.rank = narrow.Rows
	s.setColumns(m.format, &to.narrow, narrow)
	to.widen.PackColumns(m.kernels.Columns(), widen, widen.Rows)
}

// Gradient sets into, an adapter of the same shape, to the gradient of a loss on a batch.
// It is safe for concurrent use, and its result does not depend on the number of threads.
func (l *Learner) Gradient(batch []Input, loss Loss, into *Adapter) error {
	if err := l.model.check(batch); err != nil {
		return err
	}
	if len(batch) == 0 {
		loss(nil, nil)
		clear(into.Values)
		return nil
	}
	l.model.queue.pool.Lead(func(team *pool.Team) {
		t := l.takeTape()
		t.run(team, batch, loss, into)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.tapes = append(l.tapes, t)
	})
	return nil
}

func (l *Learner) takeTape() *tape {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tapes) == 0 {
		return newTape(l.model)
	}
	t := l.tapes[len(l.tapes)-1]
	l.tapes = l.tapes[:len(l.tapes)-1]
	return t
}
