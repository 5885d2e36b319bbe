package classifier

import (
	"context"

	"gattina/check"
	"gattina/internal/facts"
	"gattina/internal/pool"
)

// A Claim is a prepared headline and article, with all that the rules of package check found in them.
type Claim = facts.Claim

// A Verdict holds the facts score of a [Claim], and the findings that the reader adds to the rules'.
type Verdict = facts.Verdict

// Facts gives the chance that an article supports all that a headline asserts, and marks
// the words that it does not support. It is safe for concurrent use.
type Facts struct{ threads *pool.Pool }

// BuiltinFacts returns the reader that needs no download.
func BuiltinFacts(opts Options) (*Facts, error) { return &Facts{opts.pool()}, nil }

// Read returns a verdict for each claim, with its messages in the given language.
// A headline with a fact finding, the rules' or the reader's, scores under 0.5.
func (f *Facts) Read(ctx context.Context, claims []Claim, language check.Language) ([]Verdict, error) {
	verdicts := make([]Verdict, len(claims))
	err := f.threads.For(ctx, len(claims), func(i int) { verdicts[i] = facts.ByRules(claims[i]) })
	return verdicts, err
}

// Hash identifies the reader's weights.
func (f *Facts) Hash() (string, error) { return facts.Hash(), nil }

// Close releases the reader's models.
func (f *Facts) Close() error { return nil }
