package bert

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// noise is a checkpoint with every tensor in every shape.
type noise struct{}

func (noise) Rows(name string, shape ...int) (func([]float32, int), error) {
	seed := fnv.New64()
	seed.Write([]byte(name))
	cols := shape[len(shape)-1]
	spread := 1.0
	if len(shape) == 2 && strings.HasPrefix(name, "encoder") {
		spread = 3 / math.Sqrt(float64(cols))
	}
	return func(dst []float32, row int) {
		for values := range slices.Chunk(dst, cols) {
			source := rand.NewPCG(seed.Sum64(), uint64(row))
			for i := range values {
				values[i] = float32(spread * float64(int64(source.Uint64())) / (1 << 63))
			}
			row++
		}
	}, nil
}

func shape(hidden, heads, intermediate, layers int) Config {
	return Config{Type: "bert", Vocabulary: 100, Hidden: hidden, Heads: heads, Intermediate: intermediate,
		Layers: layers, Positions: 512, TokenTypes: 2, Epsilon: 1e-12}
}

func loadNoise(t testing.TB, c Config, opts Options, threads int) *Model {
	opts.Pool = pool.New(threads)
	m, err := Load(c, noise{}, opts)
	require.NoError(t, err)
	t.Cleanup(m.Close)
	return m
}

func sequences(lengths ...int) [][]int32 {
	all := make([][]int32, len(lengths))
	for i, n := range lengths {
		for t := range n {
			all[i] = append(all[i], int32((7*i+t*t)%100))
		}
	}
	return all
}

func run(t testing.TB, m *Model, want Output, all ...[]int32) [][]float32 {
	states := make([][]float32, len(all))
	assert.NoError(t, m.Run(t.Context(), all, want, func(i int, s []float32) { states[i] = slices.Clone(s) }))
	return states
}

func distance(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return 1 - ab/math.Sqrt(aa*bb)
}

// Package sbert holds the best and the portable kernels to PyTorch's outputs; this holds the others to them.
func TestEverySetOfKernelsAgrees(t *testing.T) {
	sets, texts := kernel.Available(), sequences(1, 17, 33, 130)
	for _, c := range []Config{shape(64, 2, 256, 2), shape(39, 3, 50, 2)} {
		want := run(t, loadNoise(t, c, Options{kernels: sets[len(sets)-1]}, 1), AllTokens, texts...)
		for _, set := range sets {
			for fast, tolerance := range map[bool]float64{false: 1e-6, true: 1e-3} {
				for i, got := range run(t, loadNoise(t, c, Options{Int8: fast, kernels: set}, 2), AllTokens, texts...) {
					assert.Less(t, distance(want[i], got), tolerance, "%s, int8 %v, hidden %d, text %d", set.Name, fast, c.Hidden, i)
				}
			}
		}
	}
}

func TestResultsIgnoreBatchThreadsAndOutput(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	c, texts := shape(64, 2, 96, 2), sequences(5, 200, 1, 31, 32, 33, 97, 12, 18, 18, 64)
	for _, fast := range []bool{false, true} {
		serial := loadNoise(t, c, Options{Int8: fast}, 1)
		var want [][]float32
		for _, text := range texts {
			want = append(want, run(t, serial, AllTokens, text)...)
		}
		for _, threads := range []int{1, 2, 8} {
			m := loadNoise(t, c, Options{Int8: fast}, threads)
			require.Equal(t, want, run(t, m, AllTokens, texts...))
			var callers sync.WaitGroup
			for i, text := range texts {
				callers.Go(func() { assert.Equal(t, want[i], run(t, m, AllTokens, text)[0]) })
				callers.Go(func() { assert.Equal(t, want[i][:c.Hidden], run(t, m, FirstToken, text)[0]) })
			}
			callers.Wait()
		}
	}
}

func TestALongCallHoldsNobodyUpAndCanBeCancelled(t *testing.T) {
	m := loadNoise(t, shape(32, 1, 32, 1), Options{}, 1)
	ctx, cancel := context.WithCancel(t.Context())
	started, failed := make(chan bool, 1), make(chan error)
	endless := slices.Repeat(sequences(100), 200_000)
	go func() {
		failed <- m.Run(ctx, endless, AllTokens, func(i int, _ []float32) {
			if i == 0 {
				started <- true
			}
		})
	}()
	<-started
	require.Len(t, run(t, m, AllTokens, sequences(3)...)[0], 3*32)
	cancel()
	require.ErrorIs(t, <-failed, context.Canceled)
}

func TestCloseEndsCalls(t *testing.T) {
	m := loadNoise(t, shape(32, 1, 32, 1), Options{}, 2)
	closeOnce := sync.OnceFunc(func() { go m.Close() })
	endless := slices.Repeat(sequences(100), 200_000)
	require.ErrorIs(t, m.Run(t.Context(), endless, AllTokens, func(int, []float32) { closeOnce() }), ErrClosed)
	require.ErrorIs(t, m.Run(t.Context(), sequences(1), AllTokens, nil), ErrClosed)
}

func TestRunRefusesWhatTheModelCannotTake(t *testing.T) {
	m := loadNoise(t, shape(32, 1, 32, 1), Options{}, 1)
	require.ErrorContains(t, m.Run(t.Context(), sequences(513), AllTokens, nil), "513 tokens")
	require.ErrorContains(t, m.Run(t.Context(), sequences(0), AllTokens, nil), "0 tokens")
	require.ErrorContains(t, m.Run(t.Context(), [][]int32{{100}}, AllTokens, nil), "token id 100")
	require.NoError(t, m.Run(t.Context(), nil, AllTokens, nil))
}

func TestParseConfigRefuses(t *testing.T) {
	for config, cause := range map[string]string{
		`{"model_type":"gpt2"}`:                      "gpt2",
		`{"hidden_act":"relu"}`:                      "relu",
		`{"position_embedding_type":"relative_key"}`: "relative_key",
		`{"is_decoder":true}`:                        "is_decoder",
		`{"num_attention_heads":0}`:                  "out of range",
		`{"num_attention_heads":7}`:                  "not a multiple",
	} {
		_, err := ParseConfig([]byte(config))
		assert.ErrorContains(t, err, cause)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, model := range []struct {
		name    string
		config  Config
		article int
	}{{"compact", shape(384, 12, 1536, 12), 128}, {"base", shape(768, 12, 3072, 12), 512}} {
		for _, precision := range []string{"accurate", "fast"} {
			open := sync.OnceValue(func() *Model { return loadNoise(b, model.config, Options{Int8: precision == "fast"}, 0) })
			for _, texts := range [][][]int32{
				sequences(22), sequences(slices.Repeat([]int{15, 19, 25, 29}, 16)...), sequences(slices.Repeat([]int{model.article}, 2048/model.article)...),
			} {
				b.Run(fmt.Sprintf("%s/%s/%d", model.name, precision, len(texts)), func(b *testing.B) {
					m := open()
					for b.Loop() {
						require.NoError(b, m.Run(b.Context(), texts, AllTokens, func(int, []float32) {}))
					}
					b.ReportMetric(float64(b.N*len(slices.Concat(texts...)))/b.Elapsed().Seconds(), "tokens/s")
				})
			}
		}
	}
}
