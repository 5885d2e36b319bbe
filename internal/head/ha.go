package head

import (
	"context"
	"math"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/pool"
	"gattina/internal/text"
	"gattina/internal/vector"
)

// A Pair is a headline with what an article shows of it.
type Pair struct {
	// Cosine compares the embeddings of the headline and of [Pair.Passage], if the head has an encoder.
	Cosine float64
	// TunedCosine is the same on the tuned encoder, if there is one.
	TunedCosine float64

	match
	head     *Head
	headline lexical.Headline
	article  *Article
	windows  windowCosines // only in format 1
}

// NewPair looks for a headline's words in an article.
func (h *Head) NewPair(headline lexical.Headline, a *Article) *Pair {
	return &Pair{match: h.match(headline, a.stems), head: h, headline: headline, article: a}
}

// Fits returns the HA of each headline with its article. The encoder is nil for a head that has none.
func (h *Head) Fits(ctx context.Context, threads *pool.Pool, encoder Encoder, headlines []string, articles []*Article) ([]float64, error) {
	pairs, scores := make([]*Pair, len(headlines)), make([]float64, len(headlines))
	if err := threads.For(ctx, len(pairs), func(i int) { pairs[i] = h.NewPair(lexical.NewHeadline(headlines[i]), articles[i]) }); err != nil {
		return nil, err
	}
	if err := h.Compare(ctx, encoder, pairs); err != nil {
		return nil, err
	}
	return scores, threads.For(ctx, len(pairs), func(i int) { scores[i] = pairs[i].Score() })
}

// Compare gives the pairs their cosines, if there is an encoder.
func (h *Head) Compare(ctx context.Context, encoder Encoder, pairs []*Pair) error {
	if encoder == nil {
		return nil
	}
	texts := make([]string, len(pairs), 2*len(pairs))
	for i, p := range pairs {
		texts[i] = p.headline.String()
	}
	if h.Format == 1 {
		return compareWindows(ctx, encoder, texts, pairs)
	}
	for _, p := range pairs {
		texts = append(texts, p.Passage())
	}
	frozen, err := Embed(ctx, encoder, texts)
	if err != nil {
		return err
	}
	tuned := make([][]float32, len(texts))
	if h.Tuning != nil {
		if tuned, err = Embed(ctx, h.Tuning.encoder, texts); err != nil {
			return err
		}
	}
	for i, p := range pairs {
		p.Cosine, p.TunedCosine = vector.Dot(frozen[i], frozen[len(pairs)+i]), vector.Dot(tuned[i], tuned[len(pairs)+i])
	}
	return nil
}

// How a headline that says nothing of its own is marked down.
const (
	// trickSlope sets how fast the score falls, for a match so close that its logit hardly matters.
	trickSlope = 0.3
	// leastForTrick, a share of the score, keeps a list of the right keywords above another story's title.
	leastForTrick = 0.02
	// leastForLead lets the first words of a paragraph pass, if they are as short as a headline. Agencies write such titles.
	leastForLead = 0.55
	// leadWords is how far into the paragraph those words may end.
	leadWords = 25
)

// Score returns the pair's HA.
//
// Two nets judge the match: one for each word, and one for the whole. Lists of
// keywords, empty frames and copied sentences match best of all, so a third net
// looks for those, and can only lower the score.
func (p *Pair) Score() float64 {
	h := p.head
	if h.Format == 1 {
		return p.format1Score()
	}
	logit, least := h.Tuning.blend(p.FrozenLogit(), p.TunedCosine), leastForTrick
	if p.isShortCopy() && p.copiesALead() {
		least = leastForLead
	}
	doubt := min(0, h.Tricks.Logit(p.Inputs(h.Tricks.Inputs)))
	return max(least*lexical.Sigmoid(logit), lexical.Sigmoid(logit+doubt)*math.Exp(trickSlope*doubt)) * variety(p.headline)
}

// FrozenLogit returns the log-odds of a match, before any tuning and any mark for a trick.
func (p *Pair) FrozenLogit() float64 {
	h := p.head
	logit := h.Match.Logit(p.Inputs(h.Match.Inputs))
	for _, x := range p.TermInputs(h.Terms.Inputs) {
		logit += h.Terms.Logit(x)
	}
	return logit
}

// isShortCopy reports whether the headline is mostly one copied clause, no longer than a headline should be.
func (m match) isShortCopy() bool {
	const longestHeadline, shortestClause = 14, 4
	copied, words := m.longestPhrase(), len(m.terms)
	return words <= longestHeadline && copied >= shortestClause && 3*copied >= 2*words
}

// copiesALead reports whether the longest copied run is among the first words of a paragraph.
func (p *Pair) copiesALead() bool {
	copied := slices.MaxFunc(p.terms, func(a, b term) int { return a.phrase - b.phrase })
	place, inParagraph, last := 0, 0, 0
	for start, end := range text.Spans(p.article.text) {
		if strings.Contains(p.article.text[last:start], "\n") {
			inParagraph = 0
		}
		if place == copied.phraseEnd {
			break
		}
		place, inParagraph, last = place+1, inParagraph+1, end
	}
	return inParagraph < leadWords
}
