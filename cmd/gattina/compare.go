package main

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

type compareFlags struct {
	in     inputFlags
	out    outputFlags
	models modelFlags
	gate   benchmark.Gate
	opts   benchmark.CompareOptions
	html   string
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare FILE... [--by METRIC] [--html REPORT.html]",
		Short: "Rank models, and test whether the lead is real",
		Long: `Compare ranks the models in run files or scored files on the articles that they
share, with 95% intervals and paired tests. It scores the rows that have no
scores yet, and joins the parts that --shard made.`,
		Example: `  gattina compare examples/news.jsonl examples/news-b.jsonl --html report.html
  gattina compare examples/news.jsonl examples/news-b.jsonl --by ns --format latex`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(funcFlag{parse: func(name string) (err error) {
		f.opts.By, err = gattina.ParseMetric(name)
		return err
	}}, "by", "`metric` that ranks the models (default: overall, else ha)")
	complete(cmd, "by", asStrings(benchmark.RankingMetrics())...)
	cmd.Flags().StringVar(&f.html, "html", "", "also write a report to this `file`")
	choiceFlag(cmd, &f.out.format, "format", "what to print", "table", "markdown", "latex", "jsonl", "csv")
	cmd.Flags().StringVar(&f.out.path, "out", "", "write the results to this .jsonl, .csv, .xlsx, .md or .tex `file`")
	cmd.Flags().IntVar(&f.opts.Controls, "controls", benchmark.DefaultControls, "score the control rows on at most `n` articles; 0 for none")
	cmd.Flags().BoolVar(&f.opts.Rescore, "rescore", false, "score every row, even those that have scores")
	addGate(cmd, &f.gate)
	f.models.addMetrics(cmd)
	f.models.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	if format := typesetExtensions[strings.ToLower(filepath.Ext(f.out.path))]; format != "" && !cmd.Flags().Changed("format") {
		f.out.format = format
	}
	// The files open first, so that a bad path costs no scoring.
	pages, err := f.openPages(args)
	defer pages.discard()
	if err != nil {
		return err
	}
	out := &output{cmd: cmd, table: f.out.path != "" && f.out.path != "-"}
	if typesetters[f.out.format] == nil {
		if out, err = f.out.open(cmd, args); err != nil {
			return err
		}
	}
	defer out.discard()

	c, err := f.compare(cmd, args)
	if err != nil {
		return err
	}
	c.Notes = append(c.Notes, f.in.remarks()...)
	for _, record := range c.Records() {
		if err := out.write(func() dataset.Fields { return record }); err != nil {
			return err
		}
	}
	if err := errors.Join(out.close(), pages.write(c)); err != nil {
		return err
	}
	if out.table {
		printComparison(cmd.OutOrStdout(), c)
	} else if typeset := typesetters[f.out.format]; typeset != nil {
		fmt.Fprint(cmd.OutOrStdout(), typeset(c))
	}
	return errors.Join(c.Check(f.gate), f.in.checkFinished(f.gate))
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) (*benchmark.Comparison, error) {
	opts := f.opts
	opts.Metrics, opts.Exhibits = f.models.opts.Metrics, f.html != ""
	if opts.Controls == 0 {
		opts.Controls = -1
	}
	if opts.Metrics == nil && opts.By != "" && !slices.Contains(gattina.DefaultMetrics(), opts.By) {
		f.models.opts.Metrics = append(gattina.DefaultMetrics(), opts.By)
	}
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()
	asked := f.models
	opts.ControlScorer = func(signature string, metrics []gattina.Metric) (gattina.Scorer, error) {
		if judge.judge != nil {
			return judge, nil
		}
		return judge, f.models.adopt(signature, metrics)
	}

	bar := f.in.progress(cmd, "comparing", args)
	defer bar.finish()
	if len(args) > 1 { // a shard may hold no row
		f.in.opts.SkipEmpty = func(err error) { warn(cmd, "%v", err) }
	}
	c, err := benchmark.Compare(cmd.Context(), judge, counted(f.in.rows(cmd, args), bar), opts)
	if errors.Is(err, benchmark.ErrMixedSignatures) {
		return nil, fmt.Errorf("%w; score them all alike with --rescore", err)
	} else if err != nil {
		return nil, err
	}
	if flag := asked.overruled(cmd, c.Signature); flag != "" {
		c.Notes = append(c.Notes, "The rows keep their stored scores, which were not made with this --"+flag+". Add --rescore to apply it.")
	}
	return c, nil
}

func counted(rows iter.Seq2[dataset.Row, error], bar *progress) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		for row, err := range rows {
			if bar.step(); !yield(row, err) {
				return
			}
		}
	}
}
