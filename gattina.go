// Package gattina judges Italian news headlines in-process, with the metrics
// of the GATTINA benchmark and the abstractiveness metrics RA, SA and AR.
//
// [Open] returns a [Judge], which scores any number of items, from any number
// of goroutines.
package gattina

import "context"

// An Item is a headline to judge. Article and Reference (the human headline)
// are optional: the metrics that need a missing one are absent from the result.
type Item struct{ Headline, Article, Reference string }

// A Metric is the name of a score.
type Metric string

// A Note qualifies a result: it says why a score is 0 or absent, or that a text was cut.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// A Result holds the scores of one item.
type Result struct {
	// Scores has no entry for a metric whose inputs are missing. No score is NaN or infinite.
	Scores map[Metric]float64
	Notes  []Note
	// Signature names the models and settings behind the scores. Compare only results that share it.
	Signature string
}

// A Scorer returns one result for each item, in order, or an error that names the item.
type Scorer interface {
	Score(ctx context.Context, items ...Item) ([]Result, error)
}

// A Generator answers a prompt, as an LLM does.
type Generator interface {
	Generate(ctx context.Context, prompt string) (string, error)
}

// GeneratorFunc makes a [Generator] of a function.
type GeneratorFunc func(ctx context.Context, prompt string) (string, error)

// Generate calls f.
func (f GeneratorFunc) Generate(ctx context.Context, prompt string) (string, error) {
	return f(ctx, prompt)
}
