// Package sbert turns texts into sentence embeddings, as sentence-transformers does, in pure Go.
//
// [Open] reads a model's folder as published on the Hugging Face hub: a BERT or
// XLM-R encoder, then mean or CLS pooling, then any Dense and Normalize modules.
// A bare encoder gets mean pooling. A folder that asks for anything else is refused.
// [OpenClassifier] reads a sequence classifier on the same encoders.
//
// Texts reach the tokenizer as they are given. On one machine, a text's result has
// the same bits whatever the batch, its order or the number of threads.
package sbert

import (
	"context"
	"fmt"
	"slices"

	"gattina/internal/weights"
)

// A Model encodes texts. It is safe for concurrent use.
type Model struct{ net *network }

// Open loads the model in a folder. Its weights file stays open until Close.
func Open(folder string, opts Options) (*Model, error) {
	p, err := readModules(folder)
	if err != nil {
		return nil, err
	}
	w, err := weights.Open(p.folder)
	if err != nil {
		return nil, err
	}
	net, err := load(p, w, opts)
	if err != nil {
		return nil, err
	}
	return &Model{net}, nil
}

// Encode returns each text's embedding. A text is cut at [Model.MaxTokens],
// and one that is repeated is encoded once.
func (m *Model) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	return m.net.applyToTexts(ctx, texts)
}

// Dimensions returns the length of an embedding.
func (m *Model) Dimensions() int { return m.net.width }

// MaxTokens returns how many of a text's tokens the model reads. That is its
// max_seq_length less the special tokens: 510 for most BERT models.
func (m *Model) MaxTokens() int { return m.net.maxPieces }

// Fits reports whether Encode reads the whole text.
func (m *Model) Fits(text string) bool {
	_, cut := m.net.tokenizer.Pieces(text, m.net.maxPieces)
	return !cut
}

// Tokenize returns the ids of a whole text, however long, with no special tokens added.
func (m *Model) Tokenize(text string) []int32 {
	ids, _ := m.net.tokenizer.Pieces(text, -1)
	return ids
}

// EncodeTokens is Encode for runs of ids from [Model.Tokenize], such as the
// windows of a long text. A run may hold up to [Model.MaxTokens] ids.
func (m *Model) EncodeTokens(ctx context.Context, runs [][]int32) ([][]float32, error) {
	unknown := func(id int32) bool { return id < 0 || int(id) >= m.net.config.Vocabulary }
	for i, ids := range runs {
		if len(ids) > m.MaxTokens() {
			return nil, fmt.Errorf("run %d has %d tokens, and the model reads at most %d", i, len(ids), m.MaxTokens())
		}
		if at := slices.IndexFunc(ids, unknown); at >= 0 {
			return nil, fmt.Errorf("run %d has the token id %d, which is not in the model's vocabulary", i, ids[at])
		}
	}
	return m.net.apply(ctx, runs)
}

// Hash returns the SHA-256 of the weights file, in hexadecimal. Those of any Dense modules are folded in.
func (m *Model) Hash() (string, error) { return m.net.hash() }

// Close waits for running calls and frees the model. Later calls get [ErrClosed].
func (m *Model) Close() error { return m.net.close() }
