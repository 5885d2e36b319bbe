package suggest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gattina/check"
	"gattina/internal/text"
	"gattina/prompt"
)

// ask sends a round's prompts, and returns the headlines in the order of the prompts.
func (s *session) ask(ctx context.Context, round int, advice string) []string {
	headlines, errs := make([]string, s.opts.Count), make([]error, s.opts.Count)
	var wg sync.WaitGroup
	for i := range headlines {
		seed := (s.opts.Seed*(maxFeedback+1)+int64(round-1))*maxCount + int64(i)
		wg.Go(func() { headlines[i], errs[i] = s.askOnce(ctx, s.opts.Prompts.Build(s.article, seed).Text+advice) })
	}
	wg.Wait()
	s.Failures = append(s.Failures, slices.DeleteFunc(errs, func(err error) bool { return err == nil })...)
	return slices.DeleteFunc(headlines, func(headline string) bool { return headline == "" })
}

func (s *session) askOnce(ctx context.Context, request string) (string, error) {
	reply, err := s.generator.Generate(ctx, request)
	if err != nil {
		return "", err
	}
	headline, err := prompt.Clean(reply)
	if err != nil {
		return "", err
	}
	if err := text.CheckLimits(headline, "", ""); err != nil {
		return "", err
	}
	if headline = text.Headline(headline); !text.HasWords(headline) {
		return "", errors.New("the reply has no headline")
	}
	return headline, nil
}

// feedback words the findings so far for the LLM: in Italian, as the prompt is, whatever the user reads.
func (s *session) feedback() (string, error) {
	faulty := slices.DeleteFunc(slices.Clone(s.Suggestions), func(s Suggestion) bool { return !hasFindings(s) })
	if len(faulty) == 0 {
		return "", nil
	}
	opts := s.opts.Check
	opts.Language = check.Italian
	checker, err := check.New(opts)
	if err != nil {
		return "", err
	}
	const mostHeadlines, mostFindings = 10, 5 // More would crowd out the article.
	var b strings.Builder
	b.WriteString("\n\nQuesti titoli sono già stati proposti, ma hanno dei problemi:\n")
	for _, suggestion := range faulty[max(0, len(faulty)-mostHeadlines):] {
		report, err := checker.Check(suggestion.Headline, s.article)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&b, "- %.300s\n", suggestion.Headline)
		for _, finding := range report.Findings[:min(mostFindings, len(report.Findings))] {
			fmt.Fprintf(&b, "  Problema: %.300s\n", finding.Message)
			if finding.Evidence != "" {
				fmt.Fprintf(&b, "  Nell'articolo: %.300s\n", finding.Evidence)
			}
		}
	}
	b.WriteString("Scrivi un titolo nuovo, senza questi problemi. Rispondi solo con il titolo.")
	return b.String(), nil
}
