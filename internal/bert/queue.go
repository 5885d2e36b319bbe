package bert

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"gattina/internal/pool"
)

// ErrClosed is the error of a model that was closed.
var ErrClosed = errors.New("the model is closed")

// A batch closes at batchTokens, so that a batch of headlines makes one block.
const batchTokens = blockRows - 32

// A queue makes batches of its callers' sequences. It takes one from each
// caller in turn, so many small calls run as fast as a large one, and a large one holds nobody up.
type queue struct {
	pool    *pool.Pool
	forward func(team *pool.Team, batch []Input, deliver func(i int, states []float32))

	mu      sync.Mutex
	waiting []*call // calls with sequences that no batch has taken
	open    map[*call]bool
	workers int
	closed  bool
	working sync.WaitGroup
}

type call struct {
	ctx       context.Context
	end       context.CancelCauseFunc // with errDone when all is delivered
	sequences []Input
	use       func(i int, states []float32)

	taken     int // guarded by the queue's mutex
	delivered atomic.Int64
	using     sync.RWMutex // held for reading during use
}

var errDone = errors.New("done")

type sequence struct {
	*call
	index int
}

func (q *queue) submit(ctx context.Context, sequences []Input, use func(int, []float32)) error {
	c := &call{sequences: sequences, use: use}
	c.ctx, c.end = context.WithCancelCause(ctx)
	q.add(c)
	<-c.ctx.Done()
	q.remove(c)
	c.using.Lock() // waits for any use that began before the end
	defer c.using.Unlock()

	switch err := context.Cause(c.ctx); {
	case errors.Is(err, errDone):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return err
	}
}

func (q *queue) add(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		c.end(ErrClosed)
	case len(c.sequences) == 0:
		c.end(errDone)
	default:
		q.open[c] = true
		q.waiting = append(q.waiting, c)
		q.addWorker()
	}
}

func (q *queue) remove(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.open, c)
}

// addWorker starts a worker, unless each thread has one. Workers leave when the queue is empty.
func (q *queue) addWorker() {
	if q.workers < q.pool.Size() {
		q.workers++
		q.working.Go(q.work)
	}
}

func (q *queue) work() {
	q.pool.Lead(func(team *pool.Team) {
		for batch := q.take(); batch != nil; batch = q.take() {
			q.run(team, batch)
		}
	})
}

// take returns the next batch, or nil to dismiss the worker.
func (q *queue) take() (batch []sequence) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for tokens := 0; len(q.waiting) > 0; {
		c := q.waiting[0]
		if tokens >= batchTokens {
			q.addWorker()
			break
		}
		q.waiting[0], q.waiting = nil, q.waiting[1:]
		if c.ctx.Err() != nil {
			continue
		}
		batch = append(batch, sequence{c, c.taken})
		tokens += len(c.sequences[c.taken].IDs)
		if c.taken++; c.taken < len(c.sequences) {
			q.waiting = append(q.waiting, c)
		}
	}
	if batch == nil {
		q.workers--
	}
	return batch
}

// run encodes a batch, and abandons it once none of its callers waits for it.
func (q *queue) run(team *pool.Team, batch []sequence) {
	ctx, abandon := context.WithCancel(context.Background())
	defer abandon()
	var ended atomic.Int64
	inputs := make([]Input, len(batch))
	for i, s := range batch {
		inputs[i] = s.sequences[s.index]
		stop := context.AfterFunc(s.ctx, func() {
			if int(ended.Add(1)) == len(batch) {
				abandon()
			}
		})
		defer stop()
	}
	team.StopWith(ctx)
	q.forward(team, inputs, func(i int, states []float32) {
		s := batch[i]
		s.using.RLock()
		defer s.using.RUnlock()
		if s.ctx.Err() == nil {
			s.use(s.index, states)
			if int(s.delivered.Add(1)) == len(s.sequences) {
				s.end(errDone)
			}
		}
	})
}

func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	for c := range q.open {
		c.end(ErrClosed)
	}
	q.mu.Unlock()
	q.working.Wait()
}
