// Package sbert turns texts into sentence embeddings, as sentence-transformers does, in pure Go.
//
// [Open] reads a model's folder as published on the Hugging Face hub: a BERT or
// XLM-R encoder, then mean or CLS pooling, then any Dense and Normalize modules.
// A bare encoder gets mean pooling. A folder that asks for anything else is refused.
//
// Texts reach the tokenizer as they are given. On one machine, a text's result has
// the same bits whatever the batch, its order or the number of threads.
package sbert

import (
	"context"

	"gattina/internal/model"
	"gattina/internal/vector"
)

// ErrClosed is the error of a model that is used after Close.
var ErrClosed = model.ErrClosed

// A Model encodes texts. It is safe for concurrent use.
type Model struct{ loaded *model.Model }

// Open loads the model in a folder. Its weights file stays open until Close.
func Open(folder string, opts Options) (*Model, error) {
	m, err := model.Open(folder, opts)
	if err != nil {
		return nil, err
	}
	return &Model{m}, nil
}

// Encode returns each text's embedding. A text is cut at [Model.MaxTokens],
// and one that is repeated is encoded once.
func (m *Model) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	return m.loaded.Encode(ctx, texts)
}

// Dimensions returns the length of an embedding.
func (m *Model) Dimensions() int { return m.loaded.Dimensions() }

// MaxTokens returns how many of a text's tokens the model reads. That is its
// max_seq_length less the special tokens: 510 for most BERT models.
func (m *Model) MaxTokens() int { return m.loaded.MaxTokens() }

// Fits reports whether Encode reads the whole text.
func (m *Model) Fits(text string) bool { return m.loaded.Fits(text) }

// Tokenize returns the ids of a whole text, however long, with no special tokens added.
func (m *Model) Tokenize(text string) []int32 { return m.loaded.Tokenize(text) }

// EncodeTokens is Encode for runs of ids from [Model.Tokenize], such as the
// windows of a long text. A run may hold up to [Model.MaxTokens] ids.
func (m *Model) EncodeTokens(ctx context.Context, runs [][]int32) ([][]float32, error) {
	return m.loaded.EncodeTokens(ctx, runs)
}

// Hash returns the SHA-256 of the weights file, in hexadecimal. Those of any further shards and Dense modules are folded in.
func (m *Model) Hash() (string, error) { return m.loaded.Hash() }

// Identity returns a SHA-256 of all that an embedding depends on: the weights,
// the config, the tokenizer, the length limit, the pooling and the modules.
func (m *Model) Identity() (string, error) { return m.loaded.Identity() }

// Close waits for running calls and frees the model. Later calls get [ErrClosed].
func (m *Model) Close() error { return m.loaded.Close() }

// Loaded gives gattina's other packages the weights and tokenizer, to fine-tune or adapt.
func (m *Model) Loaded() *model.Model { return m.loaded }

// Cosine returns the cosine of the angle between two embeddings, from -1 to 1,
// or 0 if either is all zeros. It panics if their lengths differ.
func Cosine(a, b []float32) float64 {
	if len(a) != len(b) {
		panic("sbert: Cosine of vectors of different lengths")
	}
	return vector.Cosine(a, b)
}
