package head

import (
	"context"
	"math"
	"slices"

	"gattina/internal/lexical"
	"gattina/internal/pool"
	"gattina/internal/vector"
)

// An Expert tells human titles from those of one LLM. LLMs stray from
// journalists in opposite ways, which would cancel out in a single linear model.
type Expert struct {
	Style   lexical.Table `json:"style"`             // weights of [StyleFeatures]
	Meaning []float32     `json:"meaning,omitempty"` // weights of the embedding, only in format 1
}

// A Blend turns the experts' log-odds, and the embedding if there is one, into calibrated log-odds.
type Blend struct {
	Experts float32   `json:"experts"`
	Meaning []float32 `json:"meaning,omitempty"`
	Bias    float32   `json:"bias"`
}

// Logit returns the blend.
func (b Blend) Logit(experts float64, embedding []float32) float64 {
	return float64(b.Experts)*experts + vector.Dot(b.Meaning, embedding) + float64(b.Bias)
}

// Capitals holds what Title Case adds to the log-odds, by [Style.Capitals]. None is positive.
// The experts never see capitals, so that those can only count against a headline.
type Capitals [3][7]float32

// A Style is a headline as NS reads it.
type Style struct {
	lexical.Headline
	casing lexical.Casing
}

// NewStyle reads a headline.
func NewStyle(s string) Style {
	headline, casing := lexical.ReadHeadline(s)
	return Style{headline, casing}
}

// Features returns what the experts see.
func (s Style) Features() []uint32 {
	features, _ := StyleFeatures(s.InSentenceCase())
	return features
}

// Caseless returns what a tuned encoder sees.
func (s Style) Caseless() string { return s.InSentenceCase().String() }

// Capitals counts the main words in lower case and those with a capital, up to the size of a table of [Capitals].
func (s Style) Capitals() (lower, raised int) {
	var table Capitals
	for i, t := range s.Headline {
		switch {
		case lexical.IsLittle(t.Lower):
		case t.Shape == lexical.Capitalised:
			raised++
		case i >= 2 && s.Headline[i-1].Text == "'" && s.Headline[i-2].Shape == lexical.Capitalised: // Dell'arte is Title Case too
		case t.Shape == lexical.LowerCase:
			lower++
		}
	}
	switch s.casing {
	case lexical.TitleCase:
		lower, raised = 0, raised+lower
	case lexical.AllCapitals:
		raised = 0
	}
	return min(lower, len(table)-1), min(raised, len(table[0])-1)
}

// Naturals returns the NS of each headline. The encoder is nil for a head that has none.
func (h *Head) Naturals(ctx context.Context, threads *pool.Pool, encoder Encoder, texts []string) ([]float64, error) {
	styles, plain, scores := make([]Style, len(texts)), make([]string, len(texts)), make([]float64, len(texts))
	err := threads.For(ctx, len(texts), func(i int) {
		if styles[i] = NewStyle(texts[i]); encoder != nil {
			plain[i] = styles[i].String()
		}
	})
	if err != nil {
		return nil, err
	}
	embeddings, err := Embed(ctx, encoder, plain)
	if err != nil {
		return nil, err
	}
	tuned, err := h.TunedLogits(ctx, styles)
	if err != nil {
		return nil, err
	}
	return scores, threads.For(ctx, len(texts), func(i int) { scores[i] = h.natural(styles[i], embeddings[i], tuned[i]) })
}

func (h *Head) natural(s Style, embedding []float32, tuned float64) float64 {
	if h.Format == 1 {
		return h.format1Natural(s.Headline, embedding)
	}
	lower, raised := s.Capitals()
	logit := h.Tuning.blend(h.Blend.Logit(h.Human(s.Features(), nil), embedding), tuned) + float64(h.Capitals[lower][raised])
	return lexical.Sigmoid(logit) * h.Italian(s)
}

// Human returns the log-odds of a journalist against any of the experts' LLMs.
func (h *Head) Human(features []uint32, embedding []float32) float64 {
	against := 0.0
	for _, e := range h.Experts {
		against += math.Exp(-e.Style.Logit(features) - vector.Dot(e.Meaning, embedding))
	}
	return -math.Log(against)
}

// Italian returns 1 for a headline that reads as Italian, and less for a shuffle, a list or another language.
func (h *Head) Italian(s Style) float64 {
	grammar, headline := h.Grammar.Logit(GrammarFeatures(s.Headline)), s.Headline
	if s.casing != lexical.SentenceCase {
		// Any word may be a name, so none is judged as a word in lower case would be.
		headline = slices.Clone(headline)
		for i, t := range headline {
			if t.Shape == lexical.LowerCase {
				headline[i].Shape = lexical.Capitalised
			}
		}
		grammar = max(grammar, h.Grammar.Logit(GrammarFeatures(headline)))
	}
	return italian(grammar, headline)
}

func italian(grammar float64, headline lexical.Headline) float64 {
	const benefitOfDoubt, mostForeign = 1.5, 0.1 // real headlines are terse
	factor := gate(grammar + benefitOfDoubt)
	if lexical.IsForeign(headline) {
		factor = min(factor, mostForeign)
	}
	return factor * variety(headline)
}
