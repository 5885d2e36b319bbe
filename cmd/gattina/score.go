package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"gattina/benchmark"
)

type scoreFlags struct {
	in     inputFlags
	out    outputFlags
	models modelFlags
	gate   benchmark.Gate
}

func scoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score FILE... | --headline TEXT [--article FILE] [--reference TEXT]",
		Short: "Score headlines against their articles and the human titles",
		Long: `Score gives each row's headline the metrics that its columns allow, and each
model's means. A file may be JSON Lines, a JSON array, CSV or tab-separated text
(each also gzipped), Parquet or xlsx; - is standard input. Its columns are text
(the article), title (the human headline) and candidate (the one under test).`,
		Example: `  gattina score examples/news.jsonl
  gattina score examples/news.jsonl --profile builtin --out scores.xlsx
  gattina score examples/news.jsonl --format jsonl --min ha=0.5,ns=0.3
  gattina score --headline "Riapre il museo del mare" --article examples/article.txt`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	f.in.addHeadline(cmd)
	cmd.Flags().StringVar(&f.in.reference, "reference", "", "the human headline's `text`, for --headline")
	f.out.add(cmd)
	addGate(cmd, &f.gate)
	f.models.addMetrics(cmd)
	f.models.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	f.in.addShard(cmd)
	return cmd
}

// addGate adds --min.
func addGate(cmd *cobra.Command, gate *benchmark.Gate) {
	all := ""
	cmd.Flags().Var(funcFlag{parse: func(s string) (err error) {
		*gate, err = benchmark.ParseGate(all + s)
		all += s + ","
		return err
	}}, "min", "exit 1 if a model's means miss these `bounds`: ha=0.5,ns=0.3")
}

func (f *scoreFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	out, err := f.out.open(cmd, f.in.paths(args))
	if err != nil {
		return err
	}
	defer out.discard()
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()

	bar := f.in.progress(cmd, "scoring", args)
	defer bar.finish()
	if out.onScreen() {
		bar.finish()
	}
	report := scoreReport{summary: benchmark.Summary{MeansOnly: !out.table}, listRows: out.rows == nil}
	for scored, err := range benchmark.Score(cmd.Context(), judge, f.in.rows(cmd, args)) {
		if err != nil {
			return err
		}
		if err := report.add(scored); err != nil {
			return err
		}
		if err := out.write(scored.Output); err != nil {
			return err
		}
		bar.step()
	}
	bar.finish()
	if err := out.close(); err != nil {
		return err
	}
	if out.table {
		report.print(cmd.OutOrStdout(), judge.metrics())
	}
	out.say(slices.Concat(judge.remarks(), report.failures(), f.in.remarks())...)
	return errors.Join(f.gate.Check(&report.summary), f.in.checkFinished(f.gate))
}
