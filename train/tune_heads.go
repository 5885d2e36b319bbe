package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gattina/internal/bert"
	"gattina/internal/head"
	"gattina/internal/kernel"
	"gattina/internal/lexical"
	"gattina/internal/model"
	"gattina/internal/tune"
	"gattina/internal/vector"
)

const (
	adapterRank = 8
	adapterRate = 1e-3
	// tripletMargin is how much nearer, in cosine, an article must be to its own title than to another.
	tripletMargin = 0.3
	// maxJudges is how many articles are enough to weigh a tuned encoder against the frozen head.
	maxJudges = 1000
)

// TuneHA is [FitHA], and also fine-tunes the encoder through a low-rank adapter, by the paper's
// triplet loss on cosine distance. The result keeps the frozen head, and adds the tuned cosine to it.
// A fifth of the articles is kept from the adapter, to show how much that cosine is worth.
func TuneHA(ctx context.Context, articles []Article, opts Options) (*Head, error) {
	m, err := opts.tunable()
	if err != nil {
		return nil, err
	}
	a, err := newArchive(ctx, articles, len(articles), opts)
	if err != nil {
		return nil, err
	}
	blank, err := a.blank(head.HA)
	if err != nil {
		return nil, err
	}
	judges := min(len(a.articles)/5, maxJudges)
	adapter, err := course{
		task: head.HA, start: freshAdapter(0), rate: adapterRate,
		lessons: len(a.articles) - judges, batch: 8, data: a.articles,
		lesson: func(i int, random *rand.Rand) tune.Example {
			// A judge's title is no lesson, even as a rival.
			own, rival := judges+i, pick(random, a.rivals[judges+i])
			if rival < judges {
				rival = judges + (i+1)%(len(a.articles)-judges)
			}
			title := lexical.NewHeadline(a.articles[own].Title)
			anchor := blank.NewPair(title, blank.NewArticle(a.articles[own].Text)).Passage()
			return tune.Example{Inputs: inputs(m, anchor, title.String(), lexical.NewHeadline(a.articles[rival].Title).String()), Loss: tripletLoss}
		},
	}.teach(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	h, err := a.fit(ctx)
	if err != nil {
		return nil, err
	}
	if err := h.Adapt(m, string(adapter)); err != nil {
		return nil, err
	}
	defer h.Close()
	contests, err := a.contests(ctx, h, judges, func(p *head.Pair) *view {
		return &view{pair: lexical.Narrow([]float64{p.FrozenLogit(), p.TunedCosine})}
	})
	if err != nil {
		return nil, err
	}
	blend, _, err := fitNets(ctx, "blending", slices.Repeat(contests, 1+500/len(contests)), layout{inputs: []string{"frozen", "tuned"}}, layout{}, opts)
	if err != nil {
		return nil, err
	}
	h.Tuning.Frozen, h.Tuning.Tuned, h.Tuning.Bias = blend.Linear[0], blend.Linear[1], blend.Bias
	return &Head{h, opts.Checkpoint}, nil
}

// TuneNS is [FitNS], and also fine-tunes the encoder as a classifier, through a low-rank adapter.
// The result keeps the frozen head, and adds the classifier's logit to it.
// A fifth of the articles is kept from the adapter, to show how much that logit is worth.
func TuneNS(ctx context.Context, titles []Title, opts Options) (*Head, error) {
	m, err := opts.tunable()
	if err != nil {
		return nil, err
	}
	h, all, err := fitWords(ctx, titles, opts)
	if err != nil {
		return nil, err
	}
	lessons := all.where(func(s style) bool { return s.fold != 0 })
	unseen, err := all.trials(ctx, opts)
	if err != nil {
		return nil, err
	}
	judges := unseen.where(func(s style) bool { return s.fold == 0 })
	if err := judges.needBothClasses(); err != nil {
		return nil, err
	}
	adapter, err := course{
		task: head.NS, start: freshAdapter(m.Config.Hidden + 1), rate: adapterRate,
		lessons: len(lessons), batch: 16, data: each(lessons, func(s style) Title { return s.Title }),
		lesson: func(i int, _ *rand.Rand) tune.Example {
			s := lessons[i]
			return tune.Example{Inputs: inputs(m, s.read.Caseless()), Loss: classLoss(s.Positive, s.Weight*float64(len(all)))}
		},
	}.teach(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	if err := unseen.fitBlend(ctx, h, opts); err != nil {
		return nil, err
	}
	if err := h.Adapt(m, string(adapter)); err != nil {
		return nil, err
	}
	defer h.Close()
	judges = unseen.where(func(s style) bool { return s.fold == 0 }) // with their embeddings now
	tuned, err := h.TunedLogits(ctx, each(judges, func(s style) head.Style { return s.read }))
	if err != nil {
		return nil, err
	}
	for i, s := range judges {
		judges[i].logit, judges[i].Embedding = h.Blend.Logit(s.logit, s.Embedding), []float32{float32(tuned[i])}
	}
	blend, err := judges.blend(ctx, h)
	if err != nil {
		return nil, err
	}
	h.Tuning.Frozen, h.Tuning.Tuned, h.Tuning.Bias = blend.Experts, blend.Meaning[0], blend.Bias
	return &Head{h, opts.Checkpoint}, nil
}

// inputs tokenizes texts as the model does when it embeds them.
func inputs(m *model.Model, texts ...string) []bert.Input {
	return each(texts, func(s string) (in bert.Input) {
		pieces, _ := m.Tokenizer.Pieces(s, m.MaxTokens())
		if in.IDs = m.Tokenizer.Wrap(pieces); m.Pooling == bert.FirstToken {
			in.Wanted = 1
		}
		return in
	})
}

// A direction is the unit vector of the mean of a text's states.
type direction struct {
	unit   []float32
	length float64
	grads  kernel.Matrix
}

func directionOf(out tune.Outputs, i int) direction {
	mean := tune.Mean(out.States[i])
	return direction{head.UnitSum(mean), max(math.Sqrt(vector.Dot(mean, mean)), 1e-12), out.Grads[i]}
}

// back adds the gradient of slope × (unit · other).
func (d direction) back(slope float64, other []float32) {
	across := slices.Clone(other)
	tune.AddScaled(across, -float32(vector.Dot(d.unit, other)), d.unit)
	tune.MeanBack(d.grads, float32(slope/d.length), across)
}

// tripletLoss reads an article, its title and another title.
func tripletLoss(out tune.Outputs) float64 {
	anchor, own, other := directionOf(out, 0), directionOf(out, 1), directionOf(out, 2)
	loss := tripletMargin - vector.Dot(anchor.unit, own.unit) + vector.Dot(anchor.unit, other.unit)
	if loss <= 0 {
		return 0
	}
	anchor.back(-1, own.unit)
	anchor.back(1, other.unit)
	own.back(-1, anchor.unit)
	other.back(1, anchor.unit)
	return loss
}

// classLoss is the cross-entropy of [head.ClassLogit].
func classLoss(human bool, weight float64) func(tune.Outputs) float64 {
	return func(out tune.Outputs) float64 {
		d := directionOf(out, 0)
		size, chance := len(d.unit), lexical.Sigmoid(head.ClassLogit(out.Head, d.unit))
		slope, gain := weight*(chance-one(human)), math.Sqrt(float64(size))
		d.back(slope*gain, out.Head[:size])
		tune.AddScaled(out.HeadGrad, float32(slope*gain), d.unit)
		out.HeadGrad[size] += float32(slope)
		return -weight * math.Log(max(math.Abs(one(!human)-chance), 1e-12))
	}
}

// freshAdapter starts a course with an adapter on every layer, and a head of the given size.
func freshAdapter(head int) func(*model.Model, uint64) (*tune.Weights, error) {
	return func(m *model.Model, seed uint64) (*tune.Weights, error) {
		return tune.NewWeights(m.Config, bert.AdapterShape{Layers: m.Config.Layers, Rank: adapterRank}, head, seed)
	}
}
