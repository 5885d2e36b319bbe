package classifier

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gattina/internal/checksum"
	"gattina/internal/facts"
	"gattina/internal/model"
	"gattina/internal/tune"
)

// Facts gives the chance that an article supports all that a headline asserts, and marks
// the words that it does not support. It is a [Classifier], and takes prepared texts with all the rules' findings.
type Facts struct {
	reader *facts.Reader
	stack  facts.Stack
	second secondReader
}

// A secondReader is a model that reads beside the embedded one. The zero value is none.
type secondReader struct {
	read  facts.Second
	hash  func() (string, error)
	close func() error
}

// BuiltinFacts returns the reader that aligns words, and needs no download.
func BuiltinFacts(opts Options) (*Facts, error) {
	stack, err := facts.BuiltinStack()
	if err != nil {
		return nil, err
	}
	return newFacts(stack, secondReader{}, opts)
}

// CompactFacts returns the compact profile's reader, which adds an adapter on the encoder. It needs
// opts.Encoder to be sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.
func CompactFacts(opts Options) (*Facts, error) {
	stack, err := facts.CompactStack()
	if err != nil {
		return nil, err
	}
	return adaptedFacts("compact facts", facts.CompactAdapter, stack, opts)
}

// OpenFacts loads an adapter that package train wrote. It needs opts.Encoder to be the one that [Inspect] names.
func OpenFacts(folder string, opts Options) (*Facts, error) {
	file, err := os.ReadFile(filepath.Join(folder, tune.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: it was not trained for facts", folder, tune.FileName)
	}
	if err != nil {
		return nil, err
	}
	return adaptedFacts(folder, file, facts.PlainStack(), opts)
}

func adaptedFacts(name string, file []byte, stack facts.Stack, opts Options) (*Facts, error) {
	encoder, ok := model.Of(opts.Encoder)
	if !ok {
		return nil, fmt.Errorf("%s: the adapter needs its encoder, as package sbert opens it", name)
	}
	read, release, err := facts.Adapted(encoder, file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	hash := func() (string, error) {
		identity, err := encoder.Identity()
		return checksum.Fold(fmt.Sprintf("%x", sha256.Sum256(file)), identity), err
	}
	return newFacts(stack, secondReader{read, hash, func() error { release(); return nil }}, opts)
}

// An Entailer is a model that gives the chance that each premise entails its hypothesis.
type Entailer interface {
	Entails(ctx context.Context, premises, hypotheses []string) ([]float64, error)
	Hash() (string, error)
	Close() error
}

// EntailmentFacts returns a reader that also asks e whether the sentences that bear most on a headline entail it. It closes e.
func EntailmentFacts(e Entailer, opts Options) (*Facts, error) {
	return newFacts(facts.PlainStack(), secondReader{facts.Entailment(e.Entails), e.Hash, e.Close}, opts)
}

func newFacts(stack facts.Stack, second secondReader, opts Options) (*Facts, error) {
	reader, err := facts.NewReader(second.read, opts.pool())
	if err != nil {
		return nil, err
	}
	return &Facts{reader, stack, second}, nil
}

// Classify scores each input. Its findings are on words that no rule explains,
// and a headline with a fact finding scores under 0.5.
func (f *Facts) Classify(ctx context.Context, inputs []Input) ([]Output, error) {
	claims := make([]facts.Claim, len(inputs))
	for i, in := range inputs {
		claims[i] = facts.Claim{Headline: in.Headline, Article: in.Article, Findings: in.Findings, Aliases: in.Aliases}
	}
	opinions, err := f.reader.Read(ctx, claims)
	if err != nil {
		return nil, err
	}
	outputs := make([]Output, len(inputs))
	for i, o := range opinions {
		v := f.stack.Judge(o, inputs[i].Language)
		outputs[i] = Output{Score: v.Score, Findings: v.Findings, Confirmed: v.Confirmed}
	}
	return outputs, nil
}

// Hash identifies all the weights that the reader uses.
func (f *Facts) Hash() (second string, err error) {
	if f.second.hash != nil {
		second, err = f.second.hash()
	}
	return facts.Hash(f.stack, second), err
}

// Close closes the reader's second model, if it has one.
func (f *Facts) Close() error {
	if f.second.close == nil {
		return nil
	}
	return f.second.close()
}
