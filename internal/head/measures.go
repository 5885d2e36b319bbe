package head

import (
	"math"

	"gattina/internal/lexical"
)

// A measure says how far something holds for a term. The inputs of the nets are sums of measures.
type measure func(t *term) float64

func rarity(t *term) float64   { return t.rarity }
func found(t *term) float64    { return t.likeness }
func missing(t *term) float64  { return 1 - t.likeness }
func exact(t *term) float64    { return one(t.count > 0) }
func frequent(t *term) float64 { return float64(t.related) / float64(t.related+2) }
func linked(t *term) float64   { return one(t.linked) }

func is(s lexical.Shape) measure { return func(t *term) float64 { return one(t.shape == s) } }
func inPhrase(words int) measure { return func(t *term) float64 { return one(t.phrase >= words) } }
func times(a, b measure) measure { return func(t *term) float64 { return a(t) * b(t) } }

func early(words float64) measure {
	return func(t *term) float64 { return one(t.related > 0) * math.Exp(-float64(t.first)/words) }
}

func shareOf(of measure) func(*Pair) float64 { return func(p *Pair) float64 { return p.share(of) } }

func amountOf(of measure) func(*Pair) float64 {
	return func(p *Pair) float64 { return math.Log1p(p.mass(of)) }
}

func alone(of measure) func(*Pair, *term) float64 {
	return func(_ *Pair, t *term) float64 { return of(t) }
}

const tiny = 1e-3 // keeps a divisor from 0

func (m match) words() float64 { return float64(len(m.terms)) + tiny }

func (m match) sum(of measure) (total float64) {
	for i := range m.terms {
		total += of(&m.terms[i])
	}
	return total
}

// mass is the rarity of the terms, each counted as far as the measure says.
func (m match) mass(of measure) float64  { return m.sum(times(rarity, of)) }
func (m match) share(of measure) float64 { return m.mass(of) / (m.sum(rarity) + tiny) }

// tail returns the last four terms.
func (m match) tail() match { return match{terms: m.terms[max(0, len(m.terms)-4):]} }

func (m match) longestPhrase() (longest int) {
	for i := range m.terms {
		longest = max(longest, m.terms[i].phrase)
	}
	return longest
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
