package pool

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// A Team runs a long series of short parallel steps. It has one thread of its
// own, borrows the pool's idle ones, and gives way whenever another caller waits.
type Team struct {
	ctx     context.Context
	pool    *Pool
	helpers atomic.Int32
	step    atomic.Pointer[step] // nil once the work is over
}

type step struct {
	work          func(i int)
	tasks         int32
	taken, helped atomic.Int32
}

// Steps are microseconds apart, less than it takes to wake a thread. So a team
// polls, for this many turns (some hundred microseconds), before it sleeps.
const (
	patience   = 1 << 18
	yieldEvery = 1 << 14
	nap        = 50 * time.Microsecond
)

// Lead waits for a thread, and calls work with a team.
func (p *Pool) Lead(work func(*Team)) {
	t := &Team{ctx: context.Background(), pool: p}
	t.step.Store(&step{})
	p.wait()
	work(t)
	t.step.Store(nil)
	p.release()
}

// StopWith makes the team skip all work once ctx ends.
func (t *Team) StopWith(ctx context.Context) { t.ctx = ctx }

// Gather returns the number of threads for the next step, at most wanted.
func (t *Team) Gather(wanted int) int {
	if t.pool.waiting.Load() > 0 && t.helpers.Load() == 0 {
		t.pool.release()
		t.pool.wait()
	}
	for int(t.helpers.Load())+1 < min(wanted, t.pool.size) && t.pool.threads.TryAcquire(1) {
		t.helpers.Add(1)
		go t.help()
	}
	return min(int(t.helpers.Load())+1, wanted)
}

// For calls work(0) to work(n-1) on the team's threads. n is at least 1.
func (t *Team) For(n int, work func(i int)) {
	if t.Gather(n); n == 1 {
		t.run(work, 0)
		return
	}
	s := &step{work: work, tasks: int32(n)}
	s.taken.Store(1)
	t.step.Store(s)
	t.run(work, 0)
	own := 1 + t.drain(s)
	for turn := 0; own+s.helped.Load() < s.tasks; turn++ {
		if pause(turn); turn > patience {
			time.Sleep(nap)
		}
	}
}

func (t *Team) run(work func(i int), i int32) {
	if t.ctx.Err() == nil {
		work(int(i))
	}
}

// drain runs tasks until all are taken, and counts those that it ran.
func (t *Team) drain(s *step) (ran int32) {
	for i := s.taken.Add(1) - 1; i < s.tasks; i = s.taken.Add(1) - 1 {
		t.run(s.work, i)
		ran++
	}
	return ran
}

func (t *Team) help() {
	var last *step
	for turn := 0; turn < patience && t.pool.waiting.Load() == 0; turn++ {
		s := t.step.Load()
		if s == nil {
			break
		}
		if s != last {
			s.helped.Add(t.drain(s))
			last, turn = s, 0
		}
		pause(turn)
	}
	t.helpers.Add(-1)
	t.pool.release()
}

func pause(turn int) {
	if turn%yieldEvery == yieldEvery-1 {
		runtime.Gosched()
	}
}
