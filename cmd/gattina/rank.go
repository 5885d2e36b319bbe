package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
	"gattina/prompt"
	"gattina/suggest"
)

// rankingMetrics are those that rank and suggest compute and show.
var rankingMetrics = []gattina.Metric{gattina.Quality, gattina.Facts, gattina.HA, gattina.NS}

// chooseForRanking asks for the ranking metrics. Under the paper's profile, facts and quality are not among them.
func (f *modelFlags) chooseForRanking() {
	usual, _ := f.opts.ChosenMetrics() // the defaults are always valid
	f.opts.Metrics = slices.DeleteFunc(usual, func(m gattina.Metric) bool { return !slices.Contains(rankingMetrics, m) })
}

type rankFlags struct {
	in      inputFlags
	out     outputFlags
	models  modelFlags
	checker checkerFlags
}

func rankCommand() *cobra.Command {
	var f rankFlags
	cmd := &cobra.Command{
		Use:   "rank --article FILE HEADLINE... | FILE...",
		Short: "Put your own headlines for an article in order, best first",
		Long: `Rank judges several headlines for one article, and lists them by quality, with
their findings. Those with a fact finding come last. Given files of rows in place
of --article, it does so for each article in them.

The exit status is 1 if a headline could not be judged.`,
		Example: `  gattina rank --article examples/article.txt "Riapre il museo del mare" "Il museo del mare chiude"
  gattina rank examples/news.jsonl examples/news-b.jsonl --out ranked.xlsx`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(once(&f.in.article), "article", "text `file` or saved page with the article, or - for standard input")
	f.out.add(cmd)
	f.checker.add(cmd)
	f.models.add(cmd)
	f.in.add(cmd)
	f.in.addClean(cmd)
	return cmd
}

func (f *rankFlags) run(cmd *cobra.Command, args []string) error {
	rows, files, err := f.rows(cmd, args)
	if err != nil {
		return err
	}
	if f.models.opts.Check, err = f.checker.options(cmd, &f.in); err != nil {
		return err
	}
	out, err := f.out.open(cmd, append(f.checker.paths(), f.in.paths(files)...))
	if err != nil {
		return err
	}
	defer out.discard()
	f.models.chooseForRanking()
	judge := &lazyJudge{cmd: cmd, flags: &f.models}
	defer judge.close()

	bar := f.in.progress(cmd, "ranking", files)
	articles, err := suggest.RankRows(cmd.Context(), judge, func(yield func(dataset.Row, error) bool) {
		for row, err := range rows {
			if bar.step(); !yield(row, err) {
				return
			}
		}
	}, f.models.opts.Check)
	if bar.finish(); err != nil {
		return err
	}
	summary, err := writeRanked(out, articles, files != nil)
	if err != nil {
		return err
	}
	if out.table && (out.rows != nil || summary.Rows == 0) {
		out.say(fmt.Sprintf("Ranked %s of %s.", count(summary.Rows, "headline"), count(len(articles), "article")))
	}
	if out.table && summary.Signature != "" {
		out.say(benchmark.ProfileNote(summary.Signature))
	}
	if out.say(append(failures("Not judged, and put last", &summary), f.in.remarks()...)...); summary.Failed > 0 {
		return errFound
	}
	return nil
}

// writeRanked writes the rows or, if they go nowhere, lists them. It closes the output.
func writeRanked(out *output, articles [][]benchmark.Scored, nameArticles bool) (summary benchmark.Summary, err error) {
	w := out.cmd.OutOrStdout()
	summary.MeansOnly = true
	for _, candidates := range articles {
		if first := candidates[0].Row; out.rows == nil && nameArticles {
			fmt.Fprintf(w, "%s: %s\n\n", plain(first.Where()), clip(first.Text, 60))
		}
		for i, s := range candidates {
			if out.rows == nil {
				printRanked(w, i+1, s.Row.Headline(), s.Result)
			}
			err := out.write(func() dataset.Fields { return s.Output().With(dataset.Field{Name: "rank", Value: i + 1}) })
			if err := errors.Join(err, summary.Add(s)); err != nil {
				return summary, err
			}
		}
	}
	return summary, out.close()
}

// rows returns the rows to rank. With --article the arguments are headlines, and otherwise they are files.
func (f *rankFlags) rows(cmd *cobra.Command, args []string) (rows iter.Seq2[dataset.Row, error], files []string, err error) {
	if !cmd.Flags().Changed("article") {
		if err := f.in.checkArgs(cmd, args); err != nil {
			return nil, nil, fmt.Errorf("%w; to rank headlines, name their article with --article", err)
		}
		f.in.opts.NeedText = true
		return f.in.rows(cmd, args), args, nil
	}
	if len(args) == 0 {
		return nil, nil, errors.New("give the headlines to rank after --article FILE, each in quotes")
	}
	if err := checkTyped(args...); err != nil {
		return nil, nil, err
	}
	article, err := f.in.readArticle(cmd, f.in.article)
	return func(yield func(dataset.Row, error) bool) {
		for i, headline := range args {
			row := dataset.Row{ID: fmt.Sprint(i + 1), Model: "headline", Text: article, Candidate: headline, File: "--article"}
			var err error
			if f.in.clean {
				row.Candidate, err = prompt.Clean(headline)
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}, nil, err
}

// printRanked prints a headline in its place, with its scores and findings.
func printRanked(w io.Writer, place int, headline string, r gattina.Result) {
	const indent = "    "
	fmt.Fprintf(w, "%2d. %s\n", place, clip(headline, 400))
	var scores []string
	for _, m := range rankingMetrics {
		if score, ok := r.Scores[m]; ok {
			scores = append(scores, fmt.Sprintf("%s %.3f", m, score))
		}
	}
	if r.Err != nil {
		paragraph(w, indent, "not judged: "+clip(r.Err.Error(), 300))
	} else {
		fmt.Fprintln(w, indent+strings.Join(scores, "  "))
	}
	printFindings(w, indent, r.Findings)
	fmt.Fprintln(w)
}
