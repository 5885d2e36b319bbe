// Package pair judges the facts of a headline with an adapted encoder, which reads it together
// with the passages of the article that bear on it. Each word of the headline gets a chance of
// being wrong, and the headline is false if any word is.
package pair

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gattina/internal/bert"
	"gattina/internal/kernel"
	"gattina/internal/pool"
	"gattina/internal/tune"
	"gattina/internal/vector"
)

// A Claim is a prepared headline, and the article that should support it.
type Claim struct {
	Headline string
	Article  *Text
}

// A Reading is what the model makes of a claim.
type Reading struct {
	Logit    float64 // the log-odds that the headline is false, not calibrated
	Words    []Word
	Evidence []Span // the parts of the article that were read
}

// A Word is a word of the headline, with the log-odds that it is wrong.
type Word struct {
	Span
	Logit float64
}

// A Reader is safe for concurrent use.
type Reader struct {
	encoder Encoder
	model   *bert.Model
	head    []float32
	threads *pool.Pool
}

// Open loads the encoder's weights with those in a file that [tune.Weights.Bytes] wrote.
// The caller checks that they belong together, and keeps the encoder's open until Close.
func Open(e Encoder, weights bert.Tensors, file []byte, opts bert.Options) (*Reader, error) {
	w, err := tune.Parse(file, e.Config)
	switch {
	case err != nil:
		return nil, err
	case w.Task != Task:
		return nil, fmt.Errorf("the adapter was trained for %s, not for %s", w.Task, Task)
	case len(w.Head) != e.Config.Hidden+1:
		return nil, errors.New("the adapter's head does not fit the encoder")
	}
	opts.Adapter = w.Adapter
	model, err := bert.Load(e.Config, weights, opts)
	if err != nil {
		return nil, err
	}
	return &Reader{e, model, w.Head, opts.Pool}, nil
}

// Read returns a reading of each claim, which depends on that claim alone.
func (r *Reader) Read(ctx context.Context, claims []Claim) ([]Reading, error) {
	encodings := make([][]*encoding, len(claims))
	err := r.threads.For(ctx, len(claims), func(i int) {
		encodings[i] = r.encoder.encode(claims[i].Headline, claims[i].Article, EvidenceWords)
	})
	if err != nil {
		return nil, err
	}
	var all []*encoding
	var inputs []bert.Input
	for _, ofClaim := range encodings {
		for _, en := range ofClaim {
			all, inputs = append(all, en), append(inputs, en.input)
		}
	}
	words := make([][]Word, len(all))
	err = r.model.RunInputs(ctx, inputs, func(i int, states []float32) {
		words[i] = all[i].judge(kernel.Dense(states, inputs[i].Wanted, r.encoder.Config.Hidden), r.head)
	})
	if err != nil {
		return nil, err
	}
	readings := make([]Reading, len(claims))
	for i, ofClaim := range encodings {
		reading := &readings[i]
		for _, en := range ofClaim {
			reading.Words, reading.Evidence = append(reading.Words, words[0]...), append(reading.Evidence, en.evidence...)
			words = words[1:]
		}
		s := max(surprise(reading.Words), leastSurprise)
		reading.Logit = s + math.Log(-math.Expm1(-s))
	}
	return readings, nil
}

// leastSurprise keeps the logit of a headline with no words finite.
const leastSurprise = 1e-9

// Close fails the calls in progress and all later ones.
func (r *Reader) Close() { r.model.Close() }

// judge applies the head, a linear layer, to the mean state of each word of the claim.
func (en *encoding) judge(states kernel.Matrix, head []float32) []Word {
	words := make([]Word, len(en.claim.words))
	for i, w := range en.claim.words {
		mean := tune.Mean(states.RowRange(w.tokens.Start, w.tokens.End-w.tokens.Start))
		words[i] = Word{w.Span, vector.Dot(mean, head[:len(mean)]) + float64(head[len(mean)])}
	}
	return words
}

// surprise is minus the logarithm of the chance that no word is wrong.
func surprise(words []Word) (sum float64) {
	for _, w := range words {
		sum += softplus(w.Logit)
	}
	return sum
}

func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
