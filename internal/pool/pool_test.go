package pool

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCallersAndTeamsStayWithinTheBudget(t *testing.T) {
	const threads, callers, tasks, steps = 3, 8, 50, 10
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads + 1))
	p := New(threads)
	var running, done atomic.Int32
	task := func(int) {
		assert.LessOrEqual(t, int(running.Add(1)), threads)
		runtime.Gosched()
		running.Add(-1)
		done.Add(1)
	}
	var all sync.WaitGroup
	for range callers {
		all.Go(func() { assert.NoError(t, p.For(t.Context(), tasks, task)) })
		all.Go(func() {
			p.Lead(func(team *Team) {
				for range steps {
					team.For(tasks, task)
				}
			})
		})
	}
	all.Wait()
	require.EqualValues(t, callers*tasks*(1+steps), done.Load())
	require.NoError(t, p.threads.Acquire(t.Context(), threads), "every thread comes back")
}

func TestCancellingSkipsTheRest(t *testing.T) {
	p := New(1)
	done := 0
	cancelThird := func() (context.Context, func(int)) {
		ctx, cancel := context.WithCancel(t.Context())
		return ctx, func(i int) {
			if done++; i == 2 {
				cancel()
			}
		}
	}
	ctx, task := cancelThird()
	require.ErrorIs(t, p.For(ctx, 100, task), context.Canceled)
	p.Lead(func(team *Team) {
		ctx, task := cancelThird()
		team.StopWith(ctx)
		team.For(100, task)
	})
	require.Equal(t, 6, done)
}

func TestAPoolIsNoLargerThanTheMachine(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for threads, want := range map[int]int{0: 3, 2: 2, 64: 3} {
		assert.Equal(t, want, New(threads).Size())
	}
}
