package gattinatest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"gattina"
	"gattina/internal/text"
)

const updateSwitch = "GATTINA_UPDATE"

// NoWorse asserts that, against the headlines stored in the file baseline, the
// mean of m has worsened by no more than tolerance. Items are paired by their
// article and reference, in any order; one that either side lacks is a failure.
//
// The file holds headlines, not scores: both sides are scored now, so it serves
// any metric and outlives any model. With GATTINA_UPDATE=1, NoWorse stores the
// items' headlines as the baseline; without, a missing file is a failure.
func NoWorse(t TestingT, s gattina.Scorer, items []gattina.Item, m gattina.Metric, baseline string, tolerance float64) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	return report(t, noWorse(contextOf(t), s, items, m, baseline, tolerance))
}

type baselineEntry struct {
	ArticleKey string `json:"article_key"`
	Headline   string `json:"headline"`
}

func noWorse(ctx context.Context, s gattina.Scorer, items []gattina.Item, m gattina.Metric, path string, tolerance float64) error {
	if math.IsNaN(tolerance) {
		return fmt.Errorf("the tolerance on %s is NaN", m)
	}
	if m.Definition().Direction == gattina.Neither {
		return fmt.Errorf("%s describes headlines and does not rank them; bound it with MeanAtLeast or MeanAtMost", m)
	}
	now, err := score(ctx, s, items, m)
	if err != nil {
		return err
	}
	entries := make([]baselineEntry, len(items))
	for i, item := range items {
		entries[i] = baselineEntry{text.ArticleKey(item.Article, item.Reference), item.Headline}
	}
	if switchedOn(updateSwitch) {
		return update(path, "baseline", func([]baselineEntry) []baselineEntry { return entries })
	}

	stored, err := load[baselineEntry](path, "baseline")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no baseline %s; run the test with %s=1 to store one", path, updateSwitch)
	} else if err != nil {
		return err
	}
	old, err := pair(items, entries, stored, path)
	if err != nil {
		return err
	}
	before, err := score(ctx, s, old, m)
	if err != nil {
		return fmt.Errorf("baseline %s: %w", path, err)
	}
	return compare(before, now, m, path, tolerance)
}

// pair returns the items with their stored headlines. Where an article has
// several, unchanged headlines pair first, so that a new order is no change.
func pair(items []gattina.Item, entries, stored []baselineEntry, path string) ([]gattina.Item, error) {
	unpaired := map[string][]string{}
	for _, e := range stored {
		unpaired[e.ArticleKey] = append(unpaired[e.ArticleKey], e.Headline)
	}
	var changed []int
	for i, e := range entries {
		if at := slices.Index(unpaired[e.ArticleKey], e.Headline); at >= 0 {
			unpaired[e.ArticleKey] = slices.Delete(unpaired[e.ArticleKey], at, at+1)
		} else {
			changed = append(changed, i)
		}
	}
	old := slices.Clone(items)
	var added, missing []string
	for _, i := range changed {
		if key := entries[i].ArticleKey; len(unpaired[key]) > 0 {
			old[i].Headline, unpaired[key] = unpaired[key][0], unpaired[key][1:]
		} else {
			added = append(added, items[i].Headline)
		}
	}
	for _, e := range stored {
		missing = append(missing, unpaired[e.ArticleKey]...)
		delete(unpaired, e.ArticleKey)
	}
	if len(added)+len(missing) == 0 {
		return old, nil
	}
	f := failf("the set is not that of the baseline %s (%d missing, %d new); if that is intended, run the test with %s=1",
		path, len(missing), len(added), updateSwitch)
	for _, headline := range missing[:min(shown, len(missing))] {
		f.addf("missing", "%s", excerpt(headline))
	}
	for _, headline := range added[:min(shown, len(added))] {
		f.addf("new", "%s", excerpt(headline))
	}
	return nil, f
}

func compare(before, now []scored, m gattina.Metric, path string, tolerance float64) error {
	sign, moved, move := 1.0, "fell", "drop"
	if m.Definition().Direction == gattina.Lower {
		sign, moved, move = -1, "rose", "rise"
	}
	drops := slices.Clone(now)
	for i := range drops {
		drops[i].value = sign * (before[i].value - now[i].value)
	}
	drop := mean(drops)
	if drop <= tolerance {
		return nil
	}
	f := failf("mean %s %s by %s from the baseline %s (%.3f to %.3f), want a %s of at most %v",
		m, moved, beside(drop, tolerance), path, mean(before), mean(now), move, tolerance)
	slices.SortStableFunc(drops, func(a, b scored) int { return cmp.Compare(b.value, a.value) })
	for _, d := range drops[:min(shown, len(drops))] {
		if i := d.index; d.value > 0 {
			f.addf(fmt.Sprint("item ", i), "%.3f %s", now[i].value, excerpt(now[i].Headline))
			f.addf("  was", "%.3f %s", before[i].value, excerpt(before[i].Headline))
		}
	}
	f.addf("signature", "%s", now[0].Signature)
	return f
}
