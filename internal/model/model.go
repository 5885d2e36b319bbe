// Package model turns a name, a hub id or a folder into a loaded transformer, with its identity.
//
// A [Library] finds folders, and loads each one once. A [Model] takes a text to a vector through
// a tokenizer, a transformer, pooling and some last layers. A [Classifier] is a Model whose
// vector holds logits.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"

	"gattina/internal/bert"
	"gattina/internal/cache"
	"gattina/internal/checksum"
	"gattina/internal/pool"
	"gattina/internal/tokenizer"
	"gattina/internal/weights"
)

// ErrClosed is the error of a model that is used after Close.
var ErrClosed = bert.ErrClosed

// A Model is an open model. It is safe for concurrent use, and its fields must not be changed.
type Model struct {
	plan
	Tokenizer *tokenizer.Tokenizer
	// Weights stay open until Close. Check their Err before trusting what was computed from them.
	Weights *weights.File
	// Options are those that the model was opened with. Their Pool is set.
	Options Options

	settings  string // the hash of the plan and the tokenizer
	maxPieces int
	cache     *cache.Cache[string, []float32] // nil: keep nothing

	pack   func() error // sets runner, once
	mu     sync.RWMutex // read-locked while runner is set or works
	runner runner
	closed bool

	adapter *bert.Adapter // if set, the weights belong to another Model
}

// Open loads the sentence encoder in a folder.
func Open(folder string, opts Options) (*Model, error) { return openEncoder(folder, opts, true) }

// OpenUnpacked is [Open] for a caller that builds its own network from the weights, as with an
// adapter. It spares the time and memory of packing them, unless the model comes to encode a text.
func OpenUnpacked(folder string, opts Options) (*Model, error) {
	return openEncoder(folder, opts, false)
}

func openEncoder(folder string, opts Options, packed bool) (*Model, error) {
	m, err := describe(folder)
	if err != nil {
		return nil, err
	}
	if err := m.load(opts, packed); err != nil {
		return nil, err
	}
	return m, nil
}

// describe reads an encoder's settings and opens its weights.
func describe(folder string) (m *Model, err error) {
	m = new(Model)
	if m.plan, err = planEncoder(folder); err == nil {
		m.Weights, err = weights.Open(m.folder)
	}
	return m, err
}

// load completes a model that has its plan and weights. If it fails, it closes the model.
func (m *Model) load(opts Options, packed bool) (err error) {
	defer func() {
		if err != nil {
			m.Close()
		}
	}()
	if err := opts.check(); err != nil {
		return err
	}
	if opts.Pool == nil {
		opts.Pool = pool.New(opts.Threads)
	}
	m.setUp(opts)

	var tokenizerErr error
	var loading sync.WaitGroup
	loading.Go(func() { // a large vocabulary takes about as long as the weights
		_ = opts.Pool.For(context.Background(), 1, func(int) { tokenizerErr = m.loadTokenizer() })
	})
	if packed {
		err = m.pack()
	}
	loading.Wait()
	return cmp.Or(err, tokenizerErr)
}

func (m *Model) setUp(opts Options) {
	if m.Options = opts; opts.Cache > 0 {
		m.cache = cache.New[string, []float32](opts.Cache, nil)
	}
	m.pack = sync.OnceValue(func() error {
		r, err := m.newRunner()
		if err == nil {
			m.runner = r
		}
		return cmp.Or(m.Weights.Err(), err)
	})
}

// Of returns the Model behind an encoder, which is a Model, an sbert.Model or a wrapper round one.
func Of(encoder any) (*Model, bool) {
	if e, ok := encoder.(interface{ Loaded() *Model }); ok {
		return e.Loaded(), true
	}
	return nil, false
}

// Loaded returns m, for [Of].
func (m *Model) Loaded() *Model { return m }

// Pack makes a model from [OpenUnpacked] ready to encode, so that its first call neither waits nor fails for that.
func (m *Model) Pack() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.ready(context.Background())
}

// Adapted returns m with an adapter merged into its weights, and without its last layers. It shares m's tokenizer and file, so close it
// before m. It runs on our own engine, and its Hash and Identity leave the adapter out.
func (m *Model) Adapted(adapter *bert.Adapter) (*Model, error) {
	a := &Model{plan: m.plan, Tokenizer: m.Tokenizer, Weights: m.Weights, settings: m.settings, maxPieces: m.maxPieces, adapter: adapter}
	a.layers, a.width = nil, m.Config.Hidden // an adapter is tuned on the pooled states
	opts := m.Options
	opts.Engine = Engine{}
	a.setUp(opts)
	return a, a.Pack()
}

func (m *Model) loadTokenizer() (err error) {
	if m.Tokenizer, err = tokenizer.Load(m.tokenizerFolder); err != nil {
		return err
	}
	if m.lowerCase {
		m.Tokenizer = m.Tokenizer.LowerCased()
	}
	if size := m.Tokenizer.Size(); size > m.Config.Vocabulary {
		return fmt.Errorf("%s: the vocabulary has %d tokens, but the model has only %d embedding rows; use the model's own tokenizer",
			m.tokenizerFolder, size, m.Config.Vocabulary)
	}
	limit := min(cmp.Or(m.maxTokens, m.olderLimit(), m.Tokenizer.MaxLength(), math.MaxInt), m.Config.MaxTokens())
	if m.maxPieces = limit - len(m.Tokenizer.Wrap(nil)); m.maxPieces < 1 {
		return fmt.Errorf("%s: a limit of %d tokens leaves no room for text", m.folder, limit)
	}
	m.settings, err = m.settingsHash()
	return err
}

// Hash returns the SHA-256 of the weights file, in hexadecimal. Those of any further shards
// and Dense modules are folded in. A trained head names its encoder by it.
func (m *Model) Hash() (string, error) {
	sum, err := m.Weights.Hash()
	return checksum.Fold(append([]string{sum}, m.layerHashes...)...), err
}

// Identity returns a SHA-256 of all that an output depends on: the weights, the config,
// the tokenizer, the length limit, the pooling and the last layers.
func (m *Model) Identity() (string, error) {
	sum, err := m.Hash()
	return checksum.Fold(sum, m.settings), err
}

// Close waits for running calls and frees the model. Later calls get [ErrClosed].
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.runner != nil {
		m.runner.Close()
	}
	m.runner, m.cache, m.closed = nil, nil, true
	if m.adapter != nil {
		return nil
	}
	if err := m.Weights.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
