package gattina

import (
	"gattina/abstractiveness"
	"gattina/internal/overlap"
)

func rouge(unit overlap.Unit) formula {
	return func(c *candidate) (float64, bool) { return c.count(c.Headline, c.Reference, unit).F1(), true }
}

func ra(unit overlap.Unit) formula {
	return func(c *candidate) (float64, bool) {
		m, ok := c.measure(c.Reference, unit)
		return m.Score(), ok
	}
}

func sa(unit overlap.Unit) formula {
	return func(c *candidate) (float64, bool) {
		m, ok := c.measure(c.Headline, unit)
		return m.Score(), ok
	}
}

func ar(unit overlap.Unit) formula {
	return func(c *candidate) (float64, bool) {
		headline, hasHeadline := c.measure(c.Headline, unit)
		reference, hasReference := c.measure(c.Reference, unit)
		if !hasHeadline || !hasReference {
			return 0, false
		}
		ratio, ok := abstractiveness.Ratio(headline, reference)
		if !ok {
			c.note(NoteCopiedReference, "the reference is wholly copied from the article, so AR is absent")
		}
		return ratio, ok
	}
}

type measureKey struct {
	summary string
	unit    overlap.Unit
}

// measure says how much of a headline or reference is copied from the article.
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
