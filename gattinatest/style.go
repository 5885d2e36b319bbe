package gattinatest

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
)

var errNoWords = errors.New("the headline has no words")

// LengthBetween asserts that the headline has words, and from least to most characters.
// An entity such as &egrave; counts as the one character that a reader sees.
func LengthBetween(t TestingT, item gattina.Item, least, most int) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	headline := text.Headline(item.Headline)
	switch n := utf8.RuneCountInString(headline); {
	case !text.HasWords(headline):
		return report(t, errNoWords)
	case n < least || n > most:
		f := failf("the headline has %d characters, want %d to %d", n, least, most)
		f.quote("headline", headline)
		return report(t, f)
	}
	return true
}

// NoStyleFindings asserts that the headline has words and no style finding: it is not a bare keyword, a
// chat reply, Markdown, clickbait and so on. It needs no article and no download.
func NoStyleFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return Style{}.NoFindings(t, item)
}

// Style makes the same assertion for a house style: Options hold its thresholds, and the kinds to ignore.
type Style struct{ Options check.Options }

// NoFindings is [NoStyleFindings] with these settings.
func (s Style) NoFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, s.holds(contextOf(t), item))
}

func (s Style) holds(ctx context.Context, item gattina.Item) error {
	checker, err := check.New(s.Options)
	if err != nil {
		return err
	}
	checked, err := checker.Run(ctx, check.Input{Text: item.Headline, Field: item.Field})
	switch {
	case err != nil:
		return fmt.Errorf("cannot check the style: %w", err)
	case !text.HasWords(checked.Headline):
		return errNoWords
	case !checked.Has(check.Style):
		return nil
	}
	f := failf("the headline has faults of style")
	f.list("headline", checked.Headline, checked.In(check.Style))
	return f
}
