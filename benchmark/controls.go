package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gattina"
	"gattina/internal/text"
)

// The names of the control rows.
const (
	HumanTitle    = "human title"
	FirstSentence = "first sentence"
	AnotherTitle  = "another article's title"
)

// DefaultControls is how many articles the control rows are scored on, at most.
const DefaultControls = 100

// A control makes up a headline for the article at a place in the sample.
type control struct {
	name string
	item func(sample shortlist, i int) gattina.Item
}

var controlKinds = []control{
	{HumanTitle, func(s shortlist, i int) gattina.Item {
		// With itself as its reference, it would score a perfect and empty 1.
		return gattina.Item{Headline: s[i].title, Article: s[i].article}
	}},
	{FirstSentence, func(s shortlist, i int) gattina.Item {
		first := ""
		if sentences := text.Sentences(s[i].article); len(sentences) > 0 {
			first = fmt.Sprintf("%.2000s", sentences[0].Text) // an article may have no full stop
		}
		return gattina.Item{Headline: first, Article: s[i].article, Reference: s[i].title}
	}},
	{AnotherTitle, func(s shortlist, i int) gattina.Item {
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
	if c.Controls, err = l.controls(ctx, scorer, sample); err != nil {
		return err
	}
	if articles := cmp.Or(len(in), len(l.articles)); len(sample) < articles {
		c.notef("The control rows are scored on a fixed random sample of %d of the %d articles.", len(sample), articles)
	}
	return nil
}

// controls scores the control rows on a sample of the articles.
func (l *ledger) controls(ctx context.Context, scorer gattina.Scorer, sample shortlist) ([]Standing, error) {
	// The items of an article go together, so that the scorer reads it once.
	var items []gattina.Item
	var kinds []int
	for i := range sample {
		for kind, c := range controlKinds {
			if item := c.item(sample, i); text.HasWords(item.Headline) {
				items, kinds = append(items, item), append(kinds, kind)
			}
		}
	}
	results, err := scorer.Score(ctx, items...)
	if err != nil {
		return nil, err
	}
	entries := make([][]entry, len(controlKinds))
	for i, result := range results {
		if result.Signature != l.signature {
			return nil, fmt.Errorf("the models at hand have another signature, %q", result.Signature)
		}
		entries[kinds[i]] = append(entries[kinds[i]], entry{measures: l.measure(items[i].Headline, result)})
	}
	var standings []Standing
	for kind, c := range controlKinds {
		if len(entries[kind]) > 0 {
			standings = append(standings, l.standing(c.name, entries[kind], nil))
		}
	}
	return standings, nil
}
