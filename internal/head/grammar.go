package head

import (
	"math"
	"slices"
)

// GrammarFeatures describes the order of a headline's words, for the model
// that tells Italian from lists, shuffles, repetitions and other languages.
func GrammarFeatures(h Headline) []uint32 {
	words := h.view(func(t token) uint64 { return hash(t.lower) })
	short := h.view(func(t token) uint64 { return t.ending(1) })
	long := h.view(func(t token) uint64 { return t.ending(3) })
	// Capitals mark names only where some words lack them, and where the first has one.
	cased := len(h) > 0 && h[0].shape != lowerCase && slices.ContainsFunc(h, func(t token) bool { return t.shape == lowerCase })
	outline := h.view(func(t token) uint64 {
		if !cased && (t.shape == capitalised || t.shape == upperCase || t.shape == lowerCase) {
			t.shape = number + 1
		}
		return t.outline()
	})

	features := make([]uint32, 0, 12*len(words))
	features = appendGrams(features, 0, words, 1, 2)
	features = appendGrams(features, 1, short, 2, 3)
	features = appendGrams(features, 2, long, 1, 2)
	features = appendGrams(features, 3, outline, 2, 3)
	for i := 1; i < len(words); i++ {
		features = append(features, feature(4, words[i-1], outline[i]), feature(5, outline[i-1], words[i]))
		if i <= len(h) && len(h[i-1].lower) > 3 && slices.Contains(words[:i], words[i]) {
			features = append(features, feature(6), feature(7), feature(8))
		}
	}
	return features
}

// grammatical is the factor by which both scores fall when the words do not
// form Italian. It is 1 unless the model is fairly sure, as headlines are terse.
func (h *Head) grammatical(headline Headline) float64 {
	const benefitOfDoubt = 1.0
	return min(1, math.Exp(h.Grammar.logit(GrammarFeatures(headline))+benefitOfDoubt)) * variety(headline)
}

// variety is 1 unless more than half of the words repeat an earlier one.
func variety(h Headline) float64 {
	words, repeats := 0, 0
	for i, t := range h {
		if t.shape == mark {
			continue
		}
		if words++; slices.ContainsFunc(h[:i], func(earlier token) bool { return earlier.lower == t.lower }) {
			repeats++
		}
	}
	if 2*repeats <= words {
		return 1
	}
	return float64(words-repeats) / float64(words)
}
