// Package overlap counts the words that two texts share.
package overlap

import (
	"context"
	"math/bits"
	"slices"
)

// A Unit is what gets counted.
type Unit int

// N-grams are clipped: each counts as often as the text with fewer of it has it.
const (
	Unigrams Unit = iota
	Bigrams
	LCS // words of the longest common subsequence
)

// A Match is the overlap of a text with a target.
type Match struct {
	Unit               Unit
	Shared             int
	Words, TargetWords int
}

// Precision returns the share of the text's units that the target has.
func (m Match) Precision() float64 { return m.share(m.Words) }

// Recall returns the share of the target's units that the text has.
func (m Match) Recall() float64 { return m.share(m.TargetWords) }

// F1 returns the harmonic mean of precision and recall.
func (m Match) F1() float64 {
	if m.Shared == 0 {
		return 0
	}
	p, r := m.Precision(), m.Recall()
	return 2 * p * r / (p + r)
}

// Defined reports whether both texts are long enough to hold a unit.
func (m Match) Defined() bool { return m.units(min(m.Words, m.TargetWords)) > 0 }

func (m Match) share(words int) float64 { return float64(m.Shared) / float64(max(m.units(words), 1)) }

func (m Match) units(words int) int {
	if m.Unit == Bigrams {
		return words - 1
	}
	return words
}

// Count matches the words, or the stems, of two texts, in memory linear in
// their length. If ctx ends, it returns early with a meaningless result.
func Count(ctx context.Context, text, target string, unit Unit, stem bool) Match {
	if ctx.Err() != nil {
		return Match{}
	}
	p := newPair(ctx, text, target, stem)
	defer p.release()
	m := Match{Unit: unit, Words: len(p.short), TargetWords: len(p.long)}
	if p.swapped {
		m.Words, m.TargetWords = m.TargetWords, m.Words
	}
	switch unit {
	case Unigrams:
		m.Shared = p.unigrams()
	case Bigrams:
		m.Shared = p.bigrams()
	case LCS:
		m.Shared = p.lcs(ctx)
	}
	return m
}

func (p *pair) unigrams() (shared int) {
	left := p.perWord()
	for _, id := range p.short {
		left[id]++
	}
	for _, id := range p.long {
		if left[id] > 0 {
			left[id]--
			shared++
		}
	}
	return shared
}

func (p *pair) bigrams() (shared int) {
	left := make(map[[2]wordID]int, len(p.short))
	for i := range len(p.short) - 1 {
		left[[2]wordID(p.short[i:])]++
	}
	for i := range len(p.long) - 1 {
		if bigram := [2]wordID(p.long[i:]); bigram[0] != unknown && bigram[1] != unknown && left[bigram] > 0 {
			left[bigram]--
			shared++
		}
	}
	return shared
}

// lcs is the bit-parallel algorithm of Crochemore and others (2001): a zero bit
// of row marks a word of the short text at which the subsequence grows. Taking
// 64 of those words at a time needs one mask a word, not a table of them.
func (p *pair) lcs(ctx context.Context) (length int) {
	masks := p.perWord()
	p.carries = zeroed(p.carries, len(p.long))
	carries := p.carries
	for block := range slices.Chunk(p.short, 64) {
		if ctx.Err() != nil {
			break
		}
		for i, id := range block {
			masks[id] |= 1 << i
		}
		row := ^uint64(0)
		for i, id := range p.long {
			sum, carry := bits.Add64(row, row&masks[id], uint64(carries[i]))
			row, carries[i] = sum|row&^masks[id], uint8(carry)
		}
		length += bits.OnesCount64(^row)
		for _, id := range block {
			masks[id] = 0
		}
	}
	return length
}
