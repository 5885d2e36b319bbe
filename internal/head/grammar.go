package head

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// GrammarFeatures describes the order of a headline's words, for the model
// that tells Italian from lists, shuffles, repetitions and other languages.
func GrammarFeatures(h Headline) []uint32 {
	words := h.view(func(t token) uint64 { return hash(t.lower) })
	short := h.view(func(t token) uint64 { return t.ending(1) })
	long := h.view(func(t token) uint64 { return t.ending(3) })
	// Capitals mark names only where some words have them and some do not.
	lower := h.count(func(t token) bool { return t.shape == lowerCase })
	cased := lower > 0 && h.count(func(t token) bool { return t.shape == capitalised }) > 0
	outline := h.view(func(t token) uint64 {
		switch {
		case !cased && t.shape != mark && t.shape != number:
			t.shape = caseless
		case t.shape == capitalised:
			t.lower = t.text
		}
		return t.outline()
	})
	// A class is a little word, or else a shape with a last letter, which mostly gives gender and number.
	classes := h.view(func(t token) uint64 {
		switch {
		case t.shape == mark || t.shape != number && isLittle(t.lower):
			return hash(t.lower)
		case t.shape == number || cased && t.shape != lowerCase:
			return uint64(t.shape)
		}
		return hash(t.lower[len(t.lower)-1:]) + 2
	})

	features := make([]uint32, 0, 14*len(words))
	features = appendGrams(features, 0, words, 1, 2)
	features = appendGrams(features, 1, short, 2, 3)
	features = appendGrams(features, 2, long, 1, 2)
	features = appendGrams(features, 3, outline, 2, 3)
	features = appendGrams(features, 9, classes, 2, 3)
	for i := 1; i < len(words); i++ {
		features = append(features, feature(4, words[i-1], classes[i]), feature(5, classes[i-1], words[i]))
		if i <= len(h) && len(h[i-1].lower) > 3 && slices.Contains(words[:i], words[i]) {
			features = append(features, feature(6), feature(7), feature(8))
		}
	}
	return features
}

// isLittle tells articles, prepositions and conjunctions by their form: a word list could change under the weights.
func isLittle(word string) bool {
	return len(word) <= 3 || len(word) <= 5 && (strings.Contains(word, "ll") || strings.HasSuffix(word, "gli"))
}

// gate turns a logit into a factor for a score: 1 from 0 up, and quickly less below.
func gate(logit float64) float64 { return math.Exp(1.5 * min(0, logit)) }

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

// foreign reports whether too few words end as Italian ones do. The grammar
// knows only the foreign words that it has met, and Italian titles borrow many.
func foreign(h Headline) bool {
	isLower := func(t token) bool { return t.shape == lowerCase }
	judged, least := isLower, 0.6 // names end in anything
	if h.count(isLower) < 4 {
		judged, least = func(t token) bool { return t.shape != mark && t.shape != number }, 0.34
	}
	words := h.count(judged)
	italian := h.count(func(t token) bool {
		last, _ := utf8.DecodeLastRuneInString(t.lower)
		return judged(t) && (strings.ContainsRune("aeiouàèéìòù", last) || slices.Contains(clipped, t.lower) || slices.Contains(elided, t.lower))
	})
	return words >= 2 && italian == 0 || words >= 4 && float64(italian) < least*float64(words)
}

// clipped are the common Italian words that end in a consonant.
var clipped = []string{"il", "in", "un", "con", "per", "non", "del", "al", "nel", "dal", "sul", "col", "ed", "ad", "ex"}
