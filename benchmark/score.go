package benchmark

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"gattina"
	"gattina/dataset"
)

// Score yields each row with its result, in order and in bounded memory. An error is the last thing yielded.
//
// So that the scorer never waits, rows are read ahead in another goroutine, and
// a few calls of Score run at once. A loop that ends early does not wait for a
// read that is under way.
func Score(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) iter.Seq2[Scored, error] {
	return stream(ctx, scorer, rows, func(dataset.Row) (gattina.Result, error) { return gattina.Result{}, nil })
}

// ScoreMissing is [Score], but rows that have a [Stored] result keep it. If all have one, scorer is never called.
func ScoreMissing(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error]) iter.Seq2[Scored, error] {
	return stream(ctx, scorer, rows, Stored)
}

const (
	batchRows     = 128
	batchesAtOnce = 3
	aheadRows     = (batchesAtOnce + 1) * batchRows
	aheadBytes    = 4 * dataset.MaxRow
)

type batch struct {
	rows []Scored
	err  error // comes after the rows
	done chan struct{}
}

func stream(ctx context.Context, scorer gattina.Scorer, rows iter.Seq2[dataset.Row, error],
	known func(dataset.Row) (gattina.Result, error),
) iter.Seq2[Scored, error] {
	return func(yield func(Scored, error) bool) {
		var scoring sync.WaitGroup
		defer scoring.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		memory := semaphore.NewWeighted(aheadBytes)
		read := make(chan Scored, aheadRows)
		var readErr error // set before read is closed
		go func() {
			defer close(read)
			readErr = readAhead(ctx, rows, known, memory, read)
		}()

		batches := make(chan *batch, batchesAtOnce-2) // one more is being yielded, and one waits to be sent
		scoring.Go(func() {
			defer close(batches)
			for rows := nextBatch(ctx, read); rows != nil; rows = nextBatch(ctx, read) {
				b := &batch{rows: rows, done: make(chan struct{})}
				scoring.Go(func() { b.score(ctx, scorer) })
				select {
				case batches <- b:
				case <-ctx.Done():
					return
				}
			}
		})

		for b := range batches {
			<-b.done
			for _, scored := range b.rows {
				if !yield(scored, nil) {
					return
				}
				memory.Release(weight(scored.Row))
			}
			if b.err != nil {
				yield(Scored{}, b.err)
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(Scored{}, err)
		} else if readErr != nil {
			yield(Scored{}, readErr)
		}
	}
}

func weight(row dataset.Row) int64 { return int64(min(row.Fields.Size(), aheadBytes)) }

func readAhead(ctx context.Context, rows iter.Seq2[dataset.Row, error], known func(dataset.Row) (gattina.Result, error),
	memory *semaphore.Weighted, read chan<- Scored,
) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		result, err := known(row)
		if err != nil {
			return err
		}
		if err := memory.Acquire(ctx, weight(row)); err != nil {
			return err
		}
		select {
		case read <- Scored{row, result}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// nextBatch waits for one row and adds those that are ready, so a slow pipe gets an answer to each line.
func nextBatch(ctx context.Context, read <-chan Scored) (rows []Scored) {
	select {
	case row, ok := <-read:
		if !ok {
			return nil
		}
		rows = append(rows, row)
	case <-ctx.Done():
		return nil
	}
	for len(rows) < batchRows && len(read) > 0 {
		rows = append(rows, <-read)
	}
	return rows
}

func (b *batch) score(ctx context.Context, scorer gattina.Scorer) {
	defer close(b.done)
	var items []gattina.Item
	var waiting []*Scored
	for i, s := range b.rows {
		if !s.Row.Failed() && s.Result.Signature == "" {
			items = append(items, gattina.Item{Headline: s.Row.Headline(), Article: s.Row.Text, Reference: s.Row.Reference()})
			waiting = append(waiting, &b.rows[i])
		}
	}
	if items == nil {
		return
	}
	results, err := scorer.Score(ctx, items...)
	if item, ok := errors.AsType[*gattina.ItemError](err); ok {
		err = fmt.Errorf("%s: %w", waiting[item.Index].Row.Where(), item.Err)
	} else if err == nil && len(results) != len(items) {
		err = fmt.Errorf("the scorer gave %d results for %d items", len(results), len(items))
	}
	if err != nil {
		b.rows, b.err = nil, err
		return
	}
	for i, result := range results {
		waiting[i].Result = result
	}
}
