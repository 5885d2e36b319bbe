// Package run has an LLM write a headline for each article, and keeps the replies
// in a run file that survives a kill.
package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"

	"gattina"
	"gattina/dataset"
	"gattina/internal/schema"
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
	// Prune drops the rows of the run whose articles are not in the input, once all of it has been read.
	Prune bool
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
	// Stale counts the rows of the run whose articles were not in the input, as when an article
	// has been edited. They stay in the run unless [Options.Prune] is set.
	Stale int
	// Dropped lists the default settings that the server refused, with commas between.
	Dropped string
	// FirstFailure is the place and cause of the first row that failed.
	FirstFailure string
}

// hopelessAfter is how many rows may fail before the first success.
const hopelessAfter = 20

// Generate asks for a headline for each article, and adds it to the run file at
// path as soon as it comes. If the file has headlines, it must be of the same name,
// prompt and settings, and only the articles that are missing or failed in it
// are asked for. So a run that was killed is resumed by the same call.
//
// A request that fails makes a failed row, which the Tally counts. The error is
// for what stops the run: a bad input or run file, an [llm.ErrUnusable], or the
// failure of all the first 20 rows.
func Generate(ctx context.Context, generator gattina.Generator, rows iter.Seq2[dataset.Row, error], path string, opts Options) (Tally, error) {
	opts.Prompts = cmp.Or(opts.Prompts, prompt.Default())
	opts.Concurrency = cmp.Or(opts.Concurrency, 4)
	if settings := llmSettings(generator); settings != nil {
		opts.Name = cmp.Or(opts.Name, settings.Model)
	}
	opts.Name = strings.TrimSpace(opts.Name)
	switch {
	case opts.Name == "" || strings.EqualFold(opts.Name, dataset.HumanModel):
		return Tally{}, fmt.Errorf("the run needs a name, other than %q, to tell it from others", dataset.HumanModel)
	case opts.Concurrency < 0:
		return Tally{}, errors.New("the concurrency cannot be negative")
	}
	r := runner{Options: opts, generator: generator, promptHash: opts.Prompts.Hash(), seen: map[string]bool{}}
	var err error
	if r.file, err = open(path, r.resume); err != nil {
		return Tally{}, err
	}
	if err = r.run(ctx, rows); err == nil {
		r.tally.Stale = r.file.countOthers(r.seen)
	}
	if settings := llmSettings(r.generator); settings != nil {
		r.tally.Dropped = strings.Join(settings.Dropped, ", ")
	}
	var keep map[string]bool
	if opts.Prune && r.tally.Stale > 0 {
		if keep = r.seen; len(keep) == 0 {
			keep, err = nil, errors.New("the input has no articles, so pruning would empty the run")
		}
	}
	return r.tally, cmp.Or(r.file.close(keep), err)
}

func llmSettings(generator gattina.Generator) *llm.Settings {
	if client, ok := generator.(interface{ Settings() llm.Settings }); ok {
		return new(client.Settings())
	}
	return nil
}

type runner struct {
	Options
	generator  gattina.Generator
	promptHash string
	file       *file
	// seen holds the keys of the input's articles.
	seen map[string]bool

	mu    sync.Mutex
	tally Tally
	// newFailures counts the failures that speak against the whole run.
	newFailures int
	// unsaved is the first failure to put a row in the run file.
	unsaved error
}

// resume takes over what the user left open from the headlines that the run has, and returns the identity of new ones.
func (r *runner) resume(stored []identity) identity {
	for _, id := range stored {
		if client, ok := r.generator.(*llm.Client); ok {
			var settings llm.Settings
			id.decode(&settings)
			r.generator = client.Resuming(settings)
		}
	}
	return r.identity()
}

func (r *runner) identity() identity {
	return identify(r.Name, storedSettings{llmSettings(r.generator), r.promptHash, r.Seed})
}

func (r *runner) run(ctx context.Context, rows iter.Seq2[dataset.Row, error]) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var inFlight sync.WaitGroup
	defer inFlight.Wait() // Replies that are on their way are kept, even after a bad input row.
	slots := make(chan struct{}, r.Concurrency)
	for row, err := range rows {
		if err != nil {
			return err
		}
		key := row.Key()
		switch {
		case r.seen[key]:
			r.count(func(t *Tally) { t.Repeated++ })
		case r.file.succeeded[key]:
			r.count(func(t *Tally) { t.Kept++ })
		default:
			slots <- struct{}{}
			if r.obstacle() != nil {
				inFlight.Wait() // Failures are quicker than replies: one of those may yet come.
				if err := r.obstacle(); err != nil {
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
		r.seen[key] = true
		if ctx.Err() != nil {
			break
		}
	}
	inFlight.Wait()
	return cmp.Or(r.unsaved, context.Cause(ctx))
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
		r.mu.Lock()
		defer r.mu.Unlock()
		// The requests in flight are paid for, so they are not cancelled.
		r.unsaved = cmp.Or(r.unsaved, fmt.Errorf("saving the headline of %s: %w", row.Where(), err))
		return nil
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
	ours := []dataset.Field{{Name: "reply", Value: reply}, {Name: "examples", Value: p.Examples}, {Name: "settings", Value: json.RawMessage(r.identity().settings)}}
	fields := schema.Fields(row).Without("error", "raw_candidate").Without(schema.Results...)
	for _, field := range ours {
		if theirs := fields.Get(field.Name); theirs != nil && !fields.Stamped() {
			fields = fields.With(dataset.Field{Name: "input_" + field.Name, Value: theirs})
		}
		fields = fields.Without(field.Name)
	}
	row.Fields = fields.With(dataset.Field{Name: "candidate"})
	row.Human, row.Model, row.Candidate, row.Error = false, r.Name, headline, ""
	if failure != nil {
		row.Candidate, row.Error = "", cmp.Or(strings.TrimSpace(failure.Error()), "the generator failed")
	}
	return schema.Output(row, ours...)
}

func (r *runner) count(change func(*Tally)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.tally)
	if r.Progress != nil {
		r.Progress(r.tally)
	}
}

// obstacle returns the reason to ask for nothing more, if there is one.
func (r *runner) obstacle() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved != nil || r.tally.Generated > 0 || r.newFailures < hopelessAfter {
		return r.unsaved
	}
	return fmt.Errorf("stopped, as the first %d rows all failed: %s", hopelessAfter, r.tally.FirstFailure)
}
