package model

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/cache"
	"gattina/internal/vector"
)

// Dimensions returns the length of the model's vectors.
func (m *Model) Dimensions() int { return m.width }

// MaxTokens returns how many of a text's tokens the model reads.
func (m *Model) MaxTokens() int { return m.maxPieces }

// Fits reports whether Encode reads the whole text.
func (m *Model) Fits(text string) bool {
	_, cut := m.Tokenizer.Pieces(text, m.maxPieces)
	return !cut
}

// Tokenize returns the ids of a whole text, with no special tokens added.
func (m *Model) Tokenize(text string) []int32 {
	ids, _ := m.Tokenizer.Pieces(text, -1)
	return ids
}

// Encode returns each text's vector. A text is cut at MaxTokens, and one that is repeated is encoded once.
func (m *Model) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	first := make(map[string]int, len(texts))
	for i, text := range slices.Backward(texts) {
		first[text] = i
	}
	pieces := make([][]int32, len(texts))
	err := m.Options.Pool.For(ctx, len(texts), func(i int) {
		if first[texts[i]] == i {
			pieces[i], _ = m.Tokenizer.Pieces(texts[i], m.maxPieces)
		}
	})
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		pieces[i] = pieces[first[text]]
	}
	return m.apply(ctx, pieces)
}

// EncodeTokens is Encode for runs of ids from Tokenize.
func (m *Model) EncodeTokens(ctx context.Context, runs [][]int32) ([][]float32, error) {
	unknown := func(id int32) bool { return id < 0 || int(id) >= m.Config.Vocabulary }
	for i, ids := range runs {
		if len(ids) > m.maxPieces {
			return nil, fmt.Errorf("run %d has %d tokens, and the model reads at most %d", i, len(ids), m.maxPieces)
		}
		if at := slices.IndexFunc(ids, unknown); at >= 0 {
			return nil, fmt.Errorf("run %d has the token id %d, which is not in the model's vocabulary", i, ids[at])
		}
	}
	return m.apply(ctx, runs)
}

// apply returns a vector for each sequence of pieces, and computes equal ones once.
func (m *Model) apply(ctx context.Context, pieces [][]int32) ([][]float32, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if err := m.ready(ctx); err != nil {
		return nil, err
	}
	keys := make([]string, len(pieces))
	var key []byte
	for i, ids := range pieces {
		key, _ = binary.Append(key[:0], binary.NativeEndian, ids)
		keys[i] = string(key)
	}
	known := m.cache
	if known == nil {
		known = cache.New[string, []float32](0, nil)
	}
	vectors, err := known.GetAll(ctx, keys, func(missing []int) ([][]float32, error) {
		inputs := make([]bert.Input, len(missing))
		for i, at := range missing {
			inputs[i].IDs = m.Tokenizer.Wrap(pieces[at])
		}
		return m.forward(ctx, inputs)
	})
	for i, shared := range vectors {
		vectors[i] = slices.Clone(shared)
	}
	return vectors, err
}

// ready makes sure of the runner. The caller holds the read lock.
func (m *Model) ready(ctx context.Context) error {
	if m.closed {
		return ErrClosed
	}
	return cmp.Or(ctx.Err(), m.pack())
}

func (m *Model) forward(ctx context.Context, inputs []bert.Input) ([][]float32, error) {
	if m.Pooling == bert.FirstToken {
		for i := range inputs {
			inputs[i].Wanted = 1
		}
	}
	vectors := make([][]float32, len(inputs))
	err := m.runner.RunInputs(ctx, inputs, func(i int, states []float32) {
		x := mean(states, m.Config.Hidden) // of one row, under CLS pooling
		for _, layer := range m.layers {
			x = layer(x)
		}
		vectors[i] = x
	})
	if err := cmp.Or(m.Weights.Err(), err); err != nil {
		return nil, err
	}
	for _, x := range vectors {
		if size := vector.Dot(x, x); math.IsNaN(size) || math.IsInf(size, 0) {
			return nil, fmt.Errorf("%s: the model's output is NaN or infinite; its weights may be damaged", m.Weights.Path())
		}
	}
	return vectors, nil
}
