package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/benchmark/html"
	"gattina/benchmark/report"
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
	cmd.Flags().Var(funcFlag{parse: func(name string) error {
		f.opts.By = gattina.Metric(strings.ToLower(strings.TrimSpace(name))) // a stored file may have metrics of its own
		return nil
	}}, "by", "`metric` that ranks the models (default: quality, else overall, else ha)")
	complete(cmd, "by", asStrings(slices.DeleteFunc(gattina.AllMetrics(), func(m gattina.Metric) bool { return !m.HigherIsBetter() }))...)
	cmd.Flags().Var(once(&f.html), "html", "also write a report to this `file`")
	choiceFlag(cmd, &f.out.format, "format", "what to print", "table", "markdown", "latex", "jsonl", "csv")
	cmd.Flags().Var(once(&f.out.path), "out", "write the results to this .jsonl, .csv, .xlsx, .md or .tex `file`")
	cmd.Flags().IntVar(&f.opts.Controls, "controls", benchmark.DefaultControls, "score the control rows on at most `n` articles; 0 for none")
	cmd.Flags().BoolVar(&f.opts.Rescore, "rescore", false, "score every row, even those that have scores")
	addGate(cmd, &f.gate)
	f.models.addMetrics(cmd)
	f.models.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	return cmd
}

var (
	typesetters       = map[string]func(report.Document) string{"markdown": report.Document.Markdown, "latex": report.Document.LaTeX}
	typesetExtensions = map[string]string{".md": "markdown", ".tex": "latex"}
)

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	if format := typesetExtensions[strings.ToLower(filepath.Ext(f.out.path))]; format != "" && !cmd.Flags().Changed("format") {
		f.out.format = format
	}
	reportPage, err := createPage(f.html, f.out.path, args)
	if err != nil {
		return err
	}
	defer reportPage.discard()
	var typesetPage page
	typeset, out := typesetters[f.out.format], &output{cmd: cmd}
	if typeset == nil {
		out, err = f.out.open(cmd, args)
	} else if out.table = f.out.path != "" && f.out.path != "-"; out.table {
		typesetPage, err = createPage(f.out.path, "", args)
	}
	if err != nil {
		return err
	}
	defer out.discard()
	defer typesetPage.discard()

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
	doc := c.Report()
	err = errors.Join(out.close(), reportPage.write(func(w io.Writer) error { return html.Write(w, c) }),
		typesetPage.write(func(w io.Writer) error { _, err := io.WriteString(w, typeset(doc)); return err }))
	switch w := cmd.OutOrStdout(); {
	case err != nil:
		return err
	case out.table:
		fmt.Fprint(w, doc.Text(widthOf(w)))
	case typeset != nil:
		fmt.Fprint(w, typeset(doc))
	}
	f.in.noteGaps(&c.Gaps)
	return cmp.Or(checkGateNames(f.gate, c.Metrics), c.Check(f.gate))
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) (*benchmark.Comparison, error) {
	opts := f.opts
	opts.Metrics, opts.Exhibits = f.models.opts.Metrics, f.html != ""
	if opts.Controls == 0 {
		opts.Controls = -1
	}
	if opts.Metrics == nil && opts.By != "" {
		defaults, _ := f.models.opts.ChosenMetrics() // only a metric that was named can be refused
		f.models.opts.Metrics = slices.Concat(defaults, []gattina.Metric{opts.By})
	}
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()
	asked := f.models
	opts.ControlScorer = func(signature string, metrics []gattina.Metric) (gattina.Scorer, error) {
		if judge.judge != nil {
			return judge, nil
		}
		return judge, f.models.adopt(cmd, signature, metrics)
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
	switch flag := asked.overruled(cmd, c.Signature); flag {
	case "":
	case "reader", "facts": // the verdict on facts would pass for that reader's
		return nil, fmt.Errorf("the rows' stored scores were not made with this --%s; add --rescore to apply it", flag)
	default:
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
