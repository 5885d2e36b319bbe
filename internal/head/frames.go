package head

import "gattina/internal/lexical"

// A role is the part that a content word plays, as far as the article shows it.
type role uint64

const (
	absent    role = iota + 1 // the headline's own word
	inflected                 // the article has it in another form
	present
	keyword
	roles
)

// keywordProminence parts an article's keywords from its other words.
const keywordProminence = 0.4

func (p *Pair) roleOf(t *term) role {
	switch {
	case t.related == 0:
		return absent
	case t.count == 0:
		return inflected
	case p.article.prominence(t) > keywordProminence:
		return keyword
	}
	return present
}

// frameRarity is the most at which a word can belong to a frame, and not to its subject.
const frameRarity = 0.55

// FrameFeatures describes what a headline puts round the words that it takes
// from the article. "Il caso X: cosa sappiamo su Y e Z" looks the same here for
// every article, and a headline that states something does not.
func (p *Pair) FrameFeatures() []uint32 {
	// Four views of each token, from the most to the least detailed. The zeros at the ends stand for those of the headline.
	words, endings, classes, ties := []uint64{0}, []uint64{0}, []uint64{0}, []uint64{0}
	terms := p.terms
	for _, token := range p.headline {
		word := lexical.Hash(token.Lower)
		end, class, tie := word, word, word
		if token.Shape != lexical.Mark {
			if len(terms) == 0 {
				break
			}
			t := &terms[0]
			terms = terms[1:]
			r, copied := p.roleOf(t), uint64(min(t.phrase, 3))
			if tie = copied; t.isContent() && !lexical.IsLittle(token.Lower) || t.rarity > frameRarity || t.shape == lexical.Number {
				class = uint64(roles)*uint64(t.shape) + uint64(r)
				end, tie = ending(token, 2)+uint64(min(r, present)), class<<3|copied<<1|uint64(one(t.linked))
			}
			if r == keyword || t.rarity > frameRarity {
				word = class
			}
		}
		words, endings, classes, ties = append(words, word), append(endings, end), append(classes, class), append(ties, tie)
	}
	words, endings, classes, ties = append(words, 0), append(endings, 0), append(classes, 0), append(ties, 0)

	features := make([]uint32, 0, 14*len(words))
	features = lexical.AppendGrams(features, 30, words, 1, 2, 3)
	features = lexical.AppendGrams(features, 31, endings, 1, 2)
	features = lexical.AppendGrams(features, 32, classes, 2, 3, 4)
	features = lexical.AppendGrams(features, 33, ties, 1, 2, 3)
	for i := 1; i < len(words)-1; i++ {
		features = append(features, lexical.Feature(34, words[i], classes[i]), lexical.Feature(35, classes[i-1], ties[i]), lexical.Feature(36, endings[i], classes[i+1]))
	}
	return features
}
