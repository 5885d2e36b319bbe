package head

import (
	"context"
	"strings"

	"gattina/internal/pool"
)

// ReadStyle reads headlines for NS. The encoder, which may be nil, sees them in plain type.
func ReadStyle(ctx context.Context, threads *pool.Pool, encoder Encoder, texts []string) ([]Headline, [][]float32, error) {
	headlines, plain := make([]Headline, len(texts)), make([]string, len(texts))
	err := threads.For(ctx, len(texts), func(i int) {
		if headlines[i] = NewHeadline(texts[i]); encoder != nil {
			plain[i] = headlines[i].String()
		}
	})
	if err != nil {
		return nil, nil, err
	}
	embeddings, err := Embed(ctx, encoder, plain)
	return headlines, embeddings, err
}

// Natural returns the NS score of a headline, given its embedding if the head has an encoder.
func (h *Head) Natural(headline Headline, embedding []float32) float64 {
	const benefitOfDoubt = 1.5 // real headlines are terse
	human := Sigmoid(h.Words.logit(StyleFeatures(headline)) + h.Net.Logit(embedding))
	return human * gate(h.grammar(headline)+benefitOfDoubt) * variety(headline)
}

// StyleFeatures describes how a headline is written. Names and numbers count
// by their shape alone, since they tell of the topic and the date.
func StyleFeatures(h Headline) []uint32 {
	words := h.view(func(t token) uint64 {
		if t.shape == lowerCase || t.shape == mark || len(t.lower) <= 3 && t.shape == capitalised {
			return hash(t.text)
		}
		return uint64(t.shape)
	})
	endings := h.view(func(t token) uint64 {
		if t.shape != lowerCase {
			return t.outline()
		}
		return t.ending(2)
	})
	features := make([]uint32, 0, 24*len(words))
	features = appendGrams(features, 0, words, 1, 2)
	features = appendGrams(features, 1, endings, 1, 2)
	features = appendGrams(features, 2, h.view(token.outline), 2, 3, 4)

	var marks strings.Builder
	letters := 0
	for _, t := range h {
		letters += len(t.text)
		switch {
		case t.shape == mark && t.text != "'":
			marks.WriteString(t.text)
		case t.shape == lowerCase && len(t.lower) > 3:
			padded := " " + t.lower[:min(len(t.lower), 24)] + " "
			for i := 0; i+4 <= len(padded); i++ {
				features = append(features, feature(3, hash(padded[i:i+4])))
			}
		}
	}
	features = append(features, feature(4, hash(marks.String())))
	// A count sets one feature for each step that it reaches, so near counts weigh alike.
	for kind, count := range []int{
		letters / 6,
		h.count(func(t token) bool { return t.shape == capitalised }),
		h.count(func(t token) bool { return t.shape == lowerCase && len(t.lower) > 8 }),
	} {
		for step := range min(count, 24) {
			features = append(features, feature(5, uint64(kind), uint64(step)))
		}
	}
	return features
}
