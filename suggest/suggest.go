// Package suggest asks an LLM for several headlines for one article, and ranks
// them: those that the article contradicts last, the rest by HA and NS.
//
// It can show the LLM what was wrong with its headlines and ask again. That is
// the GATTINA paper's loop of generator and discriminator, with no retraining.
package suggest

import (
	"cmp"
	"context"
	"errors"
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
	// Check configures the findings.
	Check check.Options
}

// A Suggestion is a headline with what was made of it.
type Suggestion struct {
	Headline string
	gattina.Result
	Findings []check.Finding
	// Round is 1 for a headline written before any feedback.
	Round int
}

// HasFact reports whether the headline states something that the article does not support.
func (s Suggestion) HasFact() bool {
	return slices.ContainsFunc(s.Findings, func(f check.Finding) bool { return f.Group == check.Fact })
}

// A Result holds at least one suggestion.
type Result struct {
	// Suggestions are best first. No two have the same words.
	Suggestions []Suggestion
	// Failures has an error for each request that gave no headline.
	Failures []error
}

// Headlines suggests headlines for an article. The scorer must give HA and NS,
// and the generator must be safe for concurrent use. A request that fails is
// listed in the result; it is an error only if they all do.
func Headlines(ctx context.Context, generator gattina.Generator, scorer gattina.Scorer, article string, opts Options) (Result, error) {
	opts.Count = cmp.Or(opts.Count, 5)
	opts.Prompts = cmp.Or(opts.Prompts, prompt.Default())
	if opts.Count < 0 || opts.Count > maxCount || opts.Feedback < 0 || opts.Feedback > maxFeedback {
		return Result{}, fmt.Errorf("ask for 1 to %d headlines, and 0 to %d rounds of feedback", maxCount, maxFeedback)
	}
	if err := text.CheckLimits("", article, ""); err != nil {
		return Result{}, err
	}
	if !text.HasWords(text.Article(article)) {
		return Result{}, errors.New("the article has no words to write a headline for")
	}
	s := session{opts: opts, generator: generator, scorer: scorer, article: article, seen: map[string]bool{}}
	var err error
	if s.checker, err = check.New(opts.Check); err != nil {
		return Result{}, err
	}
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	slices.SortStableFunc(s.Suggestions, func(a, b Suggestion) int {
		switch {
		case a.HasFact() == b.HasFact():
			return cmp.Compare(b.Scores[gattina.HA]+b.Scores[gattina.NS], a.Scores[gattina.HA]+a.Scores[gattina.NS])
		case a.HasFact():
			return 1
		}
		return -1
	})
	return s.Result, nil
}

type session struct {
	Result
	opts      Options
	generator gattina.Generator
	scorer    gattina.Scorer
	checker   *check.Checker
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
	var items []gattina.Item
	for _, headline := range headlines {
		if words := strings.Join(text.Words(headline), " "); !s.seen[words] {
			s.seen[words] = true
			items = append(items, gattina.Item{Headline: headline, Article: s.article})
		}
	}
	results, err := s.scorer.Score(ctx, items...)
	if err != nil {
		return err
	}
	for i, result := range results {
		for _, metric := range []gattina.Metric{gattina.HA, gattina.NS} {
			if _, ok := result.Scores[metric]; !ok {
				return fmt.Errorf("suggestions are ranked by ha and ns, but the scorer gives no %s; add it to the metrics", metric)
			}
		}
		report, err := s.checker.Check(items[i].Headline, s.article)
		if err != nil {
			return err
		}
		s.Suggestions = append(s.Suggestions, Suggestion{report.Headline, result, report.Findings, round})
	}
	return nil
}
