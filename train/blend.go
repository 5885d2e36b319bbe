package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

const (
	// blendSize is how many titles are enough to fit NS's blend. Only those meet the encoder.
	blendSize = 6000
	// humanShare of the human titles should pass, even if more generated ones then do. It leaves room above nine in ten.
	humanShare = 0.92
	// overfitShare is added to it with an embedding, whose weights flatter the titles that they were fitted on.
	overfitShare = 0.01
	// mostShift limits that favour, in log-odds, or titles that cannot be told apart would all pass.
	mostShift = 1.5
)

// trials fits the experts without each fold in turn, until it can return enough titles with log-odds from experts that never saw them.
func (all styles) trials(ctx context.Context, opts Options) (unseen styles, err error) {
	for fold := 0; fold < folds && len(unseen) < blendSize; fold++ {
		opts.report("trial fits", fold, folds)
		others, held := all.where(func(s style) bool { return s.fold != fold }), all.where(func(s style) bool { return s.fold == fold })
		if err := others.needBothClasses(); err != nil {
			return nil, err
		}
		var h head.Head
		if h.Experts, err = others.fitExperts(ctx, opts); err != nil {
			return nil, err
		}
		slices.SortFunc(held, func(a, b style) int { return cmp.Compare(lexical.Hash(a.Text), lexical.Hash(b.Text)) })
		for _, s := range held[:min(len(held), blendSize)] {
			s.logit = h.Human(s.Features, nil)
			unseen = append(unseen, s)
		}
	}
	return unseen, unseen.needBothClasses()
}

func (all styles) needBothClasses() error {
	if !slices.ContainsFunc(all, func(s style) bool { return s.Generated != all[0].Generated }) {
		return fmt.Errorf("%w: the titles of one class belong to too few articles", ErrTooLittle)
	}
	return nil
}

// fitBlend embeds the titles, and gives the head its blend.
func (all styles) fitBlend(ctx context.Context, h *head.Head, opts Options) error {
	embeddings, err := embedAll(ctx, "reading titles", each(all, func(s style) string { return s.read.String() }), opts)
	if err != nil {
		return err
	}
	for i, embedding := range embeddings {
		all[i].Embedding = embedding
	}
	h.Blend, err = all.blend(ctx, h)
	return err
}

// blend weighs the titles' logits against their embeddings, and sets the boundary.
func (all styles) blend(ctx context.Context, h *head.Head) (head.Blend, error) {
	const steps = 40
	all.weigh()
	examples := each(all, func(s style) logistic.Example {
		return logistic.Example{Embedding: append([]float32{float32(s.logit)}, s.Embedding...), Positive: s.Positive, Weight: s.Weight}
	})
	model := logistic.Model{Cells: 1, Dimensions: len(examples[0].Embedding), Penalty: 0.1 / float64(len(all))}
	params, err := model.Fit(ctx, examples, func(step int, _ []float64) bool { return step < steps })
	if err != nil {
		return head.Blend{}, err
	}
	weights := model.EmbeddingWeights(params)
	b := head.Blend{Experts: weights[0], Meaning: weights[1:], Bias: model.Table(params).Bias}

	// A human title's margin is how far its log-odds lie above those at which it scores 0.5.
	margins := each(all.where(func(s style) bool { return !s.Generated }), func(s style) float64 {
		lower, raised := s.read.Capitals()
		return b.Logit(s.logit, s.Embedding) + float64(h.Capitals[lower][raised]) + math.Log(max(1e-9, 2*h.Italian(s.read)-1))
	})
	slices.Sort(margins)
	share := humanShare + overfitShare*one(len(b.Meaning) > 0)
	b.Bias += float32(min(mostShift, max(0, -margins[int((1-share)*float64(len(margins)))])))
	return b, nil
}
