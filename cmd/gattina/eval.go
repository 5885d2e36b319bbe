package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/benchmark/report"
	"gattina/dataset"
	"gattina/train"
)

// headFlags are what train and eval share.
type headFlags struct {
	in     inputFlags
	models modelFlags
	out    outputFlags
	seed   uint64
}

func evalCommand() *cobra.Command {
	var f headFlags
	cmd := &cobra.Command{
		Use:   "eval ha|ns|facts FILE...",
		Short: "Measure a model of HA, NS or facts on your own data",
		Long: `Eval measures the profile's HA or NS, or the model that --ha or --ns names, on
the paper's data sets, built from all of the rows. HA must prefer each article's
title to that of the nearest other article. NS must tell the titles, which are
human, from the candidates, which are generated.

Eval facts measures the profile's reader, or the one that --facts or --reader
names. Each row needs a text, a candidate and a label, which is faithful or
unfaithful. It may give the wrong words as span, and the kind of error as kind.`,
		Example: `  gattina eval ha examples/news.jsonl --profile builtin
  gattina eval ns archive.jsonl run.jsonl --ns my-ns
  gattina eval facts labelled.jsonl`,
		RunE: f.eval,
	}
	f.add(cmd)
	f.models.reader.add(cmd, &f.models.opts)
	f.out.add(cmd)
	return cmd
}

func (f *headFlags) add(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "seed of every random choice")
	f.models.addLocal(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return []string{"ha", "ns", "facts"}, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}

// headData is what the files hold: articles for HA, or titles for NS.
type headData struct {
	task     gattina.Metric
	articles []train.Article
	titles   []train.Title
}

func (f *headFlags) read(cmd *cobra.Command, args []string) (d headData, err error) {
	if len(args) == 0 || !slices.Contains([]string{"ha", "ns"}, strings.ToLower(args[0])) {
		return d, fmt.Errorf("say ha, ns or facts, then the files; see %s --help", cmd.CommandPath())
	}
	if d.task = gattina.Metric(strings.ToLower(args[0])); d.task == gattina.HA {
		f.in.opts.Need = []dataset.Role{dataset.Text, dataset.Title}
		d.articles, err = train.ReadArticles(f.in.rows(cmd, args[1:]))
	} else {
		d.titles, err = train.ReadTitles(f.in.rows(cmd, args[1:]))
	}
	if f.in.skipped > 0 {
		warn(cmd, "skipped %s", count(f.in.skipped, "bad row"))
	}
	return d, err
}

// options returns those for package train, with no encoder yet. Call finish before printing.
func (f *headFlags) options(cmd *cobra.Command) (opts train.Options, finish func()) {
	bar := &progress{}
	return train.Options{Seed: f.seed, Threads: f.models.opts.Threads, Progress: func(stage string, done, total int) {
		if stage != bar.label {
			bar.finish()
			bar = newProgress(cmd, stage, total)
		}
		bar.set(done, total)
	}}, func() { bar.finish() }
}

// withEncoder calls use with the profile's encoder, if it has one.
func (f *headFlags) withEncoder(cmd *cobra.Command, use func(train.Options) error) error {
	opts, finish := f.options(cmd)
	defer finish()
	if f.models.opts.Profile != gattina.Builtin || f.models.opts.SBERT != "" {
		models, downloaded := f.models.options(cmd)
		encoder, name, err := gattina.OpenEncoder(cmd.Context(), models)
		if downloaded(); err != nil {
			return err
		}
		defer encoder.Close()
		opts.Encoder, opts.EncoderName = encoder, name
	}
	return use(opts)
}

// A headSet is one of the paper's data sets: triplets for HA, or labelled titles for NS.
type headSet struct {
	task     gattina.Metric
	triplets []train.Triplet
	titles   []train.Title
}

func (f *headFlags) buildSet(cmd *cobra.Command, d headData) (set headSet, err error) {
	if set.task = d.task; d.task == gattina.NS {
		set.titles, err = train.Labelled(d.titles, f.seed)
		return set, err
	}
	err = f.withEncoder(cmd, func(opts train.Options) (err error) {
		set.triplets, err = train.Triplets(cmd.Context(), d.articles, opts)
		return err
	})
	return set, err
}

func (f *headFlags) eval(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && strings.EqualFold(args[0], "facts") {
		return f.evalFacts(cmd, args[1:])
	}
	d, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	if d.task == gattina.HA && f.models.opts.NS != "" || d.task == gattina.NS && f.models.opts.HA != "" {
		return errors.New("eval ha takes its model from --ha, and eval ns from --ns")
	}
	out, err := f.out.open(cmd, args[1:])
	if err != nil {
		return err
	}
	defer out.discard()
	set, err := f.buildSet(cmd, d)
	if err != nil {
		return err
	}
	return f.measure(cmd, set, out)
}

// A figure is a line of the report: a number, a train.Estimate, or the figures by kind of error.
type figure struct {
	name  string
	value any
}

func (f *headFlags) measure(cmd *cobra.Command, set headSet, out *output) error {
	f.models.opts.Metrics = []gattina.Metric{set.task}
	judge, err := f.models.open(cmd)
	if err != nil {
		return err
	}
	defer judge.Close()
	opts, finish := f.options(cmd)
	defer finish()
	var figures []figure
	if set.task == gattina.HA {
		var r train.HAReport
		r, err = train.EvalHA(cmd.Context(), judge, set.triplets, opts)
		figures = []figure{
			{"triplets", len(set.triplets)}, {"accuracy", r.Accuracy}, {"positive distance", r.PositiveDistance},
			{"negative distance", r.NegativeDistance}, {"margin", r.Margin}, {"ROC AUC", r.AUC},
		}
	} else {
		var r train.NSReport
		r, err = train.EvalNS(cmd.Context(), judge, set.titles, opts)
		figures = []figure{
			{"titles", len(set.titles)}, {"accuracy", r.Accuracy}, {"balanced accuracy", r.BalancedAccuracy},
			{"F1", r.F1}, {"ROC AUC", r.AUC}, {"calibration error", r.CalibrationError},
		}
	}
	if finish(); err != nil {
		return err
	}
	return printFigures(out, set.task, figures, judge.Signature())
}

func printFigures(out *output, task gattina.Metric, figures []figure, signature string) error {
	t := report.Table{Header: []string{strings.ToUpper(string(task)), "", "95% interval"}, Labels: 1}
	row := dataset.Fields{{Name: "metric", Value: task}}
	var byKind string
	for _, f := range figures {
		key := strings.ReplaceAll(strings.ToLower(f.name), " ", "_")
		switch v := f.value.(type) {
		case train.Estimate:
			t.Add(report.Cells(f.name, fmt.Sprintf("%.3f", v.Mean), fmt.Sprintf("%.3f to %.3f", v.Low, v.High)))
			row = row.With(dataset.Field{Name: key, Value: v.Mean}, dataset.Field{Name: key + "_low", Value: v.Low}, dataset.Field{Name: key + "_high", Value: v.High})
			continue
		case []train.KindReport:
			table, field := kindFigures(v)
			byKind, row = "\n"+table.Text(widthOf(out.cmd.OutOrStdout())), row.With(field)
			continue
		case float64:
			t.Add(report.Cells(f.name, fmt.Sprintf("%.3f", v)))
		default:
			t.Add(report.Cells(f.name, fmt.Sprint(v)))
		}
		row = row.With(dataset.Field{Name: key, Value: f.value})
	}
	row = row.With(dataset.Field{Name: "format", Value: dataset.Version}, dataset.Field{Name: "signature", Value: signature})
	if err := cmp.Or(out.write(func() dataset.Fields { return row }), out.close()); err != nil || !out.table {
		return err
	}
	fmt.Fprint(out.cmd.OutOrStdout(), t.Text(widthOf(out.cmd.OutOrStdout())), byKind)
	out.say("", benchmark.ProfileNote(signature), "Signature: "+signature)
	return nil
}
