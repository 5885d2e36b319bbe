package pair

import (
	"math"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"
)

// The encoder's time grows with what it reads, so it reads only the passages that bear most on the claim.
const (
	// EvidenceWords is how many words of an article are read: three or four passages.
	EvidenceWords = 72

	nameWeight    = 1.3  // a name or a figure points to its passage more surely than a common word
	repeatWeight  = 0.3  // a word that the evidence has already may stand in another role here
	leadWeight    = 1.25 // the opening says most of what a headline rewords
	leadPassages  = 2
	sentenceBonus = 0.45 // the rest of a chosen sentence often holds its subject or its speaker
	besideBonus   = 0.15 // and the next sentence what the headline says in other words
	lengthDamping = 25   // words; a passage of this length must bring twice as much as a very short one
)

// An overlap says which words of a claim occur in which passages of an article.
type overlap struct {
	article   *Text
	inPassage []uint64 // a bit for each word of the claim
	anywhere  uint64
	weights   []float64 // of each word of the claim: high if few passages have it
}

func newOverlap(claim *Text, words []word, article *Text) overlap {
	o := overlap{article: article, inPassage: make([]uint64, len(article.passages)), weights: make([]float64, len(words))}
	counts := make([]int, len(words))
	for p, passage := range article.passages {
		for _, other := range article.words[passage.first:passage.end] {
			for i := 0; other.content && i < len(words); i++ {
				if related(words[i], other) {
					o.inPassage[p] |= 1 << i
				}
			}
		}
		o.anywhere |= o.inPassage[p]
		for found := o.inPassage[p]; found != 0; found &= found - 1 {
			counts[bits.TrailingZeros64(found)]++
		}
	}
	for i, w := range words {
		o.weights[i] = 1 / math.Sqrt(float64(max(counts[i], 1)))
		if first, _ := utf8.DecodeRuneInString(claim.form(w)); !unicode.IsLower(first) {
			o.weights[i] *= nameWeight
		}
	}
	return o
}

// choose takes passages greedily, up to a number of words, and returns them in the article's order.
func (o overlap) choose(budget int) (chosen []int) {
	var covered uint64
	taken := make([]bool, len(o.article.passages))
	for {
		best, bestGain := -1, -1.0
		for p, passage := range o.article.passages {
			if words := passage.end - passage.first; words <= budget && !taken[p] {
				var near []int // few passages have a chosen one beside them, and the others need not look
				if taken[max(p-1, 0)] || taken[min(p+1, len(taken)-1)] {
					near = chosen
				}
				if gain := o.gain(p, covered, near) / float64(lengthDamping+words); gain > bestGain {
					best, bestGain = p, gain
				}
			}
		}
		if best < 0 || bestGain == 0 && len(chosen) > 0 {
			slices.Sort(chosen)
			return chosen
		}
		chosen, covered, taken[best] = append(chosen, best), covered|o.inPassage[best], true
		budget -= o.article.passages[best].end - o.article.passages[best].first
	}
}

// gain is what a passage would add to those chosen.
func (o overlap) gain(p int, covered uint64, chosen []int) (gain float64) {
	for found := o.inPassage[p]; found != 0; found &= found - 1 {
		if i := bits.TrailingZeros64(found); covered>>i&1 == 0 {
			gain += o.weights[i]
		} else {
			gain += repeatWeight * o.weights[i]
		}
	}
	if p < leadPassages {
		gain *= leadWeight
	}
	for _, other := range chosen {
		switch {
		case other != p-1 && other != p+1:
		case o.article.passages[other].sentence == o.article.passages[p].sentence:
			gain += sentenceBonus
		default:
			gain += besideBonus
		}
	}
	return gain
}
