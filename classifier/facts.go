package classifier

import (
	"context"

	"gattina/internal/facts"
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
		claims[i] = facts.Claim{Headline: in.Headline, Article: in.Article, Findings: in.Findings}
	}
	opinions, err := f.reader.Read(ctx, claims)
	if err != nil {
		return nil, err
	}
	outputs := make([]Output, len(inputs))
	for i, o := range opinions {
		v := f.stack.Judge(o, inputs[i].Language)
		outputs[i] = Output{Score: v.Score, Findings: v.Findings}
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
