package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
	"gattina/internal/schema"
	"gattina/suggest"
)

type suggestFlags struct {
	in      inputFlags
	out     outputFlags
	llm     llmFlags
	models  modelFlags
	checker checkerFlags
	opts    suggest.Options
}

func suggestCommand() *cobra.Command {
	var f suggestFlags
	cmd := &cobra.Command{
		Use:   "suggest --article FILE --model NAME --base-url URL",
		Short: "Get headlines for an article from an LLM, best first",
		Long: `Suggest asks an LLM for several headlines, checks each against the article, and
ranks them: those with a fact finding last, the rest by the mean of ha and ns.`,
		Example: `  gattina suggest --article examples/article.txt --api ollama --base-url http://localhost:11434 --model gemma3 --feedback 1`,
		RunE:    f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.in.article, "article", "", "text `file` with the article, or - for standard input")
	cmd.Flags().IntVar(&f.opts.Count, "count", 5, "headlines to ask for in each round")
	cmd.Flags().IntVar(&f.opts.Feedback, "feedback", 0, "further `rounds`, in which the LLM is shown the findings")
	f.out.add(cmd)
	f.llm.add(cmd, suggest.Temperature)
	f.checker.add(cmd)
	f.models.reader.writer = &f.llm
	f.models.add(cmd)
	f.in.addEncoding(cmd)
	return cmd
}

func (f *suggestFlags) run(cmd *cobra.Command, args []string) error {
	if f.in.article == "" || len(args) > 0 {
		return errors.New("name the article's file with --article")
	}
	out, err := f.out.open(cmd, append(f.checker.paths(), f.in.article, f.llm.template, f.llm.titles))
	if err != nil {
		return err
	}
	defer out.discard()
	article, err := f.in.readArticle(cmd, f.in.article)
	if err != nil {
		return err
	}
	result, err := f.ask(cmd, article)
	if err != nil {
		return err
	}
	for i, s := range result.Suggestions {
		if err := out.write(func() dataset.Fields { return f.row(i+1, s, article) }); err != nil {
			return err
		}
	}
	if err := out.close(); err != nil {
		return err
	}
	if out.table {
		printSuggestions(cmd, result.Suggestions)
	}
	if len(result.Failures) > 0 {
		warn(cmd, "%s gave no headline; the first: %v", count(len(result.Failures), "request"), result.Failures[0])
	}
	return nil
}

func (f *suggestFlags) ask(cmd *cobra.Command, article string) (none suggest.Result, err error) {
	client, err := f.llm.client(cmd)
	if err != nil {
		return none, err
	}
	if f.opts.Prompts, err = f.llm.prompts(f.in.opts.Encoding); err != nil {
		return none, err
	}
	if f.opts.Check, err = f.checker.options(cmd, &f.in); err != nil {
		return none, err
	}
	// The models are opened first, so that no reply is paid for and then lost.
	f.models.opts.Metrics = []gattina.Metric{gattina.HA, gattina.NS}
	judge, err := f.models.open(cmd)
	if err != nil {
		return none, err
	}
	defer judge.Close()
	f.opts.Seed = f.llm.opts.Seed
	return suggest.Headlines(cmd.Context(), client, judge, article, f.opts)
}

func (f *suggestFlags) row(rank int, s suggest.Suggestion, article string) dataset.Fields {
	row := dataset.Row{ID: fmt.Sprint(rank), Model: f.llm.opts.Model, Text: article, Candidate: s.Headline}
	return schema.Output(row, dataset.Fields{
		{Name: "rank", Value: rank}, {Name: "round", Value: s.Round},
		{Name: schema.Scores, Value: s.Scores}, {Name: schema.Notes, Value: append([]gattina.Note{}, s.Notes...)},
		{Name: schema.Signature, Value: s.Signature}, {Name: schema.Findings, Value: s.Findings},
	}...)
}

func printSuggestions(cmd *cobra.Command, suggestions []suggest.Suggestion) {
	const indent = "    "
	w := cmd.OutOrStdout()
	for i, s := range suggestions {
		fmt.Fprintf(w, "%2d. %s\n", i+1, plain(s.Headline))
		fmt.Fprintf(w, "%sha %.3f  ns %.3f\n", indent, s.Scores[gattina.HA], s.Scores[gattina.NS])
		printFindings(w, indent, s.Findings)
		fmt.Fprintln(w)
	}
	paragraph(w, "", benchmark.ProfileNote(suggestions[0].Signature))
}
