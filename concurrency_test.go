package gattina_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
)

// distinctItems returns items that share no text, so that no cache helps.
func distinctItems(from, n, sentences int) []gattina.Item {
	items := make([]gattina.Item, n)
	for i := range items {
		items[i] = gattina.Item{
			Headline:  fmt.Sprintf("Il museo della città riapre con %d opere", from+i),
			Reference: fmt.Sprintf("Tornano in mostra %d quadri del museo civico", from+i),
		}
		for s := range sentences {
			items[i].Article += fmt.Sprintf("Nella sala %d del museo, che riapre sabato, ci sono %d opere. ", s, from+i)
		}
	}
	return items
}

func TestAResultIsTheSameInAnyBatch(t *testing.T) {
	items := distinctItems(0, 300, 1)
	for _, opts := range []gattina.Options{tiny(t), {Profile: gattina.Builtin}} {
		opts.Threads = 8
		together := score(t, open(t, opts), items...)
		opts.Threads = 1
		judge := open(t, opts)
		for _, i := range []int{299, 256, 255, 0} {
			assert.Equal(t, together[i], score(t, judge, items[i])[0])
		}
	}
}

func TestCloseAmongCallers(t *testing.T) {
	items := distinctItems(0, 32, 3)
	want := score(t, open(t, tiny(t)), items...)
	judge := open(t, tiny(t))
	var callers sync.WaitGroup
	var scored atomic.Int32
	for i := range items {
		callers.Go(func() {
			for {
				got, err := judge.Score(t.Context(), items[i])
				if err != nil {
					assert.ErrorIs(t, err, gattina.ErrClosed)
					return
				}
				assert.Equal(t, want[i], got[0])
				if scored.Add(1) == 16 {
					assert.NoError(t, judge.Close())
				}
			}
		})
	}
	callers.Wait()
	_, err := judge.Score(t.Context())
	assert.ErrorIs(t, err, gattina.ErrClosed)
}

func TestCallersShareTheThreads(t *testing.T) {
	var running atomic.Int32
	opts := tiny(t)
	opts.Threads, opts.Engine = 2, (&probe{during: func(context.Context) {
		assert.LessOrEqual(t, running.Add(1), int32(2))
		time.Sleep(100 * time.Microsecond)
		running.Add(-1)
	}}).engine()
	judge := open(t, opts)
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() { score(t, judge, distinctItems(4*i, 4, 1)...) })
	}
	callers.Wait()
}

func TestALongCallLetsAShortOnePassAndCanBeCancelled(t *testing.T) {
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	opts := tiny(t, gattina.SBERT)
	opts.Threads, opts.Engine = 1, (&probe{during: func(context.Context) {
		start()
		time.Sleep(10 * time.Millisecond) // so the long call would take minutes
	}}).engine()
	judge := open(t, opts)

	ctx, cancel := context.WithCancel(t.Context())
	long := make(chan error)
	go func() {
		_, err := judge.Score(ctx, distinctItems(0, 10_000, 0)...)
		long <- err
	}()
	<-started
	score(t, judge, museum)
	cancel()
	assert.ErrorIs(t, <-long, context.Canceled)
	score(t, judge, distinctItems(100, 1, 0)...)

	_, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	assert.ErrorIs(t, err, context.Canceled)
}

// TestSoak runs for as long as GATTINA_SOAK says, such as 10m; give go test a -timeout to match.
func TestSoak(t *testing.T) {
	if os.Getenv("GATTINA_SOAK") == "" {
		t.Skip("set GATTINA_SOAK to a duration")
	}
	duration, err := time.ParseDuration(os.Getenv("GATTINA_SOAK"))
	require.NoError(t, err)
	profiles := []gattina.Options{tiny(t), {Profile: gattina.Builtin}}
	if os.Getenv("GATTINA_TEST_MODELS") != "" {
		profiles = append(profiles, gattina.Options{})
	}
	var judges []*gattina.Judge
	for _, opts := range profiles {
		judges = append(judges, open(t, opts))
	}
	idle := runtime.NumGoroutine()

	var heaps []uint64
	for round := range 5 {
		calls, cancelled := soak(t, judges, duration/5)
		for wait := 0; wait < 100 && runtime.NumGoroutine() > idle; wait++ {
			time.Sleep(10 * time.Millisecond)
		}
		assert.LessOrEqual(t, runtime.NumGoroutine(), idle)
		runtime.GC()
		runtime.GC() // a sync.Pool lets go at the second
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		heaps = append(heaps, memory.HeapAlloc>>20)
		t.Logf("round %d: %d calls, %d cancelled, %d goroutines, %d MiB", round+1, calls, cancelled, runtime.NumGoroutine(), heaps[round])
	}
	assert.LessOrEqual(t, heaps[4], slices.Max(heaps[:3])+8, "MiB of heap, once the caches are full")
}

func soak(t *testing.T, judges []*gattina.Judge, duration time.Duration) (calls, cancelled int64) {
	var want [][]gattina.Result
	for _, judge := range judges {
		want = append(want, score(t, judge, museum))
	}
	ballast := strings.Repeat(" ", 256<<10) + "Fine." // fills the caches early, so that later growth is a leak
	end := time.Now().Add(duration)
	var callers sync.WaitGroup
	var all, stopped atomic.Int64
	for range 32 {
		callers.Go(func() {
			for time.Now().Before(end) && !t.Failed() {
				which := rand.N(len(judges))
				ctx, cancel := context.WithTimeout(t.Context(), rand.N(time.Millisecond<<rand.N(16)))
				items := append(distinctItems(rand.N(1_000_000), 1+rand.N(3), rand.N(30)), museum)
				items[0].Article += ballast
				got, err := judges[which].Score(ctx, items...)
				cancel()
				if all.Add(1); errors.Is(err, context.DeadlineExceeded) {
					stopped.Add(1)
				} else if assert.NoError(t, err) {
					assert.Equal(t, want[which], got[len(got)-1:])
				}
			}
		})
	}
	callers.Wait()
	return all.Load(), stopped.Load()
}

// BenchmarkCallers compares a batch with as many goroutines that score one item each.
func BenchmarkCallers(b *testing.B) {
	testenv.RealModels(b)
	const n = 64
	for _, sentences := range []int{0, 20} {
		for _, size := range []int{n, 1} {
			b.Run(fmt.Sprintf("sentences=%d/callers=%d", sentences, n/size), func(b *testing.B) {
				judge, next := open(b, gattina.Options{}), 1000
				for b.Loop() {
					var callers sync.WaitGroup
					for items := range slices.Chunk(distinctItems(next, n, sentences), size) {
						callers.Go(func() { score(b, judge, items...) })
					}
					callers.Wait()
					next += n
				}
				b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "items/s")
			})
		}
	}
}

// BenchmarkCandidates scores new headlines for a new article.
func BenchmarkCandidates(b *testing.B) {
	testenv.RealModels(b)
	for _, c := range []struct{ candidates, calls int }{{1, 1}, {10, 1}, {10, 10}} {
		b.Run(fmt.Sprintf("candidates=%d/calls=%d", c.candidates, c.calls), func(b *testing.B) {
			judge, next := open(b, gattina.Options{}), 1000
			for b.Loop() {
				items := distinctItems(next, c.candidates, 20)
				for i := range items {
					items[i].Article, items[i].Reference = items[0].Article, items[0].Reference
				}
				for call := range slices.Chunk(items, c.candidates/c.calls) {
					score(b, judge, call...)
				}
				next += c.candidates
			}
		})
	}
}

// BenchmarkCancel reports the longest wait after a cancellation, on the largest items allowed.
func BenchmarkCancel(b *testing.B) {
	testenv.RealModels(b)
	prose := strings.Repeat("<p>"+testmodels.Texts(b)[11]+"</p>", 1000)
	for _, profile := range []gattina.Profile{gattina.Builtin, gattina.Compact} {
		b.Run(string(profile), func(b *testing.B) {
			judge := open(b, gattina.Options{Profile: profile, Metrics: ownMetrics})
			var worst time.Duration
			for i := 0; b.Loop(); i++ {
				item := gattina.Item{Headline: prose[i:][:64<<10], Article: prose[i:][:1<<20], Reference: museum.Reference}
				ctx, cancel := context.WithTimeout(b.Context(), rand.N(time.Second))
				_, _ = judge.Score(ctx, item)
				deadline, _ := ctx.Deadline()
				worst = max(worst, time.Since(deadline))
				cancel()
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
