package pool

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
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
	taken, undone atomic.Int32
	finished      sync.WaitGroup
}

// Steps are microseconds apart, less than it takes to wake a thread. So a team
// polls, for this many turns (some hundred microseconds), before it sleeps.
const (
	patience   = 1 << 18
	yieldEvery = 1 << 14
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

// For calls work(0) to work(n-1) on the team's threads.
func (t *Team) For(n int, work func(i int)) {
	t.Gather(n)
	s := &step{work: work, tasks: int32(n)}
	s.undone.Store(s.tasks)
	s.finished.Add(n)
	t.step.Store(s)
	for t.runOne(s) {
	}
	for turn := 0; turn < patience && s.undone.Load() > 0; turn++ {
		pause(turn)
	}
	s.finished.Wait()
}

func (t *Team) runOne(s *step) bool {
	if s.taken.Load() >= s.tasks {
		return false
	}
	i := s.taken.Add(1) - 1
	if i >= s.tasks {
		return false
	}
	if t.ctx.Err() == nil {
		s.work(int(i))
	}
	s.finished.Done()
	s.undone.Add(-1)
	return true
}

func (t *Team) help() {
	for turn := 0; turn < patience && t.pool.waiting.Load() == 0; turn++ {
		s := t.step.Load()
		if s == nil {
			break
		}
		if t.runOne(s) {
			turn = 0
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
