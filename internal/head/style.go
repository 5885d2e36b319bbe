package head

import (
	"context"
	"math"
	"strings"

	"gattina/internal/pool"
	"gattina/internal/vector"
)

// ReadHeadlines splits and embeds headlines. The encoder, which may be nil, sees them in plain type.
func ReadHeadlines(ctx context.Context, threads *pool.Pool, encoder Encoder, texts []string) ([]Headline, [][]float32, error) {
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

// An Expert tells human titles from those of one LLM. LLMs stray from
// journalists in opposite ways, which would cancel out in a single linear model.
type Expert struct {
	Style   Table     `json:"style"`             // weights of [StyleFeatures]
	Meaning []float32 `json:"meaning,omitempty"` // weights of the embedding
}

// Natural returns the NS score of a headline, given its embedding if the head has an encoder.
func (h *Head) Natural(headline Headline, embedding []float32) float64 {
	const benefitOfDoubt = 1.5 // real headlines are terse
	features, grammar := StyleFeatures(headline)
	if headline.count(func(t token) bool { return t.text != t.lower }) == 0 {
		features, _ = StyleFeatures(headline.inSentenceCase()) // or the missing capital would pass for a human's habit
	}
	italian := gate(h.Grammar.logit(grammar) + benefitOfDoubt)
	if foreign(headline) {
		italian = min(italian, 0.1)
	}
	return Sigmoid(h.Human(features, embedding)) * italian * variety(headline)
}

// Human returns the log-odds of a journalist against any of the experts' LLMs.
func (h *Head) Human(features []uint32, embedding []float32) float64 {
	against := 0.0
	for _, e := range h.Experts {
		against += math.Exp(-e.Style.logit(features) - vector.Dot(e.Meaning, embedding))
	}
	return -math.Log(against)
}

// StyleFeatures describes how a headline is written. They start with its
// [GrammarFeatures], which it also returns.
func StyleFeatures(h Headline) (features, grammar []uint32) {
	grammar = GrammarFeatures(h)
	// Names and numbers count by their shape here, since they tell of the topic and the date.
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
	plain := h.String()
	plain = plain[:min(len(plain), 8*maxTokens)]
	features = append(make([]uint32, 0, len(grammar)+10*len(words)+3*len(plain)+96), grammar...)
	features = appendGrams(features, 10, words, 1, 2)
	features = appendGrams(features, 11, endings, 1, 2)
	features = appendGrams(features, 12, h.view(token.outline), 2, 3, 4)
	var latest uint64 // the bytes read so far, the last one lowest
	for i := range len(plain) {
		latest = latest<<8 | uint64(plain[i])
		features = append(features, feature(13, latest&(1<<24-1)), feature(14, latest&(1<<32-1)), feature(15, latest&(1<<40-1)))
	}

	var marks strings.Builder
	for _, t := range h {
		if t.shape == mark && t.text != "'" {
			marks.WriteString(t.text)
		}
	}
	features = append(features, feature(16, hash(marks.String())))
	features = appendClauses(features, h)
	// A count sets one feature for each step that it reaches, so near counts weigh alike.
	for kind, count := range []int{
		len(plain) / 7,
		h.count(func(t token) bool { return t.shape == capitalised }),
		h.count(func(t token) bool { return t.shape == lowerCase && len(t.lower) > 8 }),
	} {
		for step := range min(count, 20) {
			features = append(features, feature(17, uint64(kind), uint64(step)))
		}
	}
	return features, grammar
}

// appendClauses describes the rhythm: how many words stand between each kind of mark and the next.
func appendClauses(features []uint32, h Headline) []uint32 {
	var opener, words uint64
	end := func(closer uint64) {
		for step := range min(words, 12) + 1 {
			f := feature(18, opener, closer, step)
			features = append(features, f, f) // twice, to be heard among the n-grams
		}
		opener, words = closer, 0
	}
	for _, t := range h {
		if t.shape != mark {
			words++
		} else if strings.ContainsAny(t.text, `,:;."?!`) {
			end(hash(t.text))
		}
	}
	end(0)
	return features
}
