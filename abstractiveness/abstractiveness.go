// Package abstractiveness measures how far a summary rewords its source, by the
// metrics of "Abstractiveness Metrics for Evaluating Text Summarization".
//
// With O, R and S the word counts of the source, the reference summary and the
// summary under test, and c the share of a summary that is copied from the source:
//
//	RA = 2RO/(R+O) × (1−c_R)³
//	SA = 2SO/(S+O) × (1−c_S)³
//	AR = (1−c_S)³ / ((1−c_R)³ + 1e-8)
//
// The paper leaves c open. Here it is the clipped n-gram precision against the
// source, or the longest common subsequence over the summary's length. Words
// are those of package rouge.
package abstractiveness

import (
	"context"

	"gattina/internal/overlap"
)

// An Overlap is a way to measure what a summary copies.
type Overlap int

// The three variants of each metric.
const (
	Unigrams = Overlap(overlap.Unigrams) // words
	Bigrams  = Overlap(overlap.Bigrams)  // pairs of adjacent words
	LCS      = Overlap(overlap.LCS)      // the longest common subsequence of words
)

// Options change what counts as copied. The zero value counts words as they are.
type Options struct {
	Overlap Overlap
	// Stem matches Italian words by their Snowball stems.
	Stem bool
}

// A Measure describes one summary against its source.
type Measure struct {
	Words, SourceWords int
	Copied             float64 // c, from 0 to 1
}

// Of measures a summary. It is not ok if either text is too short to hold an n-gram.
func Of(summary, source string, opts Options) (m Measure, ok bool) {
	match := overlap.Count(context.Background(), summary, source, overlap.Unit(opts.Overlap), opts.Stem)
	if !match.Defined() {
		return Measure{}, false
	}
	return Measure{match.Words, match.TargetWords, match.Precision()}, true
}

// Score returns RA for the measure of a reference, and SA for that of a summary under test.
func (m Measure) Score() float64 {
	words, source := float64(m.Words), float64(m.SourceWords)
	return 2 * words * source / max(words+source, 1) * m.novelty()
}

func (m Measure) novelty() float64 {
	novel := 1 - m.Copied
	return novel * novel * novel
}

// Ratio returns AR. It is not ok if the reference is wholly copied, when the ratio means nothing.
func Ratio(summary, reference Measure) (ar float64, ok bool) {
	if reference.Copied == 1 {
		return 0, false
	}
	return summary.novelty() / (reference.novelty() + 1e-8), true
}

// A Level says how soon someone should read a summary for invented content.
// It suits summaries of a sentence or more; in a headline, one word can change it.
type Level int

// The paper's levels.
const (
	Normal Level = iota // AR is 1 or less
	Look                // AR is above 1
	Urgent              // AR is above 2
)

// LevelOf returns the level for an AR.
func LevelOf(ar float64) Level {
	switch {
	case ar > 2:
		return Urgent
	case ar > 1:
		return Look
	}
	return Normal
}

// String returns "normal", "look" or "urgent".
func (l Level) String() string {
	switch l {
	case Urgent:
		return "urgent"
	case Look:
		return "look"
	}
	return "normal"
}
