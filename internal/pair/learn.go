package pair

import (
	"math"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/lexical"
	"gattina/internal/tune"
)

// Task names these weights in their file.
const Task = "facts"

const (
	startBias  = -3.0 // few words are wrong
	startBonus = 2.5  // enough to draw about half of a head's attention along a link
)

// NewWeights returns the weights from which training starts. A third of the heads follow
// links to a word's family, and a sixth those to its rivals.
func NewWeights(c bert.Config, layers, rank int, seed uint64) (*tune.Weights, error) {
	w, err := tune.NewWeights(c, bert.AdapterShape{Layers: layers, Rank: rank, Marks: markCount, LinkKinds: linkKinds}, c.Hidden+1, seed)
	if err != nil {
		return nil, err
	}
	w.Task, w.Head[c.Hidden] = Task, startBias
	for layer := range layers {
		for head := range c.Heads {
			if head%3 == 0 {
				w.Adapter.Bonus(layer).Row(head)[toFamily] = startBonus / bert.LinkGain
			} else if head%6 == 1 {
				w.Adapter.Bonus(layer).Row(head)[toRival] = startBonus / bert.LinkGain
			}
		}
	}
	return w, nil
}

// A Lesson is a headline whose truth is known.
type Lesson struct {
	Claim
	// Errors are the parts of the headline that each hold something wrong; none if it is true.
	// If the place of an error is not known, it is the whole headline.
	Errors []Span
	// Noise is the chance that a headline given as true is not.
	Noise float64
	// Budget is the number of words of evidence; EvidenceWords if 0.
	Budget int
}

const (
	spreadWeight = 0.15 // each word of an error is also a little wrong by itself, so that a mark covers the error
	besideWeight = 0.6  // the other words of a false headline are less surely right than those of a true one
)

// Example turns a lesson into an example for the trainer. Its loss is the negative log-likelihood
// of the label, if each word is wrong with a chance of its own.
func (e Encoder) Example(l Lesson) tune.Example {
	if l.Budget == 0 {
		l.Budget = EvidenceWords
	}
	encodings := e.encode(l.Headline, l.Article, l.Budget)
	var inputs []bert.Input
	for _, en := range encodings {
		inputs = append(inputs, en.input)
	}
	return tune.Example{Inputs: inputs, Loss: func(out tune.Outputs) float64 {
		var words []Word
		for i, en := range encodings {
			words = append(words, en.judge(out.States[i], out.Head)...)
		}
		loss, slopes := l.loss(words)
		bias := len(out.Head) - 1
		for i, en := range encodings {
			for n, w := range en.claim.words {
				slope, rows := float32(slopes[n]), w.tokens.End-w.tokens.Start
				tune.MeanBack(out.Grads[i].RowRange(w.tokens.Start, rows), slope, out.Head[:bias])
				tune.AddScaled(out.HeadGrad, slope, tune.Mean(out.States[i].RowRange(w.tokens.Start, rows)))
				out.HeadGrad[bias] += slope
			}
			slopes = slopes[len(en.claim.words):]
		}
		return loss
	}}
}

// loss also returns its slope along each word's logit.
func (l Lesson) loss(words []Word) (loss float64, slopes []float64) {
	slopes = make([]float64, len(words))
	if len(l.Errors) == 0 {
		clean := math.Exp(-surprise(words))
		likelihood := max(l.Noise+(1-2*l.Noise)*clean, math.SmallestNonzeroFloat64)
		for i, w := range words {
			slopes[i] = (1 - l.Noise/likelihood) * lexical.Sigmoid(w.Logit)
		}
		return -math.Log(likelihood), slopes
	}
	for i, w := range words {
		if !slices.ContainsFunc(l.Errors, w.overlaps) {
			loss += besideWeight * softplus(w.Logit)
			slopes[i] = besideWeight * lexical.Sigmoid(w.Logit)
		}
	}
	for _, span := range l.Errors {
		inside := slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return !w.overlaps(span) })
		if len(inside) == 0 {
			continue
		}
		// The chance that some word of the span is wrong is 1 − e^−s.
		s, spread := surprise(inside), 0.0
		loss -= math.Log(-math.Expm1(-s))
		if len(inside) < len(words) {
			spread = spreadWeight / float64(len(inside))
		}
		for i, w := range words {
			if w.overlaps(span) {
				loss += spread * softplus(-w.Logit)
				slopes[i] -= lexical.Sigmoid(w.Logit)/math.Expm1(s) + spread*lexical.Sigmoid(-w.Logit)
			}
		}
	}
	return loss, slopes
}

func (s Span) overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }
