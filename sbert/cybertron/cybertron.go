// Package cybertron is a reference engine for package sbert, on nlpodyssey's cybertron and spago.
//
// It computes in float32 and shares no arithmetic with the default engine, so it
// serves as a second opinion. It is many times slower and needs more memory. It
// cannot stop in the middle of a layer, and spago starts goroutines of its own,
// which the Threads option does not bound.
package cybertron

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/nlpodyssey/cybertron/pkg/models/bert"
	"github.com/nlpodyssey/spago/ag"
	"github.com/nlpodyssey/spago/mat"
	"github.com/nlpodyssey/spago/nn"
	"github.com/nlpodyssey/spago/nn/normalization/layernorm"

	native "gattina/internal/bert"
	"gattina/internal/weights"
	"gattina/sbert"
)

// Backend returns the value for the Engine option.
func Backend() sbert.Engine { return sbert.Engine{Name: "cybertron", Load: load} }

// The engine uses cybertron's layers but not its embeddings, which want token
// strings, hold the whole table in memory and take a typed [SEP] for a new segment.
type engine struct {
	config                  native.Config
	weights                 *weights.File
	words, positions, types func(dst []float32, row int)
	norm                    *layernorm.Model
	layers                  []*bert.EncoderLayer
}

func load(folder string) (sbert.Transformer, error) {
	data, err := os.ReadFile(filepath.Join(folder, "config.json"))
	if err != nil {
		return nil, err
	}
	c, err := native.ParseConfig(data)
	if err != nil {
		return nil, err
	}
	w, err := weights.Open(folder)
	if err != nil {
		return nil, err
	}
	l := loader{weights: w, config: c}
	e := &engine{
		config:    c,
		weights:   w,
		words:     l.rows("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden),
		positions: l.rows("embeddings.position_embeddings.weight", c.Positions, c.Hidden),
		types:     l.rows("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Hidden),
		norm:      l.norm("embeddings.LayerNorm"),
	}
	for i := 0; i < c.Layers && l.err == nil; i++ {
		e.layers = append(e.layers, l.layer(fmt.Sprintf("encoder.layer.%d.", i)))
	}
	if err := cmp.Or(l.err, w.Err()); err != nil {
		w.Close()
		return nil, err
	}
	return e, nil
}

func (e *engine) HiddenStates(ctx context.Context, ids []int32) ([][]float32, error) {
	xs := e.norm.Forward(e.embed(ids)...)
	for _, layer := range e.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		xs = layer.Forward(xs...)
		for i, x := range xs {
			xs[i] = x.Value() // lets go of the graph, which only training needs
		}
	}
	states := make([][]float32, len(xs))
	for i, x := range xs {
		states[i] = x.Data().F32()
	}
	return states, e.weights.Err()
}

func (e *engine) embed(ids []int32) []mat.Tensor {
	row := func(table func([]float32, int), i int) mat.Tensor {
		values := make([]float32, e.config.Hidden)
		table(values, i)
		return mat.NewDense[float32](mat.WithBacking(values))
	}
	segment := row(e.types, 0)
	xs := make([]mat.Tensor, len(ids))
	next := e.config.FirstPosition()
	for i, id := range ids {
		position := e.config.Pad // where XLM-R puts a typed <pad>
		if e.config.Type == "bert" || int(id) != e.config.Pad {
			position, next = next, next+1
		}
		xs[i] = ag.Sum(row(e.words, int(id)), segment, row(e.positions, position))
	}
	return xs
}

func (e *engine) Close() error { return e.weights.Close() }

// gelu is the exact function, as in PyTorch. spago's own is the tanh approximation.
type gelu struct{ nn.Module }

func (gelu) Forward(xs ...mat.Tensor) []mat.Tensor {
	return ag.Map(func(x mat.Tensor) mat.Tensor {
		return x.Value().(mat.Matrix).Apply(func(_, _ int, v float64) float64 { return v * (1 + math.Erf(v/math.Sqrt2)) / 2 })
	}, xs)
}
