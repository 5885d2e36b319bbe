package main

import (
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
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
	cmd.Flags().Var(once(&f.in.reference), "reference", "the human headline's `text`, for --headline")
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

// checkGateNames refuses a bound on a metric that is neither gattina's nor among the stored ones.
func checkGateNames(gate benchmark.Gate, stored []gattina.Metric) error {
	for metric := range gate {
		if _, err := gattina.ParseMetric(string(metric)); err != nil && !slices.Contains(stored, metric) {
			return fmt.Errorf("--min: %w", err)
		}
	}
	return nil
}

// mostRows is the longest file whose rows the table lists.
const mostRows = 50

func (f *scoreFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	if err := checkGateNames(f.gate, nil); err != nil {
		return err
	}
	out, err := f.out.open(cmd, f.in.paths(args))
	if err != nil {
		return err
	}
	defer out.discard()
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()

	summary := benchmark.Summary{MeansOnly: !out.table}
	var first []benchmark.Scored
	rows := benchmark.Score(cmd.Context(), judge, f.in.rows(cmd, args))
	err = out.writeAll(rows, f.in.progress(cmd, "scoring", args), func(s benchmark.Scored) error {
		if out.rows == nil && len(first) < mostRows {
			s.Row.Text, s.Row.Fields = "", nil // the table needs neither, and they may be large
			first = append(first, s)
		}
		return summary.Add(s)
	})
	if err != nil {
		return err
	}
	if out.table {
		printScores(cmd.OutOrStdout(), &summary, first, judge.metrics())
	}
	out.say(slices.Concat(judge.remarks(), failures("Failed, with no scores", &summary), f.in.remarks())...)
	f.in.noteGaps(&summary.Gaps)
	return f.gate.Check(&summary)
}

// writeAll hands each row to visit, writes it, and closes the output.
func (o *output) writeAll(rows iter.Seq2[benchmark.Scored, error], bar *progress, visit func(benchmark.Scored) error) error {
	defer bar.finish()
	if o.onScreen() {
		bar.finish()
	}
	for s, err := range rows {
		if err != nil {
			return err
		}
		if err := visit(s); err != nil {
			return err
		}
		if err := o.write(s.Output); err != nil {
			return err
		}
		bar.step()
	}
	return o.close()
}

// printScores lists the rows if first has them all, and then the means of more than one.
func printScores(w io.Writer, s *benchmark.Summary, first []benchmark.Scored, chosen []gattina.Metric) {
	if s.Rows == 0 {
		fmt.Fprintln(w, "No rows to score.")
		return
	}
	scored := s.Metrics()
	absent := slices.DeleteFunc(slices.Clone(chosen), func(m gattina.Metric) bool { return slices.Contains(scored, m) })
	metrics := slices.DeleteFunc(chosen, func(m gattina.Metric) bool { return slices.Contains(absent, m) })
	listed := len(first) == s.Rows
	if listed {
		fmt.Fprintln(w, benchmark.RowTable(first, metrics).Text(widthOf(w)))
	}
	if !listed || s.Rows > 1 {
		for _, t := range append(s.Tables(metrics), s.FindingsTable()) {
			if t.Rows != nil {
				fmt.Fprintln(w, t.Text(widthOf(w)))
			}
		}
	}
	if s.Signature != "" {
		paragraph(w, "", benchmark.ProfileNote(s.Signature))
	}
	if len(absent) > 0 {
		paragraph(w, "", "Absent in every row, for want of an article or a usable reference: "+strings.Join(asStrings(absent), ", ")+".")
	}
	if listed {
		return
	}
	for _, code := range slices.Sorted(maps.Keys(s.Notes)) {
		paragraph(w, "", fmt.Sprintf("Note %s: %s.", code, count(s.Notes[code], "row")))
	}
	if first != nil {
		paragraph(w, "", "For the scores of each row, add --out FILE or --format jsonl.")
	}
}

func failures(label string, s *benchmark.Summary) []string {
	if s.Failed == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %d of %s. The first has the error %q.", label, s.Failed, count(s.Rows, "row"), clip(s.FirstError, 200))}
}
