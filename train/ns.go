package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

const (
	minTitles  = 30  // of each class
	expertSize = 300 // the titles that an LLM needs to be learned apart

)

// FitNS fits a head that tells human titles from generated ones, by cross-entropy.
// Regressions on words come first. Trial fits of them then score the titles that
// they have not seen, which shows how to blend them with the embedding, and where the boundary lies.
func FitNS(ctx context.Context, titles []Title, opts Options) (*Head, error) {
	h, all, err := fitWords(ctx, titles, opts)
	if err != nil {
		return nil, err
	}
	unseen, err := all.trials(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := unseen.fitBlend(ctx, h, opts); err != nil {
		return nil, err
	}
	return &Head{head: h}, nil
}

// A style is a title as NS reads it.
type style struct {
	Title
	logistic.Example
	read  head.Style
	fold  int
	logit float64 // the log-odds from a trial fit that did not see it
}

type styles []style

// fitWords returns a head that lacks only its blend.
func fitWords(ctx context.Context, titles []Title, opts Options) (*head.Head, styles, error) {
	titles = distinct(titles)
	if err := needBothClasses(titles, minTitles); err != nil {
		return nil, nil, err
	}
	h, err := opts.blank(head.NS)
	if err != nil {
		return nil, nil, err
	}
	all, llms := make(styles, len(titles)), mainLLMs(titles)
	err = opts.pool().For(ctx, len(titles), func(i int) {
		t, read := titles[i], head.NewStyle(titles[i].Text)
		e := logistic.Example{Features: slices.Clone(read.Features()), Positive: !t.Generated}
		if t.Generated {
			e.Kind = max(0, slices.Index(llms, t.Author)) // minor LLMs join the largest
		}
		all[i] = style{Title: t, Example: e, read: read, fold: Fold(fmt.Sprint("trial", opts.Seed, t.key()))}
	})
	if err != nil {
		return nil, nil, err
	}
	all.weigh()
	h.Capitals = all.capitals()
	opts.report("fitting", 0, 1)
	h.Experts, err = all.fitExperts(ctx, opts)
	return h, all, err
}

// mainLLMs returns those that get an expert of their own, the largest first.
func mainLLMs(titles []Title) []string {
	counts := map[string]int{}
	for _, t := range titles {
		if t.Generated {
			counts[t.Author]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < expertSize })
	llms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return llms[:min(len(llms), logistic.MaxExperts)]
}

func (all styles) where(keep func(style) bool) styles {
	return slices.DeleteFunc(slices.Clone(all), func(s style) bool { return !keep(s) })
}

// weigh gives each class half of the weight, and keeps a large author from drowning the others.
func (all styles) weigh() {
	const (
		rivalled    = 5    // a human title counts more if an LLM titled the same article: such a pair differs in style alone
		evenness    = 0.3  // each weight is divided by this power of its author's total
		smallAuthor = 0.02 // below this share of its class, an author is raised no further
	)
	type author struct {
		generated bool
		name      string
	}
	titled := map[string]bool{}
	for _, s := range all {
		titled[s.key()] = titled[s.key()] || s.Generated
	}
	authors, before, after := map[author]float64{}, map[bool]float64{}, map[bool]float64{}
	for i := range all {
		s := &all[i]
		if s.Weight = 1; !s.Generated && titled[s.key()] {
			s.Weight = rivalled
		}
		authors[author{s.Generated, s.Author}] += s.Weight
		before[s.Generated] += s.Weight
	}
	for i := range all {
		s := &all[i]
		s.Weight /= math.Pow(max(authors[author{s.Generated, s.Author}], smallAuthor*before[s.Generated]), evenness)
		after[s.Generated] += s.Weight
	}
	for i := range all {
		all[i].Weight /= 2 * after[all[i].Generated]
	}
}

func (all styles) fitExperts(ctx context.Context, opts Options) ([]head.Expert, error) {
	tables, err := logistic.FitExperts(ctx, each(all, func(s style) logistic.Example { return s.Example }), 1<<17, opts.random())
	return each(tables, func(t lexical.Table) head.Expert { return head.Expert{Style: t} }), err
}

// capitals counts how much more often the LLMs set each number of words with a capital.
func (all styles) capitals() (table head.Capitals) {
	const smoothing, leastRaised = 1e-4, 3 // fewer capitals are names
	var human, generated [len(table)][len(table[0])]float64
	for _, s := range all {
		if lower, raised := s.read.Capitals(); s.Generated {
			generated[lower][raised] += s.Weight
		} else {
			human[lower][raised] += s.Weight
		}
	}
	// One more capital never helps, nor does one word fewer in lower case. The last row stays at 0.
	for lower := len(table) - 2; lower >= 0; lower-- {
		for raised := leastRaised; raised < len(table[0]); raised++ {
			ratio := math.Log((human[lower][raised] + smoothing) / (generated[lower][raised] + smoothing))
			table[lower][raised] = min(float32(ratio), table[lower][raised-1], table[lower+1][raised])
		}
	}
	return table
}
