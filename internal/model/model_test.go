package model

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/kernel"
	"gattina/internal/testmodels"
	"gattina/internal/vector"
)

func open(t testing.TB, folder string, opts Options) *Model {
	t.Helper()
	m, err := Open(folder, opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	return m
}

func tiny(t testing.TB, name string, opts Options) *Model {
	t.Helper()
	return open(t, testmodels.Folder(t, name), opts)
}

func encode(t testing.TB, m *Model, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := m.Encode(t.Context(), texts)
	require.NoError(t, err)
	return vectors
}

// ids returns what the transformer gets for a text.
func (m *Model) ids(text string) []int32 {
	pieces, _ := m.Tokenizer.Pieces(text, m.maxPieces)
	return m.Tokenizer.Wrap(pieces)
}

func assertMatchesPyTorch(t *testing.T, m *Model, name string) {
	texts := testmodels.Texts(t)
	got := encode(t, m, texts...)
	worst := 0.0
	for i, want := range testmodels.PyTorch(t, name) {
		assert.Equal(t, want.IDs, m.ids(texts[i]), "text %d", i)
		require.Len(t, want.Values, m.Dimensions())
		worst = max(worst, 1-vector.Cosine(want.Values, got[i]))
		assert.InEpsilon(t, vector.Dot(want.Values, want.Values), vector.Dot(got[i], got[i]), 2e-3, "squared length, text %d", i)
	}
	t.Logf("1 − cos is at most %.1e", worst)
	assert.LessOrEqual(t, worst, 1e-5)
}

func TestTinyModelsMatchPyTorch(t *testing.T) {
	for _, name := range strings.Fields("bert bert-cls bert-dense unigram xlmr f16 bf16 bin bin-legacy paper-sbert paper-ha") {
		t.Run(name, func(t *testing.T) { assertMatchesPyTorch(t, tiny(t, name, Options{}), name) })
	}
}

func TestFastStaysNearPyTorch(t *testing.T) {
	texts, want := testmodels.Texts(t), testmodels.PyTorch(t, "bert")
	got := encode(t, tiny(t, "bert", Options{Precision: Fast}), texts...)
	for i := range texts {
		assert.InDelta(t, vector.Cosine(want[0].Values, want[i].Values), vector.Cosine(got[0], got[i]), 0.02)
	}
	if s := kernel.Best(); s.Name != "portable" && s.Name != "neon" { // those have no int8 kernel
		assert.NotEqual(t, encode(t, tiny(t, "bert", Options{}), texts[0])[0], got[0], "the option had no effect")
	}
}

func TestSameBitsInAnyBatchOnAnyThreads(t *testing.T) {
	texts := testmodels.Texts(t)
	for article := texts[10]; len(texts) < 32; {
		texts = append(texts, article[:9*len(texts)])
	}
	for _, name := range []string{"bert-cls", "unigram"} {
		for _, precision := range []Precision{Accurate, Fast} {
			one, eight := tiny(t, name, Options{Precision: precision, Threads: 1}), tiny(t, name, Options{Precision: precision, Threads: 8})
			together := encode(t, eight, texts...)
			assert.Equal(t, together, encode(t, one, texts...))
			for i, text := range texts {
				assert.Equal(t, together[i], encode(t, one, text)[0], "%s, %s, text %d", name, precision, i)
				assert.Equal(t, together[i], encode(t, eight, text)[0], "%s, %s, text %d", name, precision, i)
			}
		}
	}
}

func TestLengthLimit(t *testing.T) {
	m := tiny(t, "bert", Options{})
	const separator = int32(3)
	for words, want := range map[int]int{509: 511, 510: 512, 511: 512, 5000: 512} {
		text := strings.Repeat("museo ", words)
		ids := m.ids(text)
		assert.Len(t, ids, want)
		assert.Equal(t, separator, ids[len(ids)-1])
		assert.Equal(t, words <= 510, m.Fits(text), words)
		assert.Len(t, m.Tokenize(text), words)
	}
	assert.Equal(t, 126, tiny(t, "unigram", Options{}).MaxTokens(), "max_seq_length outranks the 512 positions")
	assert.Equal(t, 62, tiny(t, "f16", Options{}).MaxTokens(), "64 positions outrank the tokenizer's 512")
}

func TestOddTexts(t *testing.T) {
	for _, name := range []string{"bert", "xlmr"} {
		m := tiny(t, name, Options{})
		for _, v := range encode(t, m, "\xff", "\x00", strings.Repeat("a", 10000), strings.Repeat("[SEP]<pad>", 600)) {
			assert.InDelta(t, 1, vector.Cosine(v, v), 1e-9)
		}
		assert.Empty(t, encode(t, m))
	}
}

func TestEncodeTokens(t *testing.T) {
	m, article := tiny(t, "unigram", Options{}), testmodels.Texts(t)[10]
	ids := m.Tokenize(article)
	windows, err := m.EncodeTokens(t.Context(), slices.Collect(slices.Chunk(ids, m.MaxTokens())))
	require.NoError(t, err)
	assert.Equal(t, encode(t, m, article)[0], windows[0])
	assert.NotEqual(t, windows[0], windows[1])

	for want, run := range map[string][]int32{"at most 126": ids, "id -1": {-1}, "id 500": {7, 500}} {
		_, err = m.EncodeTokens(t.Context(), [][]int32{run})
		assert.ErrorContains(t, err, want)
	}
}

type engineFunc func(ids []int32) ([][]float32, error)

func (f engineFunc) HiddenStates(_ context.Context, ids []int32) ([][]float32, error) { return f(ids) }

func (f engineFunc) engine() Engine {
	return Engine{Load: func(string) (Transformer, error) { return f, nil }}
}

func TestRepeatedTextsAreEncodedOnce(t *testing.T) {
	for cache, want := range map[int][]int32{0: {2, 3, 4, 5}, 1: {2, 3, 4, 5}, 3: {2, 2, 3, 3}} {
		var calls atomic.Int32
		counting := engineFunc(func(ids []int32) ([][]float32, error) {
			calls.Add(1)
			return slices.Repeat([][]float32{slices.Repeat([]float32{2}, 64)}, len(ids)), nil
		})
		m := tiny(t, "bert", Options{Engine: counting.engine(), Cache: cache})
		for i, texts := range [][]string{{"museo", "api", "museo", "MUSEO"}, {"museo"}, {"luce"}, {"api"}} {
			for _, v := range encode(t, m, texts...) {
				assert.InDelta(t, 2, v[0], 1e-6, "a caller's change reached another vector")
				v[0] = 0
			}
			assert.Equal(t, want[i], calls.Load(), "cache of %d, call %d", cache, i)
		}
	}
}

func TestFaultyEngine(t *testing.T) {
	huge := slices.Repeat([]float32{3e38}, 64)
	for want, engine := range map[string]engineFunc{
		"out of order":        func([]int32) ([][]float32, error) { return nil, errors.New("out of order") },
		"3 vectors of 64":     func(ids []int32) ([][]float32, error) { return make([][]float32, len(ids)), nil },
		"is NaN or infinite;": func([]int32) ([][]float32, error) { return [][]float32{huge, huge, huge}, nil },
	} {
		_, err := tiny(t, "bert", Options{Engine: engine.engine()}).Encode(t.Context(), []string{"museo"})
		assert.ErrorContains(t, err, want)
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"Precision(7)":      {Precision: 7},
		"no fast precision": {Precision: Fast, Engine: engineFunc(nil).engine()},
		"no Load":           {Engine: Engine{Name: "mine"}},
		"negative":          {Threads: -1},
	} {
		_, err := Open(testmodels.Folder(t, "bert"), opts)
		assert.ErrorContains(t, err, want)
	}
}

func TestCancelledContext(t *testing.T) {
	m := tiny(t, "bert", Options{Cache: 1})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := m.Encode(ctx, []string{"museo"})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Len(t, encode(t, m, "museo"), 1)
}

func TestCloseAmongCallers(t *testing.T) {
	texts := testmodels.Texts(t)
	want := encode(t, tiny(t, "unigram", Options{}), texts...)
	m := tiny(t, "unigram", Options{Threads: 3, Cache: 4})
	var callers sync.WaitGroup
	for caller := range 32 {
		callers.Go(func() {
			for n := 0; ; n++ {
				if caller%16 == 0 && n == 3 {
					assert.NoError(t, m.Close())
				}
				i := (caller + n) % len(texts)
				got, err := m.Encode(t.Context(), texts[i:i+1])
				if err != nil {
					assert.ErrorIs(t, err, ErrClosed)
					return
				}
				assert.Equal(t, want[i], got[0])
			}
		})
	}
	callers.Wait()
}
