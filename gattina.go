// Package gattina judges Italian news headlines in-process, with the metrics
// of the GATTINA benchmark, the abstractiveness metrics RA, SA and AR, and a check
// of the headline's facts against its article.
//
// [Open] returns a [Judge], which scores any number of items, from any number
// of goroutines.
package gattina

import (
	"context"

	"gattina/check"
)

// An Item is a headline to judge. Article and Reference (the human headline)
// are optional: the metrics that need a missing one are absent from the result.
type Item struct {
	Headline, Article, Reference string
	// Field is set if Headline holds another text of the page, such as the standfirst.
	// It chooses the rules of style, and the findings name it.
	Field check.Field
}

// A Note qualifies a result: it says why a score is 0 or absent, or that a text was cut.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// A Result holds the scores and findings of one item.
type Result struct {
	// Scores has no entry for a metric whose inputs are missing. No score is NaN or infinite.
	Scores map[Metric]float64
	// Findings say what is wrong with the headline, gravest first. They come with [Facts]:
	// the slice is nil if that was not computed, and empty if nothing was found.
	Findings []check.Finding
	Notes    []Note
	// Signature names the models and settings behind the scores. Compare only results that share it.
	// [ParseSignature] reads it.
	Signature string
	// Err is set if this item alone could not be judged, as when an LLM reader's reply is of
	// no use. The result then has no scores and no findings, and must never count as a pass.
	Err error
}

// Has reports whether any of the findings is in a group.
func (r Result) Has(group check.Group) bool { return check.Report{Findings: r.Findings}.Has(group) }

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
