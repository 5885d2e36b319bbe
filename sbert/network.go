package sbert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"

	"gattina/internal/bert"
	"gattina/internal/cache"
	"gattina/internal/checksum"
	"gattina/internal/tokenizer"
	"gattina/internal/vector"
	"gattina/internal/weights"
)

// ErrClosed is the error of a model that is used after Close.
var ErrClosed = bert.ErrClosed

// A network takes a text to a vector: tokenizer, transformer, pooling, layers.
// A Model and a Classifier differ only in their last steps.
type network struct {
	plan
	tokenizer *tokenizer.Tokenizer
	maxPieces int
	weights   *weights.File
	pool      *Pool
	cache     *cache.Cache[string, []float32] // nil: keep nothing

	mu     sync.RWMutex // read-locked while runner works
	runner runner       // nil once closed
}

// A plan is what a folder says about its model.
type plan struct {
	folder          string // of config.json and the weights
	tokenizerFolder string
	config          bert.Config
	maxTokens       int  // 0 leaves it to the tokenizer
	lowerCase       bool // whatever the tokenizer does
	pooling         bert.Output
	layers          []layer
	layerFiles      []string // the layers' own checkpoints
	width           int      // of the result
}

// load takes ownership of w.
func load(p plan, w *weights.File, opts Options) (_ *network, err error) {
	n := &network{plan: p, weights: w, pool: opts.Pool}
	defer func() {
		if err != nil {
			n.close()
		}
	}()
	if err := opts.check(); err != nil {
		return nil, err
	}
	if n.pool == nil {
		n.pool = NewPool(opts.Threads)
		opts.Pool = n.pool
	}
	if opts.Cache > 0 {
		n.cache = cache.New[string, []float32](opts.Cache, nil)
	}

	var tokenizerErr error
	var loading sync.WaitGroup
	loading.Go(func() { // a large vocabulary takes about as long as the weights
		_ = n.pool.For(context.Background(), 1, func(int) { n.tokenizer, tokenizerErr = tokenizer.Load(p.tokenizerFolder) })
	})
	runner, err := loadRunner(p.folder, p.config, w, opts)
	loading.Wait()
	if err == nil {
		n.runner = runner
	}
	if err := cmp.Or(w.Err(), err, tokenizerErr); err != nil {
		return nil, err
	}

	if p.lowerCase {
		n.tokenizer = n.tokenizer.LowerCased()
	}
	if size := n.tokenizer.Size(); size > p.config.Vocabulary {
		return nil, fmt.Errorf("%s: the vocabulary has %d tokens, but the model has only %d embedding rows; use the model's own tokenizer",
			p.tokenizerFolder, size, p.config.Vocabulary)
	}
	limit := min(cmp.Or(p.maxTokens, n.tokenizer.MaxLength(), math.MaxInt), p.config.MaxTokens())
	if n.maxPieces = limit - len(n.tokenizer.Wrap(nil)); n.maxPieces < 1 {
		return nil, fmt.Errorf("%s: a limit of %d tokens leaves no room for text", p.folder, limit)
	}
	return n, nil
}

func (n *network) applyToTexts(ctx context.Context, texts []string) ([][]float32, error) {
	first := make(map[string]int, len(texts))
	for i, text := range slices.Backward(texts) {
		first[text] = i
	}
	pieces := make([][]int32, len(texts))
	err := n.pool.For(ctx, len(texts), func(i int) {
		if first[texts[i]] == i {
			pieces[i], _ = n.tokenizer.Pieces(texts[i], n.maxPieces)
		}
	})
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		pieces[i] = pieces[first[text]]
	}
	return n.apply(ctx, pieces)
}

// apply returns a vector for each sequence of pieces, and computes equal ones once.
func (n *network) apply(ctx context.Context, pieces [][]int32) ([][]float32, error) {
	n.mu.RLock()
	defer n.mu.RUnlock()
	if n.runner == nil {
		return nil, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	keys := make([]string, len(pieces))
	var key []byte
	for i, ids := range pieces {
		key, _ = binary.Append(key[:0], binary.NativeEndian, ids)
		keys[i] = string(key)
	}
	known := n.cache
	if known == nil {
		known = cache.New[string, []float32](0, nil)
	}
	vectors, err := known.GetAll(ctx, keys, func(missing []int) ([][]float32, error) {
		seqs := make([][]int32, len(missing))
		for i, at := range missing {
			seqs[i] = n.tokenizer.Wrap(pieces[at])
		}
		return n.forward(ctx, seqs)
	})
	for i, shared := range vectors {
		vectors[i] = slices.Clone(shared)
	}
	return vectors, err
}

func (n *network) forward(ctx context.Context, seqs [][]int32) ([][]float32, error) {
	vectors := make([][]float32, len(seqs))
	err := n.runner.Run(ctx, seqs, n.pooling, func(i int, states []float32) {
		x := mean(states, n.config.Hidden) // of one row, under CLS pooling
		for _, layer := range n.layers {
			x = layer(x)
		}
		vectors[i] = x
	})
	if err := cmp.Or(n.weights.Err(), err); err != nil {
		return nil, err
	}
	for _, x := range vectors {
		if size := vector.Dot(x, x); math.IsNaN(size) || math.IsInf(size, 0) {
			return nil, fmt.Errorf("%s: the model's output is NaN or infinite; its weights may be damaged", n.weights.Path())
		}
	}
	return vectors, nil
}

func (n *network) hash() (string, error) {
	sum, err := checksum.File(n.weights.Path())
	if err != nil {
		return "", err
	}
	for _, path := range n.layerFiles {
		next, err := checksum.File(path)
		if err != nil {
			return "", err
		}
		sum = fmt.Sprintf("%x", sha256.Sum256([]byte(sum+next)))
	}
	return sum, nil
}

func (n *network) close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.runner != nil {
		n.runner.Close()
	}
	n.runner, n.cache = nil, nil
	if err := n.weights.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
