package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/benchmark/html"
	"gattina/check"
	"gattina/internal/text"
)

type checkFlags struct {
	in      inputFlags
	out     outputFlags
	models  modelFlags
	checker checkerFlags
	opts    benchmark.CheckOptions
	failOn  check.Group
	html    string
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE... | --headline TEXT [--article FILE]",
		Short: "Find errors of fact and faults of style in headlines",
		Long: `Check reads each headline against its article, and with it any kicker,
standfirst, SEO title and push text. Findings come in three groups:

  fact   the article contradicts the headline, or lacks its figure, name or quote
  doubt  something may be wrong, and a person should look
  style  length, capitals, hype, clickbait and the like

The exit status is 1 for a fact finding (see --fail-on), and for any row that
could not be checked. Check reads the same files as score, with the same models:
it needs no download under --profile builtin or --style-only.`,
		Example: `  gattina check --headline "Riapre il museo con 650 reperti" --article examples/article.txt
  gattina check examples/news-b.jsonl --lang it --ignore colon --fail-on doubt
  gattina check export.xml --html audit.html --out findings.xlsx`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	f.in.addHeadline(cmd)
	choiceFlag(cmd, &f.failOn, "fail-on", "exit 1 on a finding of this group, or of a graver one", check.Fact, check.Doubt, check.Style)
	cmd.Flags().BoolVar(&f.opts.StyleOnly, "style-only", false, "check the style alone, which needs no article and no model")
	f.checker.add(cmd)
	cmd.Flags().Var(once(&f.html), "html", "also write an audit page to this `file`")
	f.out.add(cmd)
	f.models.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	f.in.addShard(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) (err error) {
	if err := f.in.checkArgs(cmd, args); err != nil {
		return err
	}
	if f.opts.Rules, err = f.checker.options(cmd, &f.in); err != nil {
		return err
	}
	inputs := append(f.in.paths(args), f.checker.paths()...)
	page, err := createPage(f.html, f.out.path, inputs)
	if err != nil {
		return err
	}
	defer page.discard()
	out, err := f.out.open(cmd, inputs)
	if err != nil {
		return err
	}
	defer out.discard()
	f.models.opts.Metrics, f.models.opts.Check = []gattina.Metric{gattina.Facts}, f.opts.Rules
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()

	f.in.opts.NeedText = !f.opts.StyleOnly
	var audit benchmark.Audit
	add, w := audit.Summary.Add, cmd.OutOrStdout()
	if f.html != "" {
		add = audit.Add
	}
	bar, listed := f.in.progress(cmd, "checking", args), false
	err = out.writeAll(benchmark.Check(cmd.Context(), judge, f.in.rows(cmd, args), f.opts), bar, func(s benchmark.Scored) error {
		// The findings are listed unless they go to a file, where there may be thousands.
		if out.rows == nil && f.html == "" && len(s.Result.Findings) > 0 {
			bar.clear()
			printChecked(w, s)
			listed = true
		}
		return add(s)
	})
	if err != nil {
		return err
	}
	f.in.noteGaps(&audit.Gaps)
	remarks := append(f.remarks(&audit.Summary), f.in.remarks()...)
	f.in.human = false // an editor expects the titles to be what is checked
	audit.Remarks = f.in.remarks()
	if err := page.write(func(w io.Writer) error { return html.WriteAudit(w, &audit, f.checker.language) }); err != nil {
		return err
	}

	switch counts := audit.FindingsTable(); {
	case !out.table:
	case counts.Rows == nil:
		fmt.Fprintln(w, "No row was checked.")
	case len(args) > 0 || out.rows != nil || f.html != "":
		fmt.Fprint(w, counts.Text(widthOf(w)))
	case !listed && (audit.Unchecked == 0 || !cmd.Flags().Changed("article")):
		fmt.Fprintln(w, "No findings.")
	}
	out.say(remarks...)
	if len(args) == 0 && !cmd.Flags().Changed("article") {
		audit.Unchecked = 0 // a headline alone asks only about its style
	}
	if errors.Is(benchmark.FailOn(f.failOn, &audit.Summary), benchmark.ErrGate) {
		return errFound
	}
	return nil
}

func printChecked(w io.Writer, s benchmark.Scored) {
	if s.Row.Line > 0 {
		fmt.Fprintln(w, plain(s.Row.Where())+" ("+clip(s.Row.ID, 40)+")")
	}
	for i, t := range s.Texts {
		if shown := clip(text.Headline(t.Text), 400); i == 0 {
			paragraph(w, "", shown)
		} else if len(t.Findings) > 0 {
			paragraph(w, "", string(t.Field)+": "+shown)
		}
		printFindings(w, "  ", t.Findings)
	}
	fmt.Fprintln(w)
}

func (f *checkFlags) remarks(s *benchmark.Summary) (lines []string) {
	if f.opts.StyleOnly {
		lines = append(lines, "Only the style was checked, and no facts.")
	}
	if s.Unchecked > 0 {
		lines = append(lines, fmt.Sprintf("With no article, only the style was checked: %d of %s.", s.Unchecked, count(s.Rows, "row")))
	}
	if n := s.Notes[benchmark.NoteSummaryOnly]; n > 0 {
		lines = append(lines, fmt.Sprintf("Checked against a summary only, and not the whole story: %d of %s.", n, count(s.Rows, "row")))
	}
	return append(lines, failures("Failed, and not checked", s)...)
}
