package main

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/sbert/cybertron"
)

var profiles = []gattina.Profile{gattina.Compact, gattina.Paper, gattina.Builtin}

// modelFlags choose the models and how they run.
type modelFlags struct {
	opts              gattina.Options
	precision, engine string
	reader            readerFlags
}

// add adds all the flags but those of addMetrics.
func (f *modelFlags) add(cmd *cobra.Command) {
	f.addLocal(cmd)
	f.reader.add(cmd, &f.opts)
}

// addLocal adds those of the models that run in this process.
func (f *modelFlags) addLocal(cmd *cobra.Command) {
	f.addChoice(cmd)
	choiceFlag(cmd, &f.precision, "precision", "arithmetic", "accurate", "fast")
	choiceFlag(cmd, &f.engine, "engine", "what runs the models", gattina.Engine{}.String(), "cybertron")
	cmd.Flags().IntVar(&f.opts.Threads, "threads", 0, "CPU threads (default: all)")
	cmd.Flags().StringVar(&f.opts.ModelDir, "model-dir", "", "load the models from this `folder` of pull --dir, offline")
	_ = cmd.MarkFlagDirname("model-dir")
}

func (f *modelFlags) addChoice(cmd *cobra.Command) {
	choiceFlag(cmd, &f.opts.Profile, "profile", "set of models", profiles...)
	cmd.Flags().StringVar(&f.opts.SBERT, "sbert", "", "another SBERT `model`: a folder, a hub id or id@revision")
	cmd.Flags().StringVar(&f.opts.HA, "ha", "", "another HA `model`, named in the same way")
	cmd.Flags().StringVar(&f.opts.NS, "ns", "", "another NS `model`, named in the same way")
	cmd.Flags().StringVar(&f.opts.Facts, "facts", "", "another `model` to read the facts: an entailment classifier, or a folder of train facts")
}

// addMetrics adds --metrics and --stem.
func (f *modelFlags) addMetrics(cmd *cobra.Command) {
	cmd.Flags().Var(funcFlag{parse: func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			metric, err := gattina.ParseMetric(name)
			if err != nil {
				return err
			}
			f.opts.Metrics = append(f.opts.Metrics, metric)
		}
		return nil
	}}, "metrics", "`list` of metrics (default: "+strings.Join(asStrings(gattina.DefaultMetrics()), ",")+")")
	complete(cmd, "metrics", asStrings(gattina.AllMetrics())...)
	cmd.Flags().BoolVar(&f.opts.Stem, "stem", false, "match words by their Italian stems")
}

// options returns what the flags say. Call finish once the models are open, to remove the download's bar.
func (f *modelFlags) options(cmd *cobra.Command) (opts gattina.Options, finish func()) {
	opts = f.opts
	if f.precision == "fast" {
		opts.Precision = gattina.Fast
	}
	if f.engine == "cybertron" {
		opts.Engine = cybertron.Backend()
	}
	opts.Progress, finish = downloadProgress(cmd)
	return opts, finish
}

func (f *modelFlags) open(cmd *cobra.Command) (*gattina.Judge, error) {
	opts, finish := f.options(cmd)
	defer finish()
	return gattina.Open(cmd.Context(), opts)
}

// A lazyJudge opens the models for the first item, so a bad file, or one that is scored already, costs no download.
type lazyJudge struct {
	cmd   *cobra.Command
	flags *modelFlags

	once  sync.Once
	judge *gattina.Judge
	err   error
}

func (l *lazyJudge) Score(ctx context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	l.once.Do(func() { l.judge, l.err = l.flags.open(l.cmd) })
	if l.err != nil {
		return nil, l.err
	}
	return l.judge.Score(ctx, items...)
}

func (l *lazyJudge) metrics() []gattina.Metric {
	if l.judge == nil {
		return nil
	}
	return l.judge.Metrics()
}

// remarks names the metrics that were asked for, and that the profile lacks.
func (l *lazyJudge) remarks() []string {
	lacking := slices.DeleteFunc(slices.Clone(l.flags.opts.Metrics), func(m gattina.Metric) bool { return slices.Contains(l.metrics(), m) })
	if l.judge == nil || len(lacking) == 0 {
		return nil
	}
	return []string{"Absent, because this profile has no encoder: " + strings.Join(asStrings(lacking), ", ") + ". Choose another profile, or add --sbert."}
}

func (l *lazyJudge) close() {
	if l.judge != nil {
		l.judge.Close()
	}
}
