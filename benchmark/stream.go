package benchmark

import (
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"gattina/dataset"
)

const (
	batchRows     = 128
	batchesAtOnce = 3
	aheadRows     = (batchesAtOnce + 1) * batchRows
	aheadBytes    = 4 * dataset.MaxRow
)

type batch struct {
	rows []Scored
	err  error
	done chan struct{}
}

// stream yields the rows in order, once judge has filled in the results of each batch of them.
func stream(ctx context.Context, rows iter.Seq2[dataset.Row, error], judge func(context.Context, []Scored) error) iter.Seq2[Scored, error] {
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
			readErr = readAhead(ctx, rows, memory, read)
		}()

		batches := make(chan *batch, batchesAtOnce-2) // one more is being yielded, and one waits to be sent
		scoring.Go(func() {
			defer close(batches)
			for rows := nextBatch(ctx, read); rows != nil; rows = nextBatch(ctx, read) {
				b := &batch{rows: rows, done: make(chan struct{})}
				scoring.Go(func() {
					defer close(b.done)
					b.err = judge(ctx, b.rows)
				})
				select {
				case batches <- b:
				case <-ctx.Done():
					return
				}
			}
		})

		for b := range batches {
			if <-b.done; b.err != nil {
				yield(Scored{}, b.err)
				return
			}
			for _, scored := range b.rows {
				if !yield(scored, nil) {
					return
				}
				memory.Release(weight(scored.Row))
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

func readAhead(ctx context.Context, rows iter.Seq2[dataset.Row, error], memory *semaphore.Weighted, read chan<- Scored) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		if err := memory.Acquire(ctx, weight(row)); err != nil {
			return err
		}
		select {
		case read <- Scored{Row: row}:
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
