package gattina

import (
	"context"
	"slices"

	"gattina/abstractiveness"
	"gattina/internal/overlap"
	"gattina/internal/text"
)

// The codes of a [Note].
const (
	NoteEmptyHeadline   = "empty_headline"   // the headline has no words, and scores 0
	NoteCopiedReference = "copied_reference" // AR is absent: the article holds the whole reference
	NoteTooShort        = "too_short"        // a text of one word has no bigram metrics
	NoteArticleCut      = "article_cut"      // HA read only the start of the article
	NoteTextCut         = "text_cut"         // SBERT read only the start of the headline or reference
)

// A candidate is an item on its way to a result. Its texts are prepared, and empty if they have no words.
type candidate struct {
	Item
	*Result

	count    func(text, target string, unit overlap.Unit) overlap.Match
	measured map[measureKey]overlap.Match // AR shares its overlaps with RA and SA
}

type measureKey struct {
	summary string
	unit    overlap.Unit
}

func newCandidate(ctx context.Context, item Item, result *Result, stem bool) *candidate {
	c := &candidate{Result: result, measured: map[measureKey]overlap.Match{}}
	c.Headline = unlessWordless(text.Headline(item.Headline))
	c.Article = unlessWordless(text.Article(item.Article))
	c.Reference = unlessWordless(text.Article(item.Reference))
	c.count = func(text, target string, unit overlap.Unit) overlap.Match {
		return overlap.Count(ctx, text, target, unit, stem)
	}
	if c.Headline == "" {
		c.note(NoteEmptyHeadline, "the headline has no words, so it scores 0")
	}
	return c
}

func unlessWordless(s string) string {
	if !text.HasWords(s) {
		return ""
	}
	return s
}

// canScore reports whether the item has the inputs of m.
func (c *candidate) canScore(m Metric) bool {
	return (c.Article != "" || !m.NeedsArticle()) && (c.Reference != "" || !m.NeedsReference())
}

func (c *candidate) note(code, message string) {
	if n := (Note{code, message}); !slices.Contains(c.Notes, n) {
		c.Notes = append(c.Notes, n)
	}
}

func (c *candidate) rouge(unit overlap.Unit) (float64, bool) {
	return c.count(c.Headline, c.Reference, unit).F1(), true
}

func (c *candidate) ra(unit overlap.Unit) (float64, bool) {
	m, ok := c.measure(c.Reference, unit)
	return m.Score(), ok
}

func (c *candidate) sa(unit overlap.Unit) (float64, bool) {
	m, ok := c.measure(c.Headline, unit)
	return m.Score(), ok
}

func (c *candidate) ar(unit overlap.Unit) (float64, bool) {
	headline, hasHeadline := c.measure(c.Headline, unit)
	reference, hasReference := c.measure(c.Reference, unit)
	if !hasHeadline || !hasReference {
		return 0, false
	}
	ar, ok := abstractiveness.Ratio(headline, reference)
	if !ok {
		c.note(NoteCopiedReference, "the reference is wholly copied from the article, so AR is absent")
	}
	return ar, ok
}

func (c *candidate) measure(summary string, unit overlap.Unit) (abstractiveness.Measure, bool) {
	key := measureKey{summary, unit}
	m, ok := c.measured[key]
	if !ok {
		m = c.count(summary, c.Article, unit)
		c.measured[key] = m
	}
	if summary != "" && !m.Defined() {
		c.note(NoteTooShort, "a text has only one word, so the bigram metrics that need it are absent")
	}
	return abstractiveness.Measure{Words: m.Words, SourceWords: m.TargetWords, Copied: m.Precision()}, m.Defined()
}

// overall returns the mean of its four parts, if all were scored.
func (c *candidate) overall() (mean float64, ok bool) {
	for _, part := range overallParts {
		score, ok := c.Scores[part]
		if !ok {
			return 0, false
		}
		mean += score
	}
	return mean / float64(len(overallParts)), true
}
