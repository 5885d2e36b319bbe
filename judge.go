package gattina

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"gattina/check"
	"gattina/internal/model"
	"gattina/internal/pool"
	"gattina/internal/text"
)

// ErrClosed is the error of a [Judge] that was closed.
var ErrClosed = errors.New("the judge is closed")

// An ItemError says which item [Judge.Score] could not score.
type ItemError struct {
	Index int // in the call's items, from 0
	Err   error
}

func (e *ItemError) Error() string { return fmt.Sprintf("item %d: %v", e.Index, e.Err) }
func (e *ItemError) Unwrap() error { return e.Err }

// A Judge is the [Scorer] that runs in this process. It is safe for concurrent
// use: callers share its threads and take turns, and an idle one uses no CPU.
type Judge struct {
	opts      Options
	recipes   []recipe // of the chosen metrics and their parts
	parts     []part   // those of them that have a model
	library   *model.Library
	pool      *pool.Pool
	signature string

	life    context.Context // ends at Close
	end     context.CancelFunc
	scoring *sync.RWMutex // read-locked by Score, so that Close can wait for it
}

// Open returns a Judge that is ready to score. It loads only the models that
// the chosen metrics need, and downloads those that are not on disk.
// ctx bounds the opening alone.
func Open(ctx context.Context, opts Options) (*Judge, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	l := newLocator(ctx, opts)
	j := &Judge{opts: opts, recipes: opts.recipes(), library: &l.Library, pool: l.Options.Pool, scoring: new(sync.RWMutex)}
	if j.parts, err = loadParts(ctx, l); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	j.signature = sign(opts, j.parts).String()
	j.life, j.end = context.WithCancel(context.Background())
	return j, nil
}

// Signature returns the signature of every result of this Judge.
func (j *Judge) Signature() string { return j.signature }

// Metrics returns the chosen metrics that the profile has, in the order they were chosen.
func (j *Judge) Metrics() []Metric { return slices.Clone(j.opts.Metrics) }

// WithCheck returns a Judge that shares j's models and threads, and has opts as its [Options.Check].
// It is cheap: a server can make one for each language, or each desk. Closing either Judge closes both.
func (j *Judge) WithCheck(opts check.Options) (*Judge, error) {
	withRules, err := joinRules(opts, j.pool)
	if err != nil {
		return nil, err
	}
	j.scoring.RLock()
	defer j.scoring.RUnlock()
	other := *j
	other.opts.Check, other.parts = opts, slices.Clone(j.parts)
	for i, p := range other.parts {
		if f, ok := p.scorer.(factChecker); ok {
			other.parts[i].scorer = withRules(f.Classifier)
		}
	}
	other.signature = sign(other.opts, other.parts).String()
	return &other, nil
}

// Close makes running and later calls of Score return [ErrClosed], and frees the models.
func (j *Judge) Close() error {
	j.end()
	j.scoring.Lock()
	defer j.scoring.Unlock()
	j.parts = nil
	return j.library.Close()
}

// batchSize is enough items to fill the encoder, and few enough that a headline's
// vector is still cached when the next metric asks for it.
const batchSize = 256

// Score returns one result for each item, in order. A result does not depend on
// the other items. An article over 1 MiB, or a headline or reference over
// 64 KiB, is refused with an [ItemError] before any work is done. An item that
// fails later, and alone, has [Result.Err] set.
func (j *Judge) Score(ctx context.Context, items ...Item) ([]Result, error) {
	j.scoring.RLock()
	defer j.scoring.RUnlock()
	if j.life.Err() != nil {
		return nil, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, item := range items {
		if err := text.CheckLimits(item.Headline, item.Article, item.Reference); err != nil {
			return nil, &ItemError{i, err}
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(j.life, cancel)()

	results := make([]Result, len(items))
	for start := 0; start < len(items); start += batchSize {
		end := min(start+batchSize, len(items))
		if err := j.scoreBatch(ctx, items[start:end], results[start:end]); err != nil {
			if j.life.Err() != nil {
				return nil, ErrClosed
			}
			return nil, err
		}
	}
	for i, result := range results {
		if err := checkFinite(result.Scores); err != nil {
			return nil, &ItemError{i, err}
		}
	}
	return results, nil
}

func (j *Judge) scoreBatch(ctx context.Context, items []Item, results []Result) error {
	batch := make([]*candidate, len(items))
	err := j.pool.For(ctx, len(items), func(i int) {
		results[i] = Result{Scores: map[Metric]float64{}, Signature: j.signature}
		batch[i] = newCandidate(ctx, items[i], &results[i], j.opts.Stem)
		for _, r := range j.recipes {
			batch[i].apply(r.Definition, r.words)
		}
	})
	if err != nil {
		return err
	}
	for _, part := range j.parts {
		if err := part.scoreBatch(ctx, batch); err != nil {
			return err
		}
	}
	for _, c := range batch {
		if c.Err != nil {
			*c.Result = Result{Scores: map[Metric]float64{}, Signature: j.signature, Err: c.Err}
			continue
		}
		for _, r := range j.recipes {
			c.apply(r.Definition, r.combine)
		}
		maps.DeleteFunc(c.Scores, func(m Metric, _ float64) bool { return !slices.Contains(j.opts.Metrics, m) })
	}
	return nil
}

func checkFinite(scores map[Metric]float64) error {
	for m, score := range scores {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return fmt.Errorf("%s is %v: the model's weights may be damaged", m, score)
		}
	}
	return nil
}
