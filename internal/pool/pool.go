// Package pool keeps the CPU work of many callers within one budget of threads.
package pool

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// A Pool is a budget of threads. It owns no goroutines, so an idle one costs nothing.
type Pool struct {
	size    int
	threads *semaphore.Weighted // first come, first served
	waiting atomic.Int32
}

// New returns a pool of the given size, or of GOMAXPROCS if that is less or the size is not positive.
// More threads than that would only poll for each other.
func New(threads int) *Pool {
	if most := runtime.GOMAXPROCS(0); threads <= 0 || threads > most {
		threads = most
	}
	return &Pool{size: threads, threads: semaphore.NewWeighted(int64(threads))}
}

// Size returns the number of threads.
func (p *Pool) Size() int { return p.size }

// For calls work(0) to work(n-1) in parallel, and stops early if ctx ends.
// Other callers get their turn between the calls. work must not use the pool.
func (p *Pool) For(ctx context.Context, n int, work func(i int)) error {
	var next atomic.Int64
	drain := func() {
		for next.Load() < int64(n) && p.acquire(ctx) == nil {
			if i := int(next.Add(1)) - 1; i < n {
				work(i)
			}
			p.release()
		}
	}
	var others sync.WaitGroup
	for range min(n, p.size) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
	return ctx.Err()
}

func (p *Pool) acquire(ctx context.Context) error {
	if ctx.Err() == nil && p.threads.TryAcquire(1) {
		return nil
	}
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	return p.threads.Acquire(ctx, 1)
}

func (p *Pool) release() { p.threads.Release(1) }

// wait is acquire for a caller that cannot be cancelled, and so cannot fail.
func (p *Pool) wait() { _ = p.acquire(context.Background()) }
