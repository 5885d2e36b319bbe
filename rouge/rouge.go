// Package rouge measures how many words a candidate text shares with a
// reference, by ROUGE-L, ROUGE-1 and ROUGE-2 (Lin, 2004).
//
// A word is a run of letters, marks and digits, in NFC and lower case, in any
// script that puts spaces between words. Accents count, and every apostrophe
// splits. On ASCII text the scores are those of Google's rouge-score.
package rouge

import (
	"context"

	"gattina/internal/overlap"
)

// A Score has three values from 0 to 1. All are 0 if either text is too short to compare.
type Score struct {
	Precision float64 // the share of the candidate that is in the reference
	Recall    float64 // the share of the reference that is in the candidate
	F1        float64 // their harmonic mean
}

// Options change how words are matched. The package's functions use the zero value.
type Options struct {
	// Stem matches Italian words by their Snowball stems, so that "ministro" matches "ministri".
	Stem bool
}

// L returns ROUGE-L, from the longest common subsequence of the words of the two
// whole texts. It takes linear memory, and a step for each 64 pairs of words.
func L(candidate, reference string) Score { return Options{}.L(candidate, reference) }

// One returns ROUGE-1, from the shared words.
func One(candidate, reference string) Score { return Options{}.One(candidate, reference) }

// Two returns ROUGE-2, from the shared pairs of adjacent words.
func Two(candidate, reference string) Score { return Options{}.Two(candidate, reference) }

// L is the function [L] with these options.
func (o Options) L(candidate, reference string) Score {
	return o.score(candidate, reference, overlap.LCS)
}

// One is the function [One] with these options.
func (o Options) One(candidate, reference string) Score {
	return o.score(candidate, reference, overlap.Unigrams)
}

// Two is the function [Two] with these options.
func (o Options) Two(candidate, reference string) Score {
	return o.score(candidate, reference, overlap.Bigrams)
}

func (o Options) score(candidate, reference string, unit overlap.Unit) Score {
	m := overlap.Count(context.Background(), candidate, reference, unit, o.Stem)
	return Score{m.Precision(), m.Recall(), m.F1()}
}
