// Package bert runs BERT and XLM-R encoders: token ids in, hidden states out.
package bert

import (
	"context"
	"fmt"
	"sync"

	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// Tensors is a checkpoint, with the tensor names of transformers' BertModel.
type Tensors interface {
	// Rows checks a tensor's shape, and returns a function that fills dst with whole rows of it.
	Rows(name string, shape ...int) (func(dst []float32, firstRow int), error)
}

// Options says how a model runs.
type Options struct {
	Int8    bool // trades accuracy for speed, on CPUs where it is faster
	Pool    *pool.Pool
	kernels *kernel.Set // nil for the best; tests try each
}

// A Model is an encoder, safe for concurrent use.
type Model struct {
	config  Config
	kernels *kernel.Set
	format  *kernel.Format // of the weights

	word      rowReader // the table is large and mostly unused, so it stays in the checkpoint
	positions kernel.Matrix
	embedNorm norm
	layers    []layer

	queue     queue
	passes    sync.Pool // of *pass
	scratches sync.Pool // of *scratch
}

type layer struct {
	qkv, attnOut, up, down linear
	attnNorm, outNorm      norm
}

type norm struct{ gain, shift []float32 }

type linear struct {
	kernel.Panels
	inputs, outputs int
}

type rowReader = func(dst []float32, firstRow int)

// Output says which hidden states a caller needs.
type Output int

// The outputs. FirstToken spares most of the last layer.
const (
	AllTokens Output = iota
	FirstToken
)

// Run encodes sequences of token ids, in batches shared with other callers. It
// calls use with each one's last hidden states, token after token; they are valid
// only during that call. The calls may be concurrent, and none comes after Run returns.
func (m *Model) Run(ctx context.Context, sequences [][]int32, want Output, use func(i int, states []float32)) error {
	for i, ids := range sequences {
		if len(ids) == 0 || len(ids) > m.config.MaxTokens() {
			return fmt.Errorf("text %d has %d tokens, and the model takes 1 to %d", i, len(ids), m.config.MaxTokens())
		}
		for _, id := range ids {
			if id < 0 || int(id) >= m.config.Vocabulary {
				return fmt.Errorf("text %d has token id %d, and the model has %d embeddings", i, id, m.config.Vocabulary)
			}
		}
	}
	return m.queue.submit(ctx, sequences, want, use)
}

// Close fails the calls in progress and all later ones, and returns once the checkpoint is no longer read.
func (m *Model) Close() { m.queue.close() }
