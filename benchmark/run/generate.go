// Package run has an LLM write a headline for each article, and keeps the replies
// in a run file that survives a kill.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"

	"gattina"
	"gattina/dataset"
	"gattina/internal/text"
	"gattina/llm"
	"gattina/prompt"
)

// Options configure [Generate].
type Options struct {
	// Name is the model column of the run. It defaults to the model of an [llm.Client].
	Name string
	// Prompts builds the prompts. Nil means the benchmark's.
	Prompts *prompt.Builder
	// Seed chooses each article's example titles.
	Seed int64
	// Concurrency is the number of requests in flight. Zero means 4.
	Concurrency int
	// Progress, if set, is called after each input row, one call at a time.
	Progress func(Tally)
}

// A Tally says what became of the input rows of one call of [Generate].
type Tally struct {
	Generated int
	Failed    int
	// Kept rows had a headline in the run file already.
	Kept int
	// Repeated rows had the article of an earlier row.
	Repeated int
	// FirstFailure is the place and cause of the first row that failed.
	FirstFailure string
}

// hopelessAfter is how many rows may fail before the first success.
const hopelessAfter = 20

// Generate asks for a headline for each article, and adds it to the run file at
// path as soon as it comes. If the file exists, it must be of the same name,
// prompt and settings, and only the articles that are missing or failed in it
// are asked for. So a run that was killed is resumed by the same call.
//
// A request that fails makes a failed row, which the Tally counts. The error is
// for what stops the run: a bad input or run file, an [llm.ErrUnusable], or the
// failure of all the first 20 rows.
func Generate(ctx context.Context, generator gattina.Generator, rows iter.Seq2[dataset.Row, error], path string, opts Options) (Tally, error) {
	opts.Prompts = cmp.Or(opts.Prompts, prompt.Default())
	opts.Concurrency = cmp.Or(opts.Concurrency, 4)
	settings := storedSettings{Prompt: opts.Prompts.Hash(), ExamplesSeed: opts.Seed}
	if client, ok := generator.(interface{ Settings() llm.Settings }); ok {
		settings.Settings = new(client.Settings())
		opts.Name = cmp.Or(opts.Name, settings.Model)
	}
	opts.Name = strings.TrimSpace(opts.Name)
	switch {
	case opts.Name == "" || strings.EqualFold(opts.Name, dataset.HumanModel):
		return Tally{}, fmt.Errorf("the run needs a name, other than %q, to tell it from others", dataset.HumanModel)
	case opts.Concurrency < 0:
		return Tally{}, errors.New("the concurrency cannot be negative")
	}
	file, err := openRun(path, opts.Name, settings)
	if err != nil {
		return Tally{}, err
	}
	r := runner{Options: opts, generator: generator, settings: settings, file: file}
	err = r.run(ctx, rows)
	return r.tally, errors.Join(err, file.close())
}

type runner struct {
	Options
	generator gattina.Generator
	settings  storedSettings
	file      *runFile

	mu    sync.Mutex
	tally Tally
	// newFailures counts the failures that speak against the whole run.
	newFailures int
}

func (r *runner) run(ctx context.Context, rows iter.Seq2[dataset.Row, error]) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var inFlight sync.WaitGroup
	defer inFlight.Wait() // Replies that are on their way are kept, even after a bad input row.
	slots := make(chan struct{}, r.Concurrency)
	seen := map[string]bool{}
	for row, err := range rows {
		if err != nil {
			return err
		}
		key := row.Key()
		switch {
		case seen[key]:
			r.count(func(t *Tally) { t.Repeated++ })
		case r.file.succeeded[key]:
			r.count(func(t *Tally) { t.Kept++ })
		default:
			slots <- struct{}{}
			if r.hopeless() != nil {
				inFlight.Wait() // Failures are quicker than replies: one of those may yet come.
				if err := r.hopeless(); err != nil {
					return err
				}
			}
			inFlight.Go(func() {
				if err := r.generate(ctx, row, key); err != nil {
					stop(err)
				}
				<-slots
			})
		}
		seen[key] = true
		if ctx.Err() != nil {
			break
		}
	}
	inFlight.Wait()
	return context.Cause(ctx)
}

// generate asks for one headline and stores the outcome. Its error stops the run.
func (r *runner) generate(ctx context.Context, row dataset.Row, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p := r.Prompts.Build(row.Text, r.Seed)
	reply, headline, failure := r.ask(ctx, row, p)
	if failure != nil && (ctx.Err() != nil || errors.Is(failure, llm.ErrUnusable)) {
		return failure // It is no fault of this row, which stays missing.
	}
	if err := r.file.add(r.runRow(row, p, reply, headline, failure)); err != nil {
		return fmt.Errorf("saving the headline of %s: %w", row.Where(), err)
	}
	r.count(func(t *Tally) {
		if failure == nil {
			t.Generated++
			return
		}
		t.Failed++
		t.FirstFailure = cmp.Or(t.FirstFailure, fmt.Sprintf("%s: %v", row.Where(), failure))
		// Articles that always fail come first on resuming, and must not bar the way to the rest.
		if !r.file.failed[key] || len(r.file.succeeded) == 0 {
			r.newFailures++
		}
	})
	return nil
}

func (r *runner) ask(ctx context.Context, row dataset.Row, p prompt.Prompt) (reply, headline string, err error) {
	if !text.HasWords(text.Article(row.Text)) {
		return "", "", errors.New("the article has no words")
	}
	if reply, err = r.generator.Generate(ctx, p.Text); err != nil {
		return reply, "", err
	}
	if headline, err = prompt.Clean(reply); err != nil {
		return reply, "", err
	}
	return reply, headline, text.CheckLimits(headline, "", "")
}

// runRow returns the row of the run file.
func (r *runner) runRow(row dataset.Row, p prompt.Prompt, reply, headline string, failure error) dataset.Fields {
	ours := []dataset.Field{{Name: "reply", Value: reply}, {Name: "examples", Value: p.Examples}, {Name: "settings", Value: r.settings}}
	fields := row.Fields.Without("error", "raw_candidate", "scores", "notes", "signature", "findings")
	for _, field := range ours {
		if theirs := fields.Get(field.Name); theirs != nil && fields.Get("article_key") == nil {
			fields = fields.With(dataset.Field{Name: "input_" + field.Name, Value: theirs})
		}
		fields = fields.Without(field.Name)
	}
	row.Fields = fields.With(dataset.Field{Name: "candidate"})
	row.Human, row.Model, row.Candidate, row.Error = false, r.Name, headline, ""
	if failure != nil {
		row.Candidate, row.Error = "", cmp.Or(strings.TrimSpace(failure.Error()), "the generator failed")
	}
	return row.Output(ours...)
}

func (r *runner) count(change func(*Tally)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.tally)
	if r.Progress != nil {
		r.Progress(r.tally)
	}
}

func (r *runner) hopeless() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tally.Generated > 0 || r.newFailures < hopelessAfter {
		return nil
	}
	return fmt.Errorf("stopped, as the first %d rows all failed: %s", hopelessAfter, r.tally.FirstFailure)
}
