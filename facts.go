package gattina

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"gattina/check"
	"gattina/classifier"
	"gattina/internal/pool"
)

// factCeiling is the most that a headline with a fact finding scores. It is under 0.5, even
// when a table rounds it, so that the score and the findings never disagree.
const factCeiling = 0.49

// namesReader reports whether the user chose who reads the article.
func (o Options) namesReader() bool { return o.Facts != "" || o.Reader != nil }

// locateFacts chooses who reads the article.
func locateFacts(l *locator) (source, error) {
	if l.opts.Reader != nil {
		return llmSource(l.opts)
	}
	if l.opts.Facts != "" {
		return source{}, fmt.Errorf("facts: %s cannot be loaded as a reader", l.opts.Facts)
	}
	return readerSource(l.opts, "builtin", func(opts classifier.Options) (classifier.Classifier, error) {
		return classifier.BuiltinFacts(opts)
	})
}

// readerSource joins a reader to the rules. The signature gives its name, with its hash.
func readerSource(opts Options, name string, open func(classifier.Options) (classifier.Classifier, error)) (source, error) {
	if _, err := check.New(opts.Check); err != nil {
		return source{}, err
	}
	// The score rests on every finding, so that leaving a kind out of sight does not move it.
	everything := opts.Check
	everything.Ignore = nil
	rules, err := check.New(everything)
	return source{metric: Facts, name: name, open: func(m *models) (model, error) {
		reader, err := open(classifier.Options{Options: m.running})
		if err != nil {
			return nil, err
		}
		m.opened = append(m.opened, reader)
		return factChecker{reader, rules, opts.Check.Ignore, m.running.Pool}, nil
	}}, err
}

// A factChecker computes Facts and the findings. The rules run first, and the reader is told what they found.
type factChecker struct {
	classifier.Classifier
	rules   *check.Checker
	ignore  []check.Kind
	threads *pool.Pool
}

func (f factChecker) score(ctx context.Context, batch []*candidate) ([]float64, error) {
	reports := make([]check.Report, len(batch))
	err := f.threads.For(ctx, len(batch), func(i int) {
		c := batch[i]
		reports[i], c.Err = f.rules.Run(ctx, check.Input{Text: c.given.Headline, Article: c.given.Article, Field: c.Field, Title: c.given.Reference})
	})
	if err != nil {
		return nil, err
	}
	var inputs []classifier.Input
	var places []int // in batch, of each input
	for i, r := range reports {
		if batch[i].Err == nil && batch[i].Headline != "" {
			inputs = append(inputs, classifier.Input{Headline: r.Headline, Article: r.Story, Findings: r.Findings, Language: r.Language})
			places = append(places, i)
		}
	}
	outputs, err := f.Classify(ctx, inputs)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(batch))
	for n, i := range places {
		reports[i].Add(outputs[n].Findings...)
		scores[i], batch[i].Err = outputs[n].Score, outputs[n].Err
	}
	for i, r := range reports {
		if r.Has(check.Fact) {
			scores[i] = min(scores[i], factCeiling)
		}
		batch[i].Findings = slices.DeleteFunc(r.Findings, func(found check.Finding) bool { return slices.Contains(f.ignore, found.Kind) })
	}
	return scores, nil
}

// hashChecks identifies what the user added to the rules, or returns "" if there is nothing.
func hashChecks(opts check.Options) string {
	if len(opts.Aliases)+len(opts.Rules) == 0 {
		return ""
	}
	var rules []string
	for _, rule := range opts.Rules {
		rules = append(rules, rule.Name())
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q%q", opts.Aliases, rules)))
}
