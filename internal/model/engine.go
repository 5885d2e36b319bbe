package model

import (
	"context"
	"fmt"
	"io"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/pool"
)

// An Engine runs transformers. The zero value is our own.
type Engine struct {
	Name string
	// Load gets the folder that holds config.json and the weights.
	Load func(folder string) (Transformer, error)
}

// String returns the engine's name, which is "native" for our own.
func (e Engine) String() string {
	switch {
	case e.Name != "":
		return e.Name
	case e.Load != nil:
		return "custom"
	}
	return "native"
}

// A Transformer is a model that an [Engine] has loaded. It must be safe for concurrent use.
// If it is an [io.Closer] too, it is closed with its model.
type Transformer interface {
	// HiddenStates returns the last layer's vector for each id, special tokens included.
	HiddenStates(ctx context.Context, ids []int32) ([][]float32, error)
}

// A runner turns a batch of token sequences into hidden states, as [bert.Model] does.
type runner interface {
	RunInputs(ctx context.Context, inputs []bert.Input, use func(i int, states []float32)) error
	Close()
}

func (m *Model) newRunner() (runner, error) {
	opts := m.Options
	if opts.Engine.Load == nil {
		return bert.Load(m.Config, m.Weights, bert.Options{Int8: opts.Precision == Fast, Pool: opts.Pool, Adapter: m.adapter})
	}
	transformer, err := opts.Engine.Load(m.folder)
	return foreign{transformer, m.Config.Hidden, opts.Pool}, err
}

// foreign runs another engine's Transformer, one sequence to a thread.
type foreign struct {
	Transformer
	hidden int
	pool   *pool.Pool
}

func (f foreign) RunInputs(ctx context.Context, inputs []bert.Input, use func(i int, states []float32)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := f.pool.For(ctx, len(inputs), func(i int) {
		ids := inputs[i].IDs
		rows, err := f.HiddenStates(ctx, ids)
		switch {
		case err != nil:
			fail(err)
		case len(rows) != len(ids) || slices.ContainsFunc(rows, func(row []float32) bool { return len(row) != f.hidden }):
			fail(fmt.Errorf("the engine did not return %d vectors of %d values", len(ids), f.hidden))
		case inputs[i].Wanted == 1:
			use(i, rows[0])
		default:
			use(i, slices.Concat(rows...))
		}
	})
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

func (f foreign) Close() {
	if closer, ok := f.Transformer.(io.Closer); ok {
		closer.Close()
	}
}
