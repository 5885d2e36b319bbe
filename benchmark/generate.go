package benchmark

import (
	"context"
	"iter"

	"gattina"
	"gattina/benchmark/run"
	"gattina/dataset"
)

// GenerateOptions configure [Generate].
type GenerateOptions = run.Options

// A Tally says what became of the input rows of one call of [Generate].
type Tally = run.Tally

// Generate asks for a headline for each article, and starts or resumes the run file at path. See [run.Generate].
func Generate(ctx context.Context, generator gattina.Generator, rows iter.Seq2[dataset.Row, error], path string, opts GenerateOptions) (Tally, error) {
	return run.Generate(ctx, generator, rows, path, opts)
}
