package suggest

import (
	"context"
	"errors"
	"slices"
	"sync"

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
