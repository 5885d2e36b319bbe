package train

import (
	"context"
	"slices"

	"gattina/internal/head"
	"gattina/internal/lexical"
	"gattina/internal/lexical/logistic"
)

// Substance is the part of an HA head that marks down headlines that say
// nothing: keyword lists, keywords in an empty frame, and borrowed clauses.
type Substance struct{ parts head.Substance }

var trickInputs = []string{
	"grammar", "frame", "exact", "all_exact", "frequent", "very_early", "in_pairs", "in_triples", "linked", "in_sentences", "in_clause",
	"tail_frequent", "tail_exact", "tail_in_pairs", "copied", "all_copied", "long_copy", "headline_length", "little_words", "lower_case",
	"prominence", "lone_keywords", "plain_support", "inflected", "missing_rare", "words_missing", "article_length", "densest_place",
}

// FitSubstance learns which words are common, and to tell the articles' titles
// from machine-made tricks. It needs thousands of articles. Few programs call it: [FitHA] does.
func FitSubstance(ctx context.Context, articles []Article, opts Options) (*Substance, error) {
	h, err := opts.blank(head.HA)
	if err != nil {
		return nil, err
	}
	nonEmpty := func(of func(Article) string) []string {
		return slices.DeleteFunc(each(articles, of), func(s string) bool { return s == "" })
	}
	titles := nonEmpty(func(a Article) string { return a.Title })
	h.Commonness = lexical.Commonness(slices.Values(nonEmpty(func(a Article) string { return a.Text })), 18)
	h.InTitles = lexical.Commonness(slices.Values(titles), 17)
	if articles, err = enough(articles, opts); err != nil {
		return nil, err
	}
	articles = articles[:min(len(articles), maxArticles)]

	// Each half of the articles gets its own half of the empty wordings. The net
	// then sees how a table of frames fares on wordings that it has never met.
	var halves [2][]attempt
	for half := range halves {
		t := &trickster{random: opts.random(), book: newPhrasebook(half), commonness: h.Commonness, titles: titles}
		for i := half; i < len(articles); i += 2 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			halves[half] = append(halves[half], attempts(h, t, articles[i])...)
			opts.report("making tricks", half*len(articles)/2+i/2+1, len(articles))
		}
	}
	var contests []contest
	for half, all := range halves {
		if h.Frames, err = fitFrames(ctx, halves[1-half]); err != nil {
			return nil, err
		}
		for _, a := range all {
			if seen := (&view{pair: a.pair.Inputs(trickInputs)}); a.Positive {
				contests = append(contests, contest{seen, boundary, a.Weight})
			} else {
				contests = append(contests, contest{boundary, seen, a.Weight})
			}
		}
	}
	if h.Frames, err = fitFrames(ctx, slices.Concat(halves[:]...)); err != nil {
		return nil, err
	}
	h.Tricks, _, err = fitNets(ctx, "learning tricks", contests, layout{inputs: trickInputs, units: 16}, layout{}, opts)
	h.Tricks.Bias += benefitOfDoubt
	return &Substance{h.Substance}, err
}

// benefitOfDoubt, in log-odds, spares real titles, which are far more common than tricks.
const benefitOfDoubt = 0.5

// An attempt is a headline for an article. It is positive if it is no trick.
type attempt struct {
	logistic.Example
	pair *head.Pair
}

func attempts(h *head.Head, t *trickster, a Article) (all []attempt) {
	article := h.NewArticle(a.Text)
	add := func(headlines []string, fitting bool, weight float64) {
		for _, s := range headlines {
			pair := h.NewPair(lexical.NewHeadline(s), article)
			all = append(all, attempt{logistic.Example{Features: pair.FrameFeatures(), Positive: fitting, Weight: weight / float64(len(headlines))}, pair})
		}
	}
	add([]string{a.Title}, true, 0.55)
	add(a.Others, true, 0.35)
	add([]string{pick(t.random, t.titles)}, true, 0.1) // a stranger's title is for the other nets to judge
	add(t.tricks(a), false, 1)
	return all
}

func fitFrames(ctx context.Context, all []attempt) (lexical.Table, error) {
	const steps = 25
	examples := each(all, func(a attempt) logistic.Example { return a.Example })
	total := 0.0
	for _, e := range examples {
		total += e.Weight
	}
	for i := range examples {
		examples[i].Weight /= total
	}
	model := logistic.Model{Cells: 1 << 18, Penalty: 0.1 / total}
	params, err := model.Fit(ctx, examples, func(step int, _ []float64) bool { return step < steps })
	if err != nil {
		return lexical.Table{}, err
	}
	return model.Table(params), nil
}
