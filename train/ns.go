package train

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gattina/internal/head"
	"gattina/internal/text"
)

// A Title is a headline whose kind of author is known.
type Title struct {
	Text      string
	Generated bool
	// Author is the outlet or the LLM. Training keeps a large one from drowning the others.
	Author string
	// Key names the article, so that a split keeps its titles on one side. Empty means the text itself.
	Key string
}

func (t Title) key() string {
	if t.Key == "" {
		return t.Text
	}
	return t.Key
}

// minTitles is the least of each class that FitNS accepts.
const minTitles = 30

// Labelled draws the paper's NS data set: as many titles as give 60% human and
// 40% generated ones, with no article in both classes and no text twice.
func Labelled(titles []Title, seed uint64) ([]Title, error) {
	titles = shuffled(Options{Seed: seed}.random(), distinct(titles))
	if err := needBothClasses(titles, 1); err != nil {
		return nil, err
	}
	type offer struct{ human, generated []Title }
	offers := map[string]*offer{}
	var articles []*offer
	for _, t := range titles {
		o := offers[t.key()]
		if o == nil {
			o = &offer{}
			offers[t.key()], articles = o, append(articles, o)
		}
		if t.Generated {
			o.generated = append(o.generated, t)
		} else {
			o.human = append(o.human, t)
		}
	}
	// Articles with titles of both kinds come last, and go to the class that is short.
	both := func(o *offer) int { return min(len(o.human), len(o.generated), 1) }
	slices.SortStableFunc(articles, func(a, b *offer) int { return both(a) - both(b) })
	var human, generated []Title
	for _, o := range articles {
		if len(o.generated) == 0 || len(o.human) > 0 && 2*len(human) <= 3*len(generated) {
			human = append(human, o.human...)
		} else {
			generated = append(generated, o.generated...)
		}
	}
	fifth := min(len(human)/3, len(generated)/2)
	if fifth == 0 {
		return nil, fmt.Errorf("too little data: %d articles cannot give 3 human titles and 2 generated ones", len(articles))
	}
	return shuffled(Options{Seed: seed}.random(), slices.Concat(human[:3*fifth], generated[:2*fifth])), nil
}

// distinct drops wordless and repeated titles. A generated copy of a human title is a repeat.
func distinct(titles []Title) (kept []Title) {
	seen := map[string]bool{"": true}
	for _, generated := range []bool{false, true} {
		for _, t := range titles {
			if t.Generated != generated {
				continue
			}
			if words := strings.Join(text.Words(t.Text), " "); !seen[words] {
				seen[words], kept = true, append(kept, t)
			}
		}
	}
	return kept
}

func needBothClasses(titles []Title, least int) error {
	generated := 0
	for _, t := range titles {
		if t.Generated {
			generated++
		}
	}
	switch human := len(titles) - generated; {
	case min(human, generated) == 0 && len(titles) > 0:
		return fmt.Errorf("one class only: %d human and %d generated titles; NS needs both", human, generated)
	case min(human, generated) < least:
		return fmt.Errorf("too little data: %d human and %d generated titles; NS needs at least %d of each", human, generated, least)
	}
	return nil
}

// FitNS fits a head that tells human titles from generated ones, by binary
// cross-entropy. It finds the step at which F1 peaks on a fifth of the
// articles, then fits on all of them for that many steps.
func FitNS(ctx context.Context, titles []Title, opts Options) (*Head, error) {
	titles = distinct(titles)
	if err := needBothClasses(titles, minTitles); err != nil {
		return nil, err
	}
	h, err := opts.blank(head.NS)
	if err != nil {
		return nil, err
	}
	examples, err := styleExamples(ctx, titles, opts)
	if err != nil {
		return nil, err
	}
	model := logistic{cells: 1 << 18, dimensions: len(examples[0].embedding), penalty: 0.3 / float64(len(examples))}
	var fitted, watched []example
	for i, t := range titles {
		if Fold(fmt.Sprint("watched", opts.Seed, t.key())) == 0 {
			watched = append(watched, examples[i])
		} else {
			fitted = append(fitted, examples[i])
		}
	}
	steps, err := model.bestStep(ctx, fitted, watched, opts)
	if err != nil {
		return nil, err
	}
	params, err := model.fit(ctx, examples, func(step int, _ []float64) bool {
		opts.report("fitting", step, steps)
		return step < steps
	})
	if err != nil {
		return nil, err
	}
	h.Words, h.Net.Linear = model.table(params), head.Narrow(params[model.cells:][:model.dimensions])
	return &Head{h}, nil
}

func styleExamples(ctx context.Context, titles []Title, opts Options) ([]example, error) {
	weights := titleWeights(titles)
	examples := make([]example, 0, len(titles))
	for batch := range slices.Chunk(titles, 512) {
		texts := each(batch, func(t Title) string { return t.Text })
		headlines, embeddings, err := head.ReadStyle(ctx, opts.pool(), opts.Encoder, texts)
		if err != nil {
			return nil, err
		}
		for i, t := range batch {
			features := slices.Clone(head.StyleFeatures(headlines[i]))
			examples = append(examples, example{features, embeddings[i], !t.Generated, weights[len(examples)]})
		}
		opts.report("reading titles", len(examples), len(titles))
	}
	return examples, nil
}

// titleWeights gives each class half of the weight, and each author a share
// that grows with the square root of its titles. It then evens out the colon,
// which marks an outlet or a prompt and would be an easy shortcut.
func titleWeights(titles []Title) []float64 {
	type group struct {
		generated, colon bool
		author           string
	}
	cell := func(t Title) group { return group{generated: t.Generated, colon: strings.Contains(t.Text, ":")} }
	byAuthor, byCell := map[group]float64{}, map[group]float64{}
	for _, t := range titles {
		byAuthor[group{generated: t.Generated, author: t.Author}]++
	}
	weights := each(titles, func(t Title) float64 {
		weight := 1 / math.Sqrt(max(byAuthor[group{generated: t.Generated, author: t.Author}], 400))
		byCell[cell(t)] += weight
		return weight
	})
	byClass := map[bool]float64{}
	for i, t := range titles {
		// The second term keeps a handful of titles from standing for half of their class.
		other := cell(t)
		other.colon = !other.colon
		weights[i] /= byCell[cell(t)] + byCell[other]/20
		byClass[t.Generated] += weights[i]
	}
	for i, t := range titles {
		weights[i] /= 2 * byClass[t.Generated]
	}
	return weights
}

// bestStep is early stopping: it returns the last step at which F1 on the watched examples was at its peak.
func (m logistic) bestStep(ctx context.Context, fitted, watched []example, opts Options) (best int, err error) {
	const most, patience, noise = 80, 15, 0.005
	peak := 0.0
	_, err = m.fit(ctx, fitted, func(step int, params []float64) bool {
		var c confusion
		for _, e := range watched {
			c.add(!e.positive, m.logit(params, e) < 0, e.weight)
		}
		if peak = max(peak, c.f1()); c.f1() >= peak-noise {
			best = step
		}
		opts.report("finding when to stop", step, most)
		return step < min(most, best+patience)
	})
	return best, err
}
