package gattina

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gattina/check"
	"gattina/classifier"
	"gattina/internal/model"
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
		return llmSource(l)
	}
	withRules, err := joinRules(l.opts.Check, l.Options.Pool)
	if err != nil {
		return source{}, err
	}
	return family[*classifier.Facts]{
		builtin: classifier.BuiltinFacts, compact: classifier.CompactFacts, stored: classifier.OpenFacts,
		published: func(l *locator, at model.Location) (func() (*classifier.Facts, error), error) {
			return func() (*classifier.Facts, error) {
				entailment, err := model.OpenEntailment(at.Folder, l.Options)
				if err != nil {
					return nil, err
				}
				return classifier.EntailmentFacts(entailment, l.classifierOptions())
			}, nil
		},
	}.locate(l, Facts, withRules)
}

// readerSource is the source of a reader that has no files. The signature gives its name, with its hash.
func readerSource(l *locator, name string, open func(classifier.Options) (classifier.Classifier, error)) (source, error) {
	withRules, err := joinRules(l.opts.Check, l.Options.Pool)
	return source{name: name, custom: true, open: func() (scorer, error) {
		reader, err := open(l.classifierOptions())
		if err != nil {
			return nil, err
		}
		l.Own(reader)
		return withRules(reader), nil
	}}, err
}

// joinRules returns the function that joins a reader to the rules.
func joinRules(opts check.Options, threads *pool.Pool) (func(classifier.Classifier) scorer, error) {
	if _, err := check.New(opts); err != nil {
		return nil, err
	}
	// The score rests on every finding, so that leaving a kind out of sight does not move it.
	ignore, aliases := slices.Clone(opts.Ignore), slices.Clone(opts.Aliases)
	opts.Ignore = nil
	rules, err := check.New(opts)
	return func(reader classifier.Classifier) scorer {
		return factChecker{reader, rules, ignore, aliases, threads}
	}, err
}

// A factChecker computes Facts and the findings. The rules run first, and the reader is told what they found.
type factChecker struct {
	classifier.Classifier
	rules   *check.Checker
	ignore  []check.Kind
	aliases [][]string
	threads *pool.Pool
}

func (f factChecker) score(ctx context.Context, m Metric, batch []*candidate) error {
	reports := make([]check.Report, len(batch))
	err := f.threads.For(ctx, len(batch), func(i int) {
		c := batch[i]
		reports[i], c.Err = f.rules.Run(ctx, check.Input{Text: c.given.Headline, Article: c.given.Article, Field: c.Field, Title: c.given.Reference})
	})
	if err != nil {
		return err
	}
	var inputs []classifier.Input
	var places []int // in batch, of each input
	for i, r := range reports {
		switch c := batch[i]; {
		case c.Err != nil:
		case c.Headline == "":
			f.record(c, m, r, classifier.Output{})
		case r.StyleOnly:
			c.note(NoteNoStory, "the article is only a placeholder, or a heading that repeats the headline or title, so facts is absent")
		default:
			inputs = append(inputs, classifier.Input{Headline: r.Headline, Article: story(r), Findings: r.Findings, Aliases: f.aliases, Language: r.Language})
			places = append(places, i)
		}
	}
	outputs, err := f.Classify(ctx, inputs)
	if err != nil {
		return err
	}
	for n, i := range places {
		f.record(batch[i], m, reports[i], outputs[n])
	}
	return nil
}

// record joins the rules' report and the reader's output.
func (f factChecker) record(c *candidate, m Metric, r check.Report, read classifier.Output) {
	for _, i := range read.Confirmed {
		r.Findings[i].Group = check.Fact
	}
	r.Add(read.Findings...)
	if c.Scores[m], c.Err = read.Score, read.Err; r.Has(check.Fact) {
		c.Scores[m] = min(read.Score, factCeiling)
	}
	c.Findings = slices.DeleteFunc(r.Findings, func(found check.Finding) bool { return slices.Contains(f.ignore, found.Kind) })
}

// story returns the article with its repeated headings blanked. Unlike r.Story it has one space
// for each blanked character, so that findings, which count code points, hold in both texts.
func story(r check.Report) string {
	if r.Story == r.Article {
		return r.Article
	}
	var b strings.Builder
	for at, char := range r.Article {
		if r.Story[at] == ' ' {
			char = ' '
		}
		b.WriteRune(char)
	}
	return b.String()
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
