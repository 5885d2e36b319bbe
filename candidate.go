package gattina

import (
	"context"
	"slices"

	"gattina/internal/overlap"
	"gattina/internal/text"
)

// The codes of a [Note].
const (
	NoteEmptyHeadline   = "empty_headline"   // the headline has no words, and scores 0
	NoteCopiedReference = "copied_reference" // AR is absent: the article holds the whole reference
	NoteTooShort        = "too_short"        // a text of one word has no bigram metrics
	NoteArticleCut      = "article_cut"      // HA read only the start of the article
	NoteNoStory         = "no_story"         // Facts is absent: the article is only a placeholder, or a heading that repeats the headline or title
	NoteTextCut         = "text_cut"         // SBERT read only the start of the headline or reference
)

// A candidate is an item on its way to a result. Its texts are prepared, and empty if they have no words.
type candidate struct {
	Item
	*Result
	given Item // as the user gave it

	count    func(text, target string, unit overlap.Unit) overlap.Match
	measured map[measureKey]overlap.Match // AR shares its overlaps with RA and SA
}

func newCandidate(ctx context.Context, item Item, result *Result, stem bool) *candidate {
	c := &candidate{Item: item, Result: result, given: item, measured: map[measureKey]overlap.Match{}}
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

// canScore reports whether the item has the texts that a metric needs.
func (c *candidate) canScore(d Definition) bool {
	return (c.Article != "" || !d.NeedsArticle) && (c.Reference != "" || !d.NeedsReference)
}

func (c *candidate) note(code, message string) {
	if n := (Note{code, message}); !slices.Contains(c.Notes, n) {
		c.Notes = append(c.Notes, n)
	}
}

// apply records the score that a formula gives, if the item has the texts for it.
func (c *candidate) apply(d Definition, f formula) {
	if f == nil || !c.canScore(d) {
		return
	}
	if score, ok := f(c); ok {
		c.Scores[d.Name] = score
	}
}
