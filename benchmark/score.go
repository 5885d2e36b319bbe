package benchmark

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"gattina"
	"gattina/dataset"
	"gattina/internal/text"
)

// A Scored is a row with its result. The result of a failed row is empty.
type Scored struct {
	Row    dataset.Row
	Result gattina.Result
}

// Output returns the row as a line of a scored file.
func (s Scored) Output() dataset.Fields {
	if s.Row.Failed() {
		return s.Row.Output()
	}
	scores := dataset.Fields{}
	for _, metric := range gattina.AllMetrics() {
		if score, ok := s.Result.Scores[metric]; ok {
			scores = append(scores, dataset.Field{Name: string(metric), Value: score})
		}
	}
	return s.Row.Output(
		dataset.Field{Name: "scores", Value: scores},
		dataset.Field{Name: "notes", Value: append([]gattina.Note{}, s.Result.Notes...)},
		dataset.Field{Name: "signature", Value: s.Result.Signature},
	)
}

// Stored returns the result in a row of a scored file. It has no signature if
// the row was never scored, or if its texts were edited afterwards. A damaged
// score is an error.
func Stored(row dataset.Row) (gattina.Result, error) {
	fields := row.Fields
	if fields.Get("scores") == nil || row.Failed() || edited(row) {
		return gattina.Result{}, nil
	}
	var scores map[gattina.Metric]*float64 // pandas writes an absent score as null
	if err := fields.Decode("scores", &scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w", row.Where(), err)
	}
	result := gattina.Result{Signature: fields.Text("signature"), Scores: map[gattina.Metric]float64{}}
	for metric, score := range scores {
		if score != nil && slices.Contains(gattina.AllMetrics(), metric) { // people add columns of their own
			result.Scores[metric] = *score
		}
	}
	if err := checkStored(fields, result.Scores); err != nil {
		return gattina.Result{}, fmt.Errorf("%s: %w; a spreadsheet may have changed it, so mend it or score the file again", row.Where(), err)
	}
	_ = fields.Decode("notes", &result.Notes) // a table holds them as prose
	return result, nil
}

// checkStored finds a score that we cannot have written. A table's cell that is no
// number stays a column after judged, under its metric's name.
func checkStored(fields dataset.Fields, scores map[gattina.Metric]float64) error {
	const rounding = 1e-6
	results := fields[slices.IndexFunc(fields, func(f dataset.Field) bool { return f.Name == "judged" || f.Name == "scores" }):]
	for _, metric := range gattina.AllMetrics() {
		if cell := strings.TrimSpace(results.Text(string(metric))); cell != "" && cell != "NA" { // R's absent value
			return fmt.Errorf("%s is %.40q, which is not a number", metric, cell)
		}
		if score := scores[metric]; metric.HigherIsBetter() && math.Abs(score) > 1+rounding {
			return fmt.Errorf("%s is %v, which is out of its range", metric, score)
		}
	}
	return nil
}

// edited reports whether a row's texts differ from those that it was scored on, as far as
// its columns tell: to save room, people drop the articles from scored files.
func edited(row dataset.Row) bool {
	key, judged := row.Fields.Text("article_key"), row.Fields.Get("judged")
	return key != "" && row.Text != "" && key != row.Key() ||
		judged != nil && row.Fields.Text("judged") != text.Headline(row.Headline())
}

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
