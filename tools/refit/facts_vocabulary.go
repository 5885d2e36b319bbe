package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"gattina/classifier"
	"gattina/internal/facts"
	"gattina/internal/italian"
)

// vocabularySize keeps the vocabulary to about half a megabyte.
const vocabularySize = 12_000

// A usage counts how texts use a stem.
type usage struct {
	stem               uint32
	texts, last        int // how many have it, and the last that did
	small, capitalised int // its uses inside a sentence
	forms              map[string]int
}

// commonest returns the stem's most frequent spelling.
func (u *usage) commonest() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(u.forms)), func(a, b string) int { return u.forms[a] - u.forms[b] })
}

// fitVocabulary finds the commonest stems of some texts, and asks the encoder what each means.
func fitVocabulary(ctx context.Context, texts []string, encoder classifier.Encoder) (v facts.Vocabulary, err error) {
	usages := countStems(texts)
	slices.SortFunc(usages, func(a, b *usage) int { return cmp.Or(b.texts-a.texts, cmp.Compare(a.stem, b.stem)) })
	usages = usages[:vocabularySize]
	slices.SortFunc(usages, func(a, b *usage) int { return cmp.Compare(a.stem, b.stem) })
	var words []string
	for _, u := range usages {
		rarity := 1 - math.Log(float64(u.texts))/math.Log(float64(len(texts)))
		v.Stems, v.Rarity = append(v.Stems, u.stem), append(v.Rarity, uint8(max(12, 255*rarity)))
		v.Ordinary, words = append(v.Ordinary, 2*u.small > u.capitalised), append(words, u.commonest())
	}
	embeddings, err := encoder.Encode(ctx, words)
	if err == nil {
		v.Meanings = meanings(embeddings)
	}
	return v, err
}

func countStems(texts []string) []*usage {
	byStem, bySpelling := map[uint32]*usage{}, map[string]*usage{}
	for i, s := range texts {
		for _, t := range italian.Tokens(s) {
			u := bySpelling[t.Text]
			if u == nil {
				stem := facts.Stem(t)
				u = cmp.Or(byStem[stem], &usage{stem: stem, last: -1, forms: map[string]int{}})
				byStem[stem], bySpelling[t.Text] = u, u
			}
			if t.Numeric() {
				continue
			}
			if u.forms[t.Text]++; u.last != i {
				u.texts, u.last = u.texts+1, i
			}
			if !t.Capitalised() {
				u.small++
			} else if t.Start > 0 && !strings.ContainsAny(t.Gap, ".!?:\n«“\"") {
				u.capitalised++
			}
		}
	}
	return slices.Collect(maps.Values(byStem))
}

// meanings reduces embeddings to signs. Lone words crowd into a few directions, so the
// principal components are first brought closer in size. A random rotation then spreads them over the bits.
func meanings(embeddings [][]float32) []facts.Meaning {
	const bits = 64 * len(facts.Meaning{})
	centred := mat.NewDense(len(embeddings), len(embeddings[0]), nil)
	centred.Apply(func(i, j int, _ float64) float64 { return float64(embeddings[i][j]) }, centred)
	means := make([]float64, len(embeddings[0]))
	for j := range means {
		means[j] = stat.Mean(mat.Col(nil, j, centred), nil)
	}
	centred.Apply(func(_, j int, x float64) float64 { return x - means[j] }, centred)
	var covariance mat.SymDense
	covariance.SymOuterK(1, centred.T())
	var eigen mat.EigenSym
	eigen.Factorize(&covariance, true)
	var components, rotation, projection, signs mat.Dense
	eigen.VectorsTo(&components)
	variances := eigen.Values(nil) // in rising order
	components.Apply(func(_, j int, x float64) float64 { return x * math.Pow(math.Abs(variances[j]), -0.25) }, &components)

	random, noise := rand.New(rand.NewPCG(5, 6)), mat.NewDense(bits, bits, nil)
	noise.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, noise)
	var qr mat.QR
	qr.Factorize(noise)
	qr.QTo(&rotation)
	projection.Mul(components.Slice(0, len(means), len(means)-bits, len(means)), &rotation)
	signs.Mul(centred, &projection)

	all := make([]facts.Meaning, len(embeddings))
	for i := range all {
		for bit, x := range signs.RawRowView(i) {
			if x > 0 {
				all[i][bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return all
}

// vocabularyTexts returns the articles that may be fitted on, and headlines with their ledes, ten to a text.
func (f factsData) vocabularyTexts() (texts []string) {
	fittable := func(r row) bool { return !r.test && !f.validKeys[r.key] }
	for _, r := range where(f.rows("it_articles", "it_articles2", "it_science"), fittable) {
		texts = append(texts, r.Title+"\n"+r.Text)
	}
	for rows := range slices.Chunk(where(f.rows("it_headlines"), fittable), 10) {
		var page strings.Builder
		for _, r := range rows {
			page.WriteString(r.Title + "\n" + r.Text + "\n")
		}
		texts = append(texts, page.String())
	}
	return texts
}
