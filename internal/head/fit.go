package head

import (
	"math"
	"math/bits"
)

// Fit returns the HA score of a headline, given its embedding if the head has an encoder.
func (h *Head) Fit(headline Headline, embedding []float32, a *Article) float64 {
	return Sigmoid(h.Net.Logit(h.FitFeatures(headline, embedding, a))) * h.grammatical(headline)
}

// FitFeatures describes how a headline meets an article.
func (h *Head) FitFeatures(headline Headline, embedding []float32, a *Article) []float32 {
	values := h.match(headline, a).features(a)
	if h.Encoder != "" {
		values = append(values, meaningFeatures(embedding, a)...)
	}
	features := make([]float32, len(values))
	for i, v := range values {
		features[i] = float32(v)
	}
	return features
}

func (h *Head) fitFeatureCount() int { return len(h.FitFeatures(nil, nil, &Article{})) }

// maxTerms is how many words of a headline are looked for: one bit of a mask each.
const maxTerms = 48

// contentRarity parts words that carry content from articles, prepositions and the like.
const contentRarity = 0.12

// A term is a word of the headline, with what the article shows of it.
type term struct {
	stem        Stem
	shape       shape
	rarity      float64
	count       int     // of its stem
	kin         int     // count of the words that start with the same five letters
	likeness    float64 // of the closest word: 1 for the same stem
	first, last int     // places of its kin
	phrase      int     // the longest run of copied words that ends with it
}

type match struct {
	terms  []term
	nearby [len(spans)]float64 // the most rarity found within each span
}

// spans are the lengths, in words, of a clause, a sentence or two, and a few paragraphs.
var spans = [...]int{10, 35, 120}

// match finds the headline's words in one pass over the article.
func (h *Head) match(headline Headline, a *Article) match {
	m := match{terms: make([]term, 0, len(headline))}
	var byStart [256]uint64 // the terms that may share a word's first four letters
	slot := func(s Stem) uint32 { return uint32(s) * 0x9e3779b1 >> 24 }
	for _, t := range headline {
		if t.shape != mark && len(m.terms) < maxTerms {
			stem := stemOf(t.text)
			byStart[slot(stem)] |= 1 << len(m.terms)
			m.terms = append(m.terms, term{stem: stem, shape: t.shape, rarity: h.rarity(stem)})
		}
	}
	for place, stem := range a.Stems {
		content := false
		for mask := byStart[slot(stem)]; mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros64(mask)
			content = m.meet(i, a.Stems[:place+1]) && m.terms[i].rarity > contentRarity || content
		}
		if content {
			m.lookBack(place)
		}
	}
	return m
}

// meet notes how term i resembles the last word read, and reports whether they are kin.
func (m *match) meet(i int, read []Stem) bool {
	t, place := &m.terms[i], len(read)-1
	shared := bits.TrailingZeros64(uint64(t.stem^read[place])) / 8
	if shared < 4 || shared < 8 && t.shape == number {
		return false
	}
	t.likeness = max(t.likeness, [...]float64{4: 0.4, 0.7, 0.85, 0.9, 1}[shared])
	if shared == 4 {
		return false
	}
	if t.kin++; t.kin == 1 {
		t.first = place
	}
	t.last = place
	if shared == 8 {
		t.count++
		run := 1
		for run <= min(i, place) && m.terms[i-run].stem == read[place-run] {
			run++
		}
		t.phrase = max(t.phrase, run)
	}
	return true
}

func (m *match) lookBack(place int) {
	for s, span := range spans {
		found := 0.0
		for i := range m.terms {
			if t := &m.terms[i]; t.kin > 0 && place-t.last < span {
				found += t.rarity
			}
		}
		m.nearby[s] = max(m.nearby[s], found)
	}
}

func (m match) features(a *Article) []float64 {
	sum := func(value func(t term) float64) (total float64) {
		for _, t := range m.terms {
			total += value(t)
		}
		return total
	}
	const tiny = 1e-3
	words := float64(len(m.terms)) + tiny
	mass := sum(func(t term) float64 { return t.rarity }) + tiny
	squares := sum(func(t term) float64 { return t.rarity * t.rarity }) + tiny
	share := func(value func(t term) float64) float64 {
		return sum(func(t term) float64 { return t.rarity * value(t) }) / mass
	}
	found := func(t term) float64 { return t.likeness }
	missing := func(t term) float64 { return 1 - t.likeness }
	amount := func(s shape, value func(t term) float64) float64 {
		return math.Log1p(sum(func(t term) float64 { return one(t.shape == s) * t.rarity * value(t) }))
	}
	early := func(words float64) float64 {
		return share(func(t term) float64 { return one(t.kin > 0) * math.Exp(-float64(t.first)/words) })
	}
	longest := 0
	for _, t := range m.terms {
		longest = max(longest, t.phrase)
	}
	return []float64{
		// How much of the headline is in the article.
		share(found),
		share(func(t term) float64 { return one(t.count > 0) }),
		sum(func(t term) float64 { return t.rarity * t.rarity * t.likeness }) / squares,
		sum(found) / words,
		amount(lowerCase, found), amount(lowerCase, missing),
		amount(capitalised, found), amount(capitalised, missing),
		amount(number, found), amount(number, missing),
		// Whether the article dwells on those words.
		share(func(t term) float64 { return float64(t.kin) / float64(t.kin+2) }),
		sum(func(t term) float64 { return t.rarity * t.rarity * sublinear(t.count) }) / (math.Sqrt(squares)*a.norm + tiny),
		early(25), early(150),
		// Whether they stand together there.
		m.nearby[0] / mass, m.nearby[1] / mass, m.nearby[2] / mass,
		share(func(t term) float64 { return one(t.phrase >= 2) }),
		share(func(t term) float64 { return one(t.phrase >= 3) }),
		// What gives away a copied sentence, or a list.
		float64(longest) / words,
		one(longest >= 6 && longest == len(m.terms)),
		math.Log1p(float64(max(0, longest-5))),
		math.Log1p(float64(max(0, len(m.terms)-20))),
		sum(func(t term) float64 { return one(t.rarity <= contentRarity) }) / words,
		// What the rest should be read against.
		math.Log1p(mass),
		math.Log(float64(min(max(len(a.Stems), 50), 2000))),
	}
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
