// Package bert runs BERT and XLM-R encoders: token ids in, hidden states out.
// It also runs them backwards, for the gradient of a low-rank [Adapter].
package bert

import (
	"context"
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
	Int8 bool // trades accuracy for speed, on CPUs where it is faster
	Pool *pool.Pool
	// Adapter, if set, is merged into the weights as they load, and then costs nothing to run.
	Adapter *Adapter
	kernels *kernel.Set // nil for the best; tests try each
}

// A Model is an encoder, safe for concurrent use.
type Model struct {
	config  Config
	kernels *kernel.Set
	format  *kernel.Format // of the weights

	word       rowReader     // the table is large and mostly unused, so it stays in the checkpoint
	positions  kernel.Matrix // each with the first token type added
	secondType []float32     // less the first
	marks      kernel.Matrix
	embedNorm  norm
	layers     []layer

	queue     queue
	passes    sync.Pool // of *pass
	scratches sync.Pool // of *scratch
}

type layer struct {
	linears           [4]linear
	transposed        [4]linear // only in a Learner
	attnNorm, outNorm norm
	bonus             kernel.Matrix
}

// The linear layers of a layer. The first computes queries, keys and values side by side.
const (
	qkv = iota
	attnOut
	up
	down
)

type norm struct{ gain, shift []float32 }

type linear struct {
	kernel.Panels
	outputs int

	// An adapter that is being trained is not merged, and takes two thin products of its own.
	narrow, widen kernel.Panels
	rank          int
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
	inputs := make([]Input, len(sequences))
	for i, ids := range sequences {
		if inputs[i].IDs = ids; want == FirstToken {
			inputs[i].Wanted = 1
		}
	}
	return m.RunInputs(ctx, inputs, use)
}

// RunInputs is [Model.Run] for pairs of texts, and for the marks and links of an adapter.
func (m *Model) RunInputs(ctx context.Context, inputs []Input, use func(i int, states []float32)) error {
	if err := m.check(inputs); err != nil {
		return err
	}
	return m.queue.submit(ctx, inputs, use)
}

// Close fails the calls in progress and all later ones, and returns once the checkpoint is no longer read.
func (m *Model) Close() { m.queue.close() }
