package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gattina"
	"gattina/dataset"
	"gattina/internal/text"
)

// The names of the control rows.
const (
	humanTitle    = "human title"
	firstSentence = "first sentence"
	anotherTitle  = "another article's title"
)

// DefaultControls is how many articles the control rows are scored on, at most.
const DefaultControls = 100

// A control makes up a headline for the article at a place in the sample.
type control struct {
	name string
	item func(sample shortlist, i int) gattina.Item
}

var controlKinds = []control{
	{humanTitle, func(s shortlist, i int) gattina.Item {
		// With itself as its reference, it would score a perfect and empty 1.
		return gattina.Item{Headline: s[i].title, Article: s[i].article}
	}},
	{firstSentence, func(s shortlist, i int) gattina.Item {
		first := ""
		if sentences := text.Sentences(s[i].article); len(sentences) > 0 {
			first = fmt.Sprintf("%.2000s", sentences[0].Text) // an article may have no full stop
		}
		return gattina.Item{Headline: first, Article: s[i].article, Reference: s[i].title}
	}},
	{anotherTitle, func(s shortlist, i int) gattina.Item {
		for step := range s {
			if other := s[(i+step)%len(s)]; other.article != s[i].article && other.title != s[i].title && text.HasWords(other.title) {
				return gattina.Item{Headline: other.title, Article: s[i].article, Reference: s[i].title}
			}
		}
		return gattina.Item{}
	}},
}

func (l *ledger) addControls(ctx context.Context, c *Comparison, scorer gattina.Scorer, in scope) (err error) {
	sample := l.sample(in, l.opts.Controls)
	if len(sample) == 0 {
		return errors.New("the rows hold no article to make them from")
	}
	if l.opts.ControlScorer != nil {
		if scorer, err = l.opts.ControlScorer(c.Signature, c.Metrics); err != nil {
			return err
		}
	}
	if scorer == nil {
		return errors.New("they need a scorer")
	}
	if c.Controls, err = l.controls(ctx, scorer, sample, c.Models); err != nil {
		return err
	}
	if s, err := gattina.ParseSignature(c.Signature); err == nil && !s.IsCurrent() && len(s.Models) > 0 {
		c.notef("An earlier release made these scores, so the control rows have only those that need no model. Scoring the rows again (--rescore) gives them all.")
	}
	if articles := cmp.Or(len(in), len(l.distinct)); len(sample) < articles {
		c.notef("The control rows are scored on a fixed random sample of %d of the %d articles.", len(sample), articles)
	}
	return nil
}

// canStandBeside reports whether fresh scores mean the same as stored ones. Those that need no model do in every release.
func canStandBeside(stored, fresh string) bool {
	old, oldErr := gattina.ParseSignature(stored)
	now, nowErr := gattina.ParseSignature(fresh)
	return stored == fresh || oldErr == nil && nowErr == nil && len(now.Models) == 0 && old.Stem == now.Stem
}

// controls scores the control rows on a sample of the articles.
func (l *ledger) controls(ctx context.Context, scorer gattina.Scorer, sample shortlist, models []Standing) ([]Standing, error) {
	// A control's quality must have the same parts as the models', or be absent.
	referenced := slices.ContainsFunc(models, func(s Standing) bool { return s.referenced.Mean > 0 })
	titlesAlone := len(models) == 1 && models[0].Name == dataset.HumanModel

	// The items of an article go together, so that the scorer reads it once.
	var items []gattina.Item
	var names []string
	for i := range sample {
		for _, c := range controlKinds {
			item := c.item(sample, i)
			if titlesAlone {
				item.Reference = ""
			}
			if text.HasWords(item.Headline) {
				items, names = append(items, item), append(names, c.name)
			}
		}
	}
	results, err := scoreEach(ctx, scorer, items)
	if err != nil {
		return nil, err
	}
	var controls groups
	for _, c := range controlKinds {
		if slices.Contains(names, c.name) {
			controls.get(c.name, keepAll)
		}
	}
	for i, result := range results {
		var measures map[measure]float64
		switch {
		case result.Err != nil:
		case !canStandBeside(l.Signature, result.Signature):
			return nil, fmt.Errorf("the models at hand have another signature, %q", result.Signature)
		default:
			measures = headlineMeasures(Scored{Row: dataset.Row{Candidate: items[i].Headline}, Result: result})
		}
		if referenced && names[i] == humanTitle {
			delete(measures, gattina.Quality)
		}
		controls.get(names[i], keepAll).add(measures)
	}
	return controls.standings(), nil
}
