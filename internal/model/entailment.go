package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gattina/internal/bert"
)

// An Entailment is a classifier of pairs that says whether one text follows from another.
type Entailment struct {
	*Classifier
	label int
}

// OpenEntailment loads a pair classifier that has a label named "entailment", in any letter case.
func OpenEntailment(folder string, opts Options) (*Entailment, error) {
	c, err := OpenClassifier(folder, "", opts)
	if err != nil {
		return nil, err
	}
	label := slices.IndexFunc(c.Labels, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "entailment") })
	switch {
	case label < 0:
		err = fmt.Errorf(`%s: none of the labels %q is "entailment"; use an entailment (NLI) model, or name its labels in id2label, in config.json`, folder, c.Labels)
	case c.join("", "").Second > 0 && opts.Engine.Load != nil:
		err = fmt.Errorf("the %s engine cannot mark the second text of a pair; use the default engine", opts.Engine)
	default:
		return &Entailment{c, label}, nil
	}
	c.Close()
	return nil, err
}

// Entails returns the chance that each premise entails its hypothesis.
func (e *Entailment) Entails(ctx context.Context, premises, hypotheses []string) ([]float64, error) {
	logits, err := e.PairLogits(ctx, premises, hypotheses)
	chances := make([]float64, len(logits))
	for i := range logits {
		chances[i] = e.Chance(logits[i], e.label)
	}
	return chances, err
}

// Hash returns the model's identity, since its labels and tokenizer matter as much as its weights.
func (e *Entailment) Hash() (string, error) { return e.Identity() }

// PairLogits returns the logits of each pair of texts. Where a pair is past the length
// limit, its longer text is cut first, as in Hugging Face's tokenizers.
func (c *Classifier) PairLogits(ctx context.Context, firsts, seconds []string) ([][]float32, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	inputs := make([]bert.Input, len(firsts))
	err := c.Options.Pool.For(ctx, len(inputs), func(i int) { inputs[i] = c.join(firsts[i], seconds[i]) })
	if err != nil {
		return nil, err
	}
	return c.forward(ctx, inputs)
}

func (c *Classifier) join(first, second string) bert.Input {
	limit := len(c.Tokenizer.Wrap(nil)) + c.maxPieces
	pair := c.Tokenizer.Join(c.Tokenize(first), c.Tokenize(second), limit)
	if c.Config.TokenTypes == 1 { // as XLM-R has, whatever its tokenizer's template says
		return bert.Input{IDs: pair.IDs}
	}
	return bert.Input{IDs: pair.IDs, Second: pair.SecondType}
}
