package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

const (
	minTitles  = 30  // of each class
	maxExperts = 4   // LLMs that are learned apart
	expertSize = 300 // the titles that an LLM needs for that
)

// FitNS fits a head that tells human titles from generated ones, by binary
// cross-entropy. A trial fit keeps out a fifth of the articles, to find the
// step at which F1 peaks and where the boundary lies. The head is then fitted
// on all of them.
func FitNS(ctx context.Context, titles []Title, opts Options) (*Head, error) {
	titles = distinct(titles)
	if err := needBothClasses(titles, minTitles); err != nil {
		return nil, err
	}
	h, err := opts.blank(head.NS)
	if err != nil {
		return nil, err
	}
	all, err := readStyles(ctx, titles, opts)
	if err != nil {
		return nil, err
	}
	trial := *h
	for _, styles := range all.byExpert() {
		early, final, err := fitExpert(ctx, styles, opts)
		if err != nil {
			return nil, err
		}
		trial.Experts, h.Experts = append(trial.Experts, early), append(h.Experts, final)
	}
	_, watched := all.split()
	const newOutlets = 0.4 // their titles score lower than those of the outlets that we watched
	shift := evenBoundary(&trial, watched.weighed()) + newOutlets
	for i := range h.Experts {
		h.Experts[i].Style.Bias += float32(shift)
	}
	return &Head{h}, nil
}

// A style is a title as NS reads it.
type style struct {
	Title
	logistic.Example
	watched bool // kept out of the trial fit
}

type styles []style

func readStyles(ctx context.Context, titles []Title, opts Options) (all styles, err error) {
	for batch := range slices.Chunk(titles, 512) {
		headlines, embeddings, err := head.ReadHeadlines(ctx, opts.pool(), opts.Encoder, each(batch, func(t Title) string { return t.Text }))
		if err != nil {
			return nil, err
		}
		for i, t := range batch {
			features, _ := head.StyleFeatures(headlines[i])
			e := logistic.Example{Features: features, Embedding: embeddings[i], Positive: !t.Generated}
			all = append(all, style{t, e, Fold(fmt.Sprint("watched", opts.Seed, t.key())) == 0})
		}
		opts.report("reading titles", len(all), len(titles))
	}
	return all, nil
}

func (all styles) where(keep func(style) bool) styles {
	return slices.DeleteFunc(slices.Clone(all), func(s style) bool { return !keep(s) })
}

func (all styles) split() (fitted, watched styles) {
	return all.where(func(s style) bool { return !s.watched }), all.where(func(s style) bool { return s.watched })
}

// byExpert returns each expert's data: every human title, and those of one LLM. Minor LLMs join the largest.
func (all styles) byExpert() (parts []styles) {
	counts := map[string]int{}
	for _, s := range all.where(func(s style) bool { return s.Generated }) {
		counts[s.Author]++
	}
	llms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	experts := 1
	for experts < min(len(llms), maxExperts) && counts[llms[experts]] >= expertSize {
		experts++
	}
	for n := range experts {
		parts = append(parts, all.where(func(s style) bool { return !s.Generated || max(0, slices.Index(llms[:experts], s.Author)) == n }))
	}
	return parts
}

// weighed gives each class half of the weight, and each author a share that
// grows with the square root of its titles. It evens out the colon between the
// classes, since it marks an outlet or a prompt and would be an easy shortcut.
func (all styles) weighed() []logistic.Example {
	// A human title counts three times if an LLM titled the same article: such a pair differs in style alone.
	rivalled := map[string]float64{}
	for _, s := range all {
		if s.Generated {
			rivalled[s.key()] = 2
		}
	}
	examples := each(all, func(s style) logistic.Example {
		if s.Weight = 1; !s.Generated {
			s.Weight += rivalled[s.key()]
		}
		return s.Example
	})
	// even divides each weight by a power of the total in its class and group, with a floor for small groups.
	even := func(power, floor float64, group func(Title) any) {
		type cell struct {
			generated bool
			group     any
		}
		totals, classes := map[cell]float64{}, map[bool]float64{}
		for i, s := range all {
			totals[cell{s.Generated, group(s.Title)}] += examples[i].Weight
			classes[s.Generated] += examples[i].Weight
		}
		for i, s := range all {
			examples[i].Weight /= math.Pow(max(totals[cell{s.Generated, group(s.Title)}], floor*classes[s.Generated]), power)
		}
	}
	even(0.5, 0.02, func(t Title) any { return t.Author })
	even(1, 0.1, func(t Title) any { return strings.Contains(t.Text, ":") })
	even(1, 0, func(Title) any { return nil })
	for i := range examples {
		examples[i].Weight /= 2
	}
	return examples
}

// fitExpert returns the trial fit at the last step at which F1 was at its peak, and the fit on all titles for as many steps.
func fitExpert(ctx context.Context, all styles, opts Options) (trial, final head.Expert, err error) {
	const most, patience, noise = 40, 15, 0.02
	model := logistic.Model{Cells: 1 << 17, Dimensions: len(all[0].Embedding), Penalty: 0.3 / float64(len(all)), Contrasted: true}
	fitted, kept := all.split()
	watched, best, peak := kept.weighed(), 0, 0.0
	trial = expert(model, make([]float64, model.Size()))
	_, err = model.Fit(ctx, fitted.weighed(), func(step int, params []float64) bool {
		var c confusion
		for _, e := range watched {
			c.add(!e.Positive, model.Logit(params, e) < 0, e.Weight)
		}
		if peak = max(peak, c.f1()); c.f1() >= peak-noise {
			best, trial = step, expert(model, params)
		}
		opts.report("finding when to stop", step, most)
		return step < min(most, best+patience)
	})
	if err != nil {
		return trial, final, err
	}
	params, err := model.Fit(ctx, all.weighed(), func(step int, _ []float64) bool {
		opts.report("fitting", step, best)
		return step < best
	})
	if err != nil {
		return trial, final, err
	}
	return trial, expert(model, params), nil
}

// evenBoundary returns the shift of the logit that makes the scores of unseen
// titles average 0.5 over the two classes, which minimises their cross-entropy.
func evenBoundary(h *head.Head, watched []logistic.Example) (shift float64) {
	if !slices.ContainsFunc(watched, func(e logistic.Example) bool { return e.Positive != watched[0].Positive }) {
		return 0
	}
	logits := each(watched, func(e logistic.Example) float64 { return h.Human(e.Features, e.Embedding) })
	for step := 4.0; step > 1e-3; step /= 2 {
		mean := 0.0
		for i, e := range watched {
			mean += e.Weight * lexical.Sigmoid(logits[i]+shift)
		}
		shift += math.Copysign(step, 0.5-mean)
	}
	return shift
}

func expert(m logistic.Model, params []float64) head.Expert {
	return head.Expert{Style: m.Table(params), Meaning: m.EmbeddingWeights(params)}
}
