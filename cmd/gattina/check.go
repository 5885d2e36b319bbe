package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/check"
	"gattina/dataset"
)

type checkFlags struct {
	in      inputFlags
	out     outputFlags
	checker checkerFlags
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE... | --headline TEXT [--article FILE]",
		Short: "Find wrong numbers, names and quotes in headlines, and faults of style",
		Long: `Check compares each headline with its article, by rules: it needs no download
and no reference. Findings come in three groups:

  fact   number, name, quote; the exit status is 1 if there is any
  doubt  negation, opposite, overclaim; and the above for a text under 200 words
  style  too_long, colon, capitals, no_articles, hype, not_italian

It reads the same files as score.`,
		Example: `  gattina check --headline "Riapre il museo con 650 reperti" --article examples/article.txt
  gattina check examples/news-b.jsonl --lang it --ignore colon
  gattina check examples/news.jsonl --out findings.xlsx`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	f.in.addHeadline(cmd)
	f.checker.add(cmd)
	f.out.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	f.in.addShard(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	opts, err := f.checker.options(cmd, &f.in)
	if err != nil {
		return err
	}
	checker, err := check.New(opts)
	if err != nil {
		return err
	}
	out, err := f.out.open(cmd, append(f.in.paths(args), f.checker.paths()...))
	if err != nil {
		return err
	}
	defer out.discard()
	bar := f.in.progress(cmd, "checking", args)
	defer bar.finish()
	if out.onScreen() {
		bar.finish()
	}

	summary := checkSummary{byModel: map[string]*checkCounts{}}
	for row, err := range f.in.rows(cmd, args) {
		if err != nil {
			return err
		}
		var report check.Report
		if !row.Failed() {
			if report, err = checker.Check(row.Headline(), row.Text); err != nil {
				return fmt.Errorf("%s: %w", row.Where(), err)
			}
		}
		summary.add(row, report, out.table)
		if out.rows == nil && len(report.Findings) > 0 {
			bar.clear()
			printChecked(cmd.OutOrStdout(), row, report)
		}
		if err := out.write(func() dataset.Fields { return checkedRow(row, report) }); err != nil {
			return err
		}
		bar.step()
	}
	bar.finish()
	if err := out.close(); err != nil {
		return err
	}
	if out.table {
		summary.print(cmd.OutOrStdout(), len(args) == 0 && out.rows == nil)
	}
	out.say(append(summary.remarks(), f.in.remarks()...)...)
	if summary.facts {
		return errFound
	}
	return nil
}

var noArticle = gattina.Note{Code: "no_article", Message: "there is no article, so only the style was checked"}

// checkedRow returns a row with its findings. A failed row has none, not an empty list.
func checkedRow(row dataset.Row, report check.Report) dataset.Fields {
	if row.Failed() {
		return row.Output()
	}
	fields := row.Output()
	var notes []gattina.Note // a scored row has some already
	_ = fields.Decode("notes", &notes)
	if report.StyleOnly && !slices.Contains(notes, noArticle) {
		fields = fields.With(dataset.Field{Name: "notes", Value: append(notes, noArticle)})
	}
	return fields.Without("findings").With(dataset.Field{Name: "findings", Value: report.Findings})
}

func printChecked(w io.Writer, row dataset.Row, report check.Report) {
	if row.Line > 0 {
		fmt.Fprintln(w, plain(row.Where())+" ("+clip(row.ID, 40)+")")
	}
	paragraph(w, "", clip(report.Headline, 400))
	printFindings(w, "  ", report.Findings)
	fmt.Fprintln(w)
}

// A checkSummary counts each model's rows that have findings.
type checkSummary struct {
	models                  []string
	byModel                 map[string]*checkCounts
	rows, failed, styleOnly int
	facts, findings         bool
}

type checkCounts struct{ rows, fact, doubt, style, clean int }

func (s *checkSummary) add(row dataset.Row, report check.Report, perModel bool) {
	if s.rows++; row.Failed() {
		s.failed++
		return
	}
	s.styleOnly += oneIf(report.StyleOnly)
	s.facts, s.findings = s.facts || report.Has(check.Fact), s.findings || len(report.Findings) > 0
	if !perModel {
		return
	}
	c := s.byModel[row.Model]
	if c == nil {
		c = &checkCounts{}
		s.byModel[row.Model], s.models = c, append(s.models, row.Model)
	}
	c.rows++
	c.fact += oneIf(report.Has(check.Fact))
	c.doubt += oneIf(report.Has(check.Doubt))
	c.style += oneIf(report.Has(check.Style))
	c.clean += oneIf(len(report.Findings) == 0)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// print prints the counts, which a single headline with its findings above does not need.
func (s *checkSummary) print(w io.Writer, single bool) {
	switch {
	case s.rows == s.failed:
		fmt.Fprintln(w, "No rows to check.")
	case single && !s.findings:
		fmt.Fprintln(w, "No findings.")
	case !single:
		t := newTable("model", "rows", "with fact", "with doubt", "with style", "clean")
		for _, model := range s.models {
			c := s.byModel[model]
			t.add(model, strconv.Itoa(c.rows), strconv.Itoa(c.fact), strconv.Itoa(c.doubt), strconv.Itoa(c.style), strconv.Itoa(c.clean))
		}
		t.print(w)
	}
}

func (s *checkSummary) remarks() (lines []string) {
	if s.styleOnly > 0 {
		lines = append(lines, fmt.Sprintf("With no article, only the style was checked: %d of %s.", s.styleOnly, count(s.rows, "row")))
	}
	if s.failed > 0 {
		lines = append(lines, fmt.Sprintf("Failed, and not checked: %d of %s (see the error column).", s.failed, count(s.rows, "row")))
	}
	return lines
}
