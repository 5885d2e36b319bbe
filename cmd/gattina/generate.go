package main

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"gattina/benchmark"
	"gattina/dataset"
	"gattina/internal/atomicfile"
	"gattina/internal/schema"
	"gattina/prompt"
)

type generateFlags struct {
	in            inputFlags
	llm           llmFlags
	out, name     string
	sample        int
	dryRun, prune bool
}

func generateCommand() *cobra.Command {
	var f generateFlags
	cmd := &cobra.Command{
		Use:   "generate FILE... --model NAME --base-url URL --out RUN.jsonl",
		Short: "Ask an LLM for a headline for each article",
		Long: `Generate gives each article to an LLM, with the GATTINA benchmark's prompt, and
keeps the headlines in a run file that score, check and compare read. Rows are
saved as they come: the same command again asks only for those that are missing
or failed. The exit status is 2 if any row failed.`,
		Example: `  gattina generate examples/news.jsonl --sample 1 --dry-run
  gattina generate examples/news.jsonl --api ollama --base-url http://localhost:11434 --model gemma3 --out gemma.jsonl`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(once(&f.out), "out", "the run `file`, to start or to resume")
	cmd.Flags().StringVar(&f.name, "name", "", "the run's `name` in a comparison (default: the model's)")
	cmd.Flags().IntVar(&f.sample, "sample", 0, "take only `N` articles, chosen by the seed")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the prompts as JSON Lines, and call nothing")
	cmd.Flags().BoolVar(&f.prune, "prune", false, "drop the run's rows whose articles are not in the input, as after an edit")
	f.llm.add(cmd, 0)
	f.in.add(cmd)
	f.in.addShard(cmd)
	return cmd
}

func (f *generateFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	if cmd.Flags().Changed("sample") && f.sample < 1 {
		return errors.New("--sample takes a number of articles, 1 or more")
	}
	if f.prune && (!f.readsAll() || f.in.skipBad) {
		return errors.New("--prune needs the whole input, so it does not go with --sample, --shard or --skip-bad")
	}
	prompts, err := f.llm.prompts(f.in.opts.Encoding)
	if err != nil {
		return err
	}
	f.in.opts.Need = []dataset.Role{dataset.Text}
	defer func() {
		for _, remark := range f.in.remarks() {
			warn(cmd, "%s", remark)
		}
	}()
	if f.dryRun {
		return f.printPrompts(cmd, f.rows(cmd, args), prompts)
	}
	return f.generate(cmd, args, prompts)
}

func (f *generateFlags) readsAll() bool { return f.sample == 0 && f.in.shard.Count < 2 }

// rows samples before it shards, so that the shards of a sample add up to that sample.
func (f *generateFlags) rows(cmd *cobra.Command, args []string) iter.Seq2[dataset.Row, error] {
	if f.sample == 0 {
		return f.in.rows(cmd, args)
	}
	shard := f.in.shard
	f.in.shard = benchmark.Shard{}
	return shard.Of(benchmark.Sample(f.in.rows(cmd, args), f.sample, f.llm.opts.Seed))
}

func (f *generateFlags) printPrompts(cmd *cobra.Command, rows iter.Seq2[dataset.Row, error], prompts *prompt.Builder) error {
	out, err := dataset.NewWriter(cmd.OutOrStdout(), "jsonl")
	if err != nil {
		return err
	}
	for row, err := range rows {
		if err != nil {
			return err
		}
		p := prompts.Build(row.Text, f.llm.opts.Seed)
		err = out.Write(dataset.Fields{
			{Name: "id", Value: row.ID}, {Name: schema.Key, Value: row.Key()},
			{Name: "examples", Value: p.Examples}, {Name: "prompt", Value: p.Text},
		})
		if err != nil {
			return err
		}
	}
	return out.Close()
}

func (f *generateFlags) generate(cmd *cobra.Command, args []string, prompts *prompt.Builder) error {
	client, err := f.llm.client(cmd)
	if err != nil {
		return err
	}
	if f.out == "" {
		return errors.New("name the run file with --out, as in --out run.jsonl")
	}
	if err := atomicfile.CheckNotInput(f.out, append([]string{f.llm.template, f.llm.titles}, args...)...); err != nil {
		return err
	}
	bar := newProgress(cmd, "generating", f.sample/max(f.in.shard.Count, 1))
	if f.sample == 0 {
		bar = f.in.progress(cmd, "generating", args)
	}
	tally, err := benchmark.Generate(cmd.Context(), client, f.rows(cmd, args), f.out, benchmark.GenerateOptions{
		Name: f.name, Prompts: prompts, Seed: f.llm.opts.Seed, Concurrency: f.llm.opts.Concurrency, Prune: f.prune,
		Progress: func(benchmark.Tally) { bar.step() },
	})
	bar.finish()
	if err == nil || tally.Generated+tally.Failed > 0 {
		paragraph(cmd.OutOrStdout(), "", f.out+": "+describeTally(tally)+".")
	}
	if tally.Dropped != "" {
		warn(cmd, "the server refuses our default for %s, so it uses its own; the run's settings say so", tally.Dropped)
	}
	switch stale := count(tally.Stale, "row"); {
	case tally.Stale == 0 || !f.readsAll():
	case f.prune && err == nil:
		paragraph(cmd.OutOrStdout(), "", "Dropped "+stale+" for articles that are not in the input.")
	default:
		warn(cmd, "%s has %s for articles that are not in the input, as after an edit; such rows are still scored, and --prune drops them", f.out, stale)
	}
	if err == nil && tally.Failed > 0 {
		return fmt.Errorf("%s failed, which the same command will ask for again; the first was %s", count(tally.Failed, "row"), tally.FirstFailure)
	}
	return err
}

func describeTally(t benchmark.Tally) string {
	s := fmt.Sprintf("%s, %d from before, %d failed", count(t.Generated, "new headline"), t.Kept, t.Failed)
	if t.Repeated > 0 {
		s += ", " + count(t.Repeated, "repeated article") + " left out"
	}
	return s
}
