package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gattina/benchmark"
	"gattina/dataset"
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
ranks them: those with a fact finding last, the rest by quality.`,
		Example: `  gattina suggest --article examples/article.txt --api ollama --base-url http://localhost:11434 --model gemma3 --feedback 1`,
		RunE:    f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(once(&f.in.article), "article", "text `file` or saved page with the article, or - for standard input")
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
		for i, s := range result.Suggestions {
			printRanked(cmd.OutOrStdout(), i+1, s.Headline, s.Result)
		}
		out.say(benchmark.ProfileNote(result.Suggestions[0].Signature))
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
	f.models.chooseForRanking()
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
	if s.Err != nil {
		row.Error = "not judged: " + s.Err.Error()
	}
	return benchmark.Scored{Row: row, Result: s.Result}.Output().With(dataset.Field{Name: "rank", Value: rank}, dataset.Field{Name: "round", Value: s.Round})
}
