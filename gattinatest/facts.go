package gattinatest

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
)

// FactsAtLeast asserts that the chance that the article supports the headline is bound or more.
// Unlike [AtLeast], it also fails on a headline and an article that seem to have been exchanged.
func FactsAtLeast(t TestingT, s gattina.Scorer, item gattina.Item, bound float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, checkArticle(0, item)) && AtLeast(t, s, item, gattina.Facts, bound)
}

// NoFactFindings asserts that the headline has no fact finding under the builtin profile, which needs
// no download. It fails on an item with no headline, with no article, or with one too short to be one.
func NoFactFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return Facts{}.NoFindings(t, item)
}

// FactFindingsAtMost asserts that at most a share of the headlines, from 0 to 1,
// have a fact finding or no words. An item that cannot be checked fails the whole set.
func FactFindingsAtMost(t TestingT, items []gattina.Item, share float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return Facts{}.FindingsAtMost(t, items, share)
}

// Facts makes the same assertions under other settings.
type Facts struct {
	// Models chooses who reads the article, as for [Shared]. Nil means the builtin profile.
	Models *gattina.Options
	// Options configure the findings. If they have Thresholds, a headline must keep to their length too.
	Options check.Options
	// Doubts makes doubts count as fact findings do.
	Doubts bool
}

// NoFindings is [NoFactFindings] with these settings.
func (f Facts) NoFindings(t TestingT, item gattina.Item) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return f.FindingsAtMost(t, []gattina.Item{item}, 0)
}

// FindingsAtMost is [FactFindingsAtMost] with these settings.
func (f Facts) FindingsAtMost(t TestingT, items []gattina.Item, share float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, f.atMost(contextOf(t), items, share))
}

func (f Facts) atMost(ctx context.Context, items []gattina.Item, share float64) error {
	if math.IsNaN(share) || share < 0 || share > 1 {
		return fmt.Errorf("the share of headlines with findings is %v; give one from 0 to 1", share)
	}
	offenders, err := f.offenders(ctx, items)
	if err != nil {
		return err
	}
	got := float64(len(offenders)) / float64(len(items))
	if got <= share {
		return nil
	}
	if len(items) == 1 {
		fail := failf("the article does not support the headline")
		if offenders[0].Findings[0].Group == check.Style {
			fail = failf("the headline's length is out of bounds")
		}
		fail.list("headline", offenders[0].Headline, offenders[0].Findings)
		return fail
	}
	fail := failf("%d of %d headlines have findings: a share of %s, want at most %v", len(offenders), len(items), beside(got, share), share)
	for _, o := range offenders[:min(shown, len(offenders))] {
		fail.list(fmt.Sprint("item ", o.index), o.Headline, o.Findings)
	}
	return fail
}

// offenders returns the items that have findings that count, with those findings alone.
func (f Facts) offenders(ctx context.Context, items []gattina.Item) ([]scored, error) {
	for i, item := range items {
		if err := checkArticle(i, item); err != nil {
			return nil, err
		}
	}
	opts := gattina.Options{Profile: gattina.Builtin}
	if f.Models != nil {
		opts = *f.Models
	}
	opts.Metrics = []gattina.Metric{gattina.Facts}
	if !reflect.ValueOf(f.Options).IsZero() {
		opts.Check = f.Options
	}
	set, err := score(ctx, Shared(opts), items, gattina.Facts)
	for i := range set {
		set[i].Findings = slices.DeleteFunc(set[i].Findings, func(found check.Finding) bool {
			length := opts.Check.Thresholds != nil && (found.Kind == check.TooLong || found.Kind == check.TooShort)
			counts := found.Group == check.Fact || found.Group == check.Doubt && f.Doubts || length
			return !counts
		})
	}
	return slices.DeleteFunc(set, func(s scored) bool { return len(s.Findings) == 0 }), err
}

// maxHeadlineRatio is how many times its article's words a headline may have. A paraphrase
// of one sentence can run a little longer than it; past this, the two were exchanged.
const maxHeadlineRatio = 1.5

// checkArticle refuses an article that cannot be the headline's. A placeholder is left to the scorer, which gives it no facts.
func checkArticle(index int, item gattina.Item) error {
	if err := text.CheckLimits(item.Headline, item.Article, item.Reference); err != nil {
		return fmt.Errorf("cannot check item %d: %w", index, err)
	}
	story := text.Article(item.Article)
	article, headline := len(text.Words(story)), len(text.Words(text.Headline(item.Headline)))
	if article == 0 {
		return fmt.Errorf("item %d has no article to check %s against", index, excerpt(item.Headline))
	}
	if !text.HasStory(story) || float64(headline) <= maxHeadlineRatio*float64(article) {
		return nil
	}
	f := failf("the headline of item %d is much longer than its article; were the two exchanged?", index)
	f.quote("headline", item.Headline)
	f.quote("article", item.Article)
	return f
}
