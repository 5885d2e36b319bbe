package head

import (
	"math"

	"gattina/internal/lexical"
)

// Fit returns the HA score of a headline, given its embedding if the head has an encoder.
//
// One net judges the match. Lists of keywords and copied sentences match best
// of all, so a second net looks for those, and can only lower the score.
// Paraphrases match worst, so a third looks for those, and can only raise it.
func (h *Head) Fit(headline lexical.Headline, embedding []float32, a *Article) float64 {
	const mostReworded = 0.55 // meaning alone passes a headline, but cannot tell a story from its sequel
	f := h.Features(headline, embedding, a)
	score := lexical.Sigmoid(h.Match.Logit(f.Match))
	if h.Encoder != "" {
		score += (1 - score) * mostReworded * lexical.Sigmoid(2*h.Reworded.Logit(f.Match))
	}
	return score * max(f.least, gate(h.Tricks.Logit(f.Tricks))) * variety(headline)
}

// Features describes how a headline meets an article, for each of HA's nets.
type Features struct {
	Match, Tricks []float32
	least         float64 // of the score, the share that a trick keeps
}

// Features returns those of a headline, given its embedding if the head has an encoder.
func (h *Head) Features(headline lexical.Headline, embedding []float32, a *Article) Features {
	m := h.match(headline, a)
	fit := m.matchFeatures(a)
	if h.Encoder != "" {
		fit = append(fit, meaningFeatures(embedding, a)...)
	}
	return Features{lexical.Narrow(fit), lexical.Narrow(m.trickFeatures(h.Grammar.Logit(GrammarFeatures(headline)))), m.least()}
}

// least lets a copied clause as short as a headline pass, if behind a good
// title. Any other trick is still nearer the mark than another story's title.
func (m match) least() float64 {
	if copied, words := m.longestPhrase(), len(m.terms); words <= 14 && copied >= 4 && 3*copied >= 2*words {
		return 0.6
	}
	return 0.1
}

func (m match) longestPhrase() (longest int) {
	for _, t := range m.terms {
		longest = max(longest, t.phrase)
	}
	return longest
}

const tiny = 1e-3 // keeps a divisor from 0

func (m match) sum(value func(t term) float64) (total float64) {
	for _, t := range m.terms {
		total += value(t)
	}
	return total
}

// mass is the rarity of the terms, each counted as far as value says.
func (m match) mass(value func(t term) float64) float64 {
	return m.sum(func(t term) float64 { return t.rarity * value(t) })
}

func (m match) share(value func(t term) float64) float64 {
	return m.mass(value) / (m.mass(whole) + tiny)
}

func whole(term) float64      { return 1 }
func found(t term) float64    { return t.likeness }
func missing(t term) float64  { return 1 - t.likeness }
func exact(t term) float64    { return one(t.count > 0) }
func frequent(t term) float64 { return float64(t.kin) / float64(t.kin+2) }
func linked(t term) float64   { return one(t.linked) }

func inPhrase(words int) func(term) float64 {
	return func(t term) float64 { return one(t.phrase >= words) }
}

func early(words float64) func(term) float64 {
	return func(t term) float64 { return one(t.kin > 0) * math.Exp(-float64(t.first)/words) }
}

func (m match) matchFeatures(a *Article) []float64 {
	all := m.mass(whole) + tiny
	squares := m.mass(func(t term) float64 { return t.rarity }) + tiny
	amount := func(s lexical.Shape, value func(t term) float64) float64 {
		return math.Log1p(m.mass(func(t term) float64 { return one(t.Shape == s) * value(t) }))
	}
	cosine := m.mass(func(t term) float64 { return t.rarity * sublinear(t.count) }) / (math.Sqrt(squares)*a.norm + tiny)
	return []float64{
		// How much of the headline is in the article: words, names and numbers.
		m.share(found), m.share(exact),
		m.mass(func(t term) float64 { return t.rarity * t.likeness }) / squares,
		amount(lexical.LowerCase, found), amount(lexical.LowerCase, missing),
		amount(lexical.Capitalised, found), amount(lexical.Capitalised, missing),
		amount(lexical.Number, found), amount(lexical.Number, missing),
		// Whether the article is about them.
		m.share(frequent), math.Sqrt(cosine), m.share(early(25)), m.share(early(150)),
		// Whether they stand together there.
		m.nearby[0] / all, m.nearby[1] / all, m.nearby[2] / all,
		m.share(inPhrase(2)), m.share(inPhrase(3)), m.share(linked),
		// What the rest should be read against.
		math.Log1p(all), math.Log(float64(min(max(len(a.Stems), 50), 2000))),
	}
}

func (m match) trickFeatures(grammar float64) []float64 {
	words := float64(len(m.terms)) + tiny
	longest, lastFour := m.longestPhrase(), match{terms: m.terms[max(0, len(m.terms)-4):]}
	return []float64{
		min(max(grammar, -8), 4),
		m.share(exact), one(m.sum(exact) == float64(len(m.terms))), m.share(frequent), m.share(early(25)),
		m.share(inPhrase(2)), m.share(inPhrase(3)), m.share(linked), m.nearby[1] / (m.mass(whole) + tiny),
		lastFour.mass(frequent), lastFour.share(exact), lastFour.share(inPhrase(2)),
		float64(longest) / words, one(longest == len(m.terms)), math.Log1p(float64(max(0, longest-5))),
		math.Log1p(words),
		m.sum(func(t term) float64 { return one(t.rarity <= contentRarity) }) / words,
		m.share(func(t term) float64 { return one(t.Shape == lexical.LowerCase) }),
	}
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
