package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"gattina"
	"gattina/dataset"
)

// Score yields each row with its result, in order and in bounded memory. An item that the
// scorer cannot judge becomes a failed row. Any other error is the last thing yielded.
//
// So that the scorer never waits, rows are read ahead in another goroutine, and
// a few calls of Score run at once. A loop that ends early does not wait for a
// read that is under way.
func Score(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) iter.Seq2[Scored, error] {
	return stream(ctx, rows, func(ctx context.Context, batch []Scored) error { return scoreRows(ctx, scorer, batch) })
}

// scoreMissing is [Score], but rows that have a [Stored] result keep it. If all have one, scorer may be nil.
func scoreMissing(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) iter.Seq2[Scored, error] {
	return stream(ctx, rows, func(ctx context.Context, batch []Scored) (err error) {
		for i := range batch {
			if batch[i].Result, err = Stored(batch[i].Row); err != nil {
				return err
			}
		}
		return scoreRows(ctx, scorer, batch)
	})
}

// scoreRows gives a result to each row that has none, and has not failed.
func scoreRows(ctx context.Context, scorer gattina.Scorer, batch []Scored) error {
	var items []gattina.Item
	var waiting []*Scored
	for i, s := range batch {
		if s.Row.Failed() || s.Result.Signature != "" {
			continue
		}
		if scorer == nil {
			return fmt.Errorf("%s: the row has no scores, and there is no scorer to give it any", s.Row.Where())
		}
		items = append(items, gattina.Item{Headline: s.Row.Headline(), Article: s.Row.Text, Reference: s.Row.Reference()})
		waiting = append(waiting, &batch[i])
	}
	results, err := scoreEach(ctx, scorer, items)
	for i, result := range results {
		if waiting[i].Result = result; result.Err != nil {
			waiting[i].fail(result.Err)
		} else if waiting[i].Row.SummaryOnly {
			waiting[i].Result.Notes = append(slices.Clip(result.Notes), summaryOnly)
		}
	}
	return err
}

// unsigned stands in for a signature that a scorer leaves empty, since only signed scores are read back.
const unsigned = "unsigned"

// scoreEach is scorer.Score, but an item that fails the call fails only its own result.
func scoreEach(ctx context.Context, scorer gattina.Scorer, items []gattina.Item) ([]gattina.Result, error) {
	if len(items) == 0 {
		return nil, nil
	}
	results, err := scorer.Score(ctx, items...)
	failure, named := errors.AsType[*gattina.ItemError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case named && failure.Index >= 0 && failure.Index < len(items):
		// The rest go in halves, or a batch of bad items would take quadratic time.
		rest := slices.Concat(items[:failure.Index], items[failure.Index+1:])
		results = nil
		for half := range slices.Chunk(rest, max((len(rest)+1)/2, 1)) {
			more, err := scoreEach(ctx, scorer, half)
			if err != nil {
				return nil, err
			}
			results = append(results, more...)
		}
		return slices.Insert(results, failure.Index, gattina.Result{Err: failure.Err}), nil
	case err != nil:
		return nil, err
	case len(results) != len(items):
		return nil, fmt.Errorf("the scorer gave %d results for %d items", len(results), len(items))
	}
	for i, result := range results {
		results[i].Signature = cmp.Or(result.Signature, unsigned)
		for metric, score := range result.Scores {
			if err := checkRange(metric, score); err != nil {
				results[i].Err = err
			}
		}
	}
	return results, nil
}
