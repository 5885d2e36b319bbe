package head

import (
	"strings"

	"gattina/internal/lexical"
)

// StyleFeatures describes how a headline is written. They start with its
// [GrammarFeatures], which it also returns.
func StyleFeatures(h lexical.Headline) (features, grammar []uint32) {
	grammar = GrammarFeatures(h)
	// Names and numbers count by their shape here, since they tell of the topic and the date.
	words := h.View(func(t lexical.Token) uint64 {
		if t.Shape == lexical.LowerCase || t.Shape == lexical.Mark || len(t.Lower) <= 3 && t.Shape == lexical.Capitalised {
			return lexical.Hash(t.Text)
		}
		return uint64(t.Shape)
	})
	endings := h.View(func(t lexical.Token) uint64 {
		if t.Shape != lexical.LowerCase {
			return outline(t)
		}
		return ending(t, 2)
	})
	plain := h.String()
	plain = plain[:min(len(plain), 8*lexical.MaxTokens)]
	features = append(make([]uint32, 0, len(grammar)+10*len(words)+3*len(plain)+96), grammar...)
	features = lexical.AppendGrams(features, 10, words, 1, 2)
	features = lexical.AppendGrams(features, 11, endings, 1, 2)
	features = lexical.AppendGrams(features, 12, h.View(outline), 2, 3, 4)
	var latest uint64 // the bytes read so far, the last one lowest
	for i := range len(plain) {
		latest = latest<<8 | uint64(plain[i])
		features = append(features, lexical.Feature(13, latest&(1<<24-1)), lexical.Feature(14, latest&(1<<32-1)), lexical.Feature(15, latest&(1<<40-1)))
	}

	var marks strings.Builder
	for _, t := range h {
		if t.Shape == lexical.Mark && t.Text != "'" {
			marks.WriteString(t.Text)
		}
	}
	features = append(features, lexical.Feature(16, lexical.Hash(marks.String())))
	features = appendClauses(features, h)
	// A count sets one feature for each step that it reaches, so near counts weigh alike.
	for kind, count := range []int{
		len(plain) / 7,
		h.Count(func(t lexical.Token) bool { return t.Shape == lexical.Capitalised }),
		h.Count(func(t lexical.Token) bool { return t.Shape == lexical.LowerCase && len(t.Lower) > 8 }),
	} {
		for step := range min(count, 20) {
			features = append(features, lexical.Feature(17, uint64(kind), uint64(step)))
		}
	}
	return features, grammar
}

// appendClauses describes the rhythm: how many words stand between each kind of mark and the next.
func appendClauses(features []uint32, h lexical.Headline) []uint32 {
	var opener, words uint64
	end := func(closer uint64) {
		for step := range min(words, 12) + 1 {
			f := lexical.Feature(18, opener, closer, step)
			features = append(features, f, f) // twice, to be heard among the n-grams
		}
		opener, words = closer, 0
	}
	for _, t := range h {
		if t.Shape != lexical.Mark {
			words++
		} else if strings.ContainsAny(t.Text, `,:;."?!`) {
			end(lexical.Hash(t.Text))
		}
	}
	end(0)
	return features
}
