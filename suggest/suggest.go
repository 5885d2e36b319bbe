// Package suggest puts headlines for one article in order: those that the article contradicts
// last, and the rest by quality. [Rank] does so for your own, and [Headlines] asks an LLM for some.
//
// Headlines can show the LLM what was wrong with its headlines and ask again. That is
// the GATTINA paper's loop of generator and discriminator, with no retraining.
package suggest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gattina"
	"gattina/check"
	"gattina/internal/text"
	"gattina/prompt"
)

// Temperature is the one to give the Generator, so that its headlines differ.
const Temperature = 0.8

// The most that one call may ask for.
const (
	maxCount    = 100
	maxFeedback = 10
)

// Options adjust [Headlines]. The zero value asks for five headlines, once.
type Options struct {
	// Count is how many headlines a round asks for, all at once: up to 100. Zero means 5.
	Count int
	// Feedback is how many more rounds, up to 10, may follow the first, each with the findings
	// so far in its prompts. They end early after a round with no finding.
	Feedback int
	// Prompts builds the prompts. Nil means the benchmark's.
	Prompts *prompt.Builder
	// Seed chooses the example titles, which differ in each prompt.
	Seed int64
	// Check, if set, configures the findings in place of the scorer's own options.
	Check check.Options
}

// A Result holds at least one suggestion.
type Result struct {
	// Suggestions are best first. No two have the same words.
	Suggestions []Suggestion
	// Failures has an error for each request that gave no headline.
	Failures []error
}

// Headlines suggests headlines for an article. They are ordered as by [Rank].
// The generator must be safe for concurrent use. A request that fails is
// listed in the result; it is an error only if they all do.
func Headlines(ctx context.Context, generator gattina.Generator, scorer gattina.Scorer, article string, opts Options) (Result, error) {
	opts.Count = cmp.Or(opts.Count, 5)
	opts.Prompts = cmp.Or(opts.Prompts, prompt.Default())
	if opts.Count < 0 || opts.Count > maxCount || opts.Feedback < 0 || opts.Feedback > maxFeedback {
		return Result{}, fmt.Errorf("ask for 1 to %d headlines, and 0 to %d rounds of feedback", maxCount, maxFeedback)
	}
	if err := checkArticle(article); err != nil {
		return Result{}, err
	}
	s := session{opts: opts, generator: generator, article: article, seen: map[string]bool{}}
	var err error
	if s.ranker, err = newRanker(scorer, opts.Check); err != nil {
		return Result{}, err
	}
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	return s.Result, order(s.Suggestions, suggestionResult)
}

type session struct {
	Result
	opts      Options
	generator gattina.Generator
	ranker    ranker
	article   string
	seen      map[string]bool
}

func (s *session) run(ctx context.Context) error {
	for round := 1; round <= 1+s.opts.Feedback; round++ {
		advice, err := s.feedback()
		if err != nil {
			return err
		}
		headlines := s.ask(ctx, round, advice)
		if err := ctx.Err(); err != nil {
			return err
		}
		before := len(s.Suggestions)
		if err := s.judge(ctx, round, headlines); err != nil {
			return err
		}
		if len(s.Suggestions) == 0 {
			return fmt.Errorf("no request gave a headline: %w", s.Failures[0])
		}
		if !slices.ContainsFunc(s.Suggestions[before:], hasFindings) {
			break
		}
	}
	return nil
}

func hasFindings(s Suggestion) bool { return len(s.Findings) > 0 }

// judge scores and checks the headlines that are new, and keeps them.
func (s *session) judge(ctx context.Context, round int, headlines []string) error {
	var unseen []string
	for _, headline := range headlines {
		if words := strings.Join(text.Words(headline), " "); !s.seen[words] {
			s.seen[words], unseen = true, append(unseen, headline)
		}
	}
	judged, err := s.ranker.judge(ctx, s.article, unseen)
	if err != nil {
		return err
	}
	for i := range judged {
		judged[i].Round = round
	}
	s.Suggestions = append(s.Suggestions, judged...)
	// A scorer that cannot rank is found out now, before another round is paid for.
	return order(judged, suggestionResult)
}
