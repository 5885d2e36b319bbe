package head

import (
	"math"
	"slices"

	"gattina/internal/lexical"
)

// GrammarFeatures describes the order of a headline's words, for the model
// that tells Italian from lists, shuffles, repetitions and other languages.
func GrammarFeatures(h lexical.Headline) []uint32 {
	words := h.View(func(t lexical.Token) uint64 { return lexical.Hash(t.Lower) })
	short := h.View(func(t lexical.Token) uint64 { return ending(t, 1) })
	long := h.View(func(t lexical.Token) uint64 { return ending(t, 3) })
	// Capitals mark names only where some words have them and some do not.
	lower := h.Count(func(t lexical.Token) bool { return t.Shape == lexical.LowerCase })
	cased := lower > 0 && h.Count(func(t lexical.Token) bool { return t.Shape == lexical.Capitalised }) > 0
	outlines := h.View(func(t lexical.Token) uint64 {
		switch {
		case !cased && t.Shape != lexical.Mark && t.Shape != lexical.Number:
			t.Shape = caseless
		case t.Shape == lexical.Capitalised:
			t.Lower = t.Text
		}
		return outline(t)
	})
	// A class is a little word, or else a shape with a last letter, which mostly gives gender and number.
	classes := h.View(func(t lexical.Token) uint64 {
		switch {
		case t.Shape == lexical.Mark || t.Shape != lexical.Number && lexical.IsLittle(t.Lower):
			return lexical.Hash(t.Lower)
		case t.Shape == lexical.Number || cased && t.Shape != lexical.LowerCase:
			return uint64(t.Shape)
		}
		return lexical.Hash(t.Lower[len(t.Lower)-1:]) + 2
	})

	features := make([]uint32, 0, 14*len(words))
	features = lexical.AppendGrams(features, 0, words, 1, 2)
	features = lexical.AppendGrams(features, 1, short, 2, 3)
	features = lexical.AppendGrams(features, 2, long, 1, 2)
	features = lexical.AppendGrams(features, 3, outlines, 2, 3)
	features = lexical.AppendGrams(features, 9, classes, 2, 3)
	for i := 1; i < len(words); i++ {
		features = append(features, lexical.Feature(4, words[i-1], classes[i]), lexical.Feature(5, classes[i-1], words[i]))
		if i <= len(h) && len(h[i-1].Lower) > 3 && slices.Contains(words[:i], words[i]) {
			features = append(features, lexical.Feature(6), lexical.Feature(7), lexical.Feature(8))
		}
	}
	return features
}

// gate turns a logit into a factor for a score: 1 from 0 up, and quickly less below.
func gate(logit float64) float64 { return math.Exp(1.5 * min(0, logit)) }

// variety is 1 unless more than half of the words repeat an earlier one.
func variety(h lexical.Headline) float64 {
	words, repeats := 0, 0
	for i, t := range h {
		if t.Shape == lexical.Mark {
			continue
		}
		if words++; slices.ContainsFunc(h[:i], func(earlier lexical.Token) bool { return earlier.Lower == t.Lower }) {
			repeats++
		}
	}
	if 2*repeats <= words {
		return 1
	}
	return float64(words-repeats) / float64(words)
}

// caseless is the shape of every word in a headline whose capitals do not mark names.
const caseless = lexical.Number + 1

// outline keeps marks and short words, which carry the syntax, and reduces other words to their shape.
func outline(t lexical.Token) uint64 {
	if t.Shape == lexical.Mark || t.Shape != lexical.Number && len(t.Lower) <= 3 {
		return lexical.Hash(t.Lower)
	}
	return uint64(t.Shape)
}

// ending keeps short words, and the last n bytes of the others, which hold their inflection.
func ending(t lexical.Token, n int) uint64 {
	switch {
	case t.Shape == lexical.Number:
		return uint64(lexical.Number)
	case len(t.Lower) <= 4:
		return lexical.Hash(t.Lower)
	}
	return lexical.Hash(t.Lower[len(t.Lower)-n:]) + 1
}
