package sbert

import (
	"context"
	"fmt"
	"io"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/weights"
)

// A runner turns a batch of token sequences into hidden states, as [bert.Model] does.
type runner interface {
	Run(ctx context.Context, seqs [][]int32, want bert.Output, use func(i int, states []float32)) error
	Close()
}

func loadRunner(folder string, config bert.Config, w *weights.File, opts Options) (runner, error) {
	if opts.Engine.Load == nil {
		return bert.Load(config, w, bert.Options{Int8: opts.Precision == Fast, Pool: opts.Pool})
	}
	engine, err := opts.Engine.Load(folder)
	return foreign{engine, config.Hidden, opts.Pool}, err
}

// foreign runs an Engine, one sequence to a thread.
type foreign struct {
	engine Engine
	hidden int
	pool   *Pool
}

func (f foreign) Run(ctx context.Context, seqs [][]int32, want bert.Output, use func(i int, states []float32)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := f.pool.For(ctx, len(seqs), func(i int) {
		rows, err := f.engine.HiddenStates(ctx, seqs[i])
		switch {
		case err != nil:
			fail(err)
		case len(rows) != len(seqs[i]) || slices.ContainsFunc(rows, func(row []float32) bool { return len(row) != f.hidden }):
			fail(fmt.Errorf("the engine did not return %d vectors of %d values", len(seqs[i]), f.hidden))
		case want == bert.FirstToken:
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
	if closer, ok := f.engine.(io.Closer); ok {
		closer.Close()
	}
}
