// Package check tells what is wrong with an Italian headline: figures, names
// and quotes that its article does not support, claims that the article denies
// or hedges, and habits of style. It works from built-in rules and word lists,
// so it needs no download and no reference headline.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gattina/internal/text"
)

// Options configure a [Checker]. The zero value checks everything, in English.
type Options struct {
	// Language is that of the messages.
	Language Language
	// Ignore lists the kinds of finding to leave out. [Empty] cannot be among them.
	Ignore []Kind
	// Aliases are groups of names that stand for one another, such as
	// {"Palazzo Marino", "Comune di Milano"}. They add to the built-in ones.
	Aliases [][]string
	// Thresholds decide the style findings. Nil means [DefaultThresholds].
	Thresholds *Thresholds
	// Rules are run after the built-in ones.
	Rules []Rule
}

// A Checker checks headlines. It is safe for concurrent use.
type Checker struct {
	language   Language
	ignore     []Kind
	thresholds Thresholds
	aliases    *gazetteer
	rules      []Rule
}

// New returns a Checker, or an error that names an unknown language or kind.
func New(opts Options) (*Checker, error) {
	c := &Checker{language: cmp.Or(opts.Language, English), ignore: slices.Clone(opts.Ignore), thresholds: DefaultThresholds()}
	if c.language != English && c.language != Italian {
		return nil, fmt.Errorf("unknown language %q: use %s or %s", opts.Language, English, Italian)
	}
	for _, kind := range opts.Ignore {
		if !slices.Contains(Kinds(), kind) {
			return nil, fmt.Errorf("unknown kind of finding %q: use one of %v", kind, Kinds())
		}
		if kind == Empty {
			return nil, fmt.Errorf("the finding %s cannot be ignored, or a missing headline would pass", kind)
		}
	}
	if opts.Thresholds != nil {
		c.thresholds = *opts.Thresholds
	}
	c.rules = append(Rules(), opts.Rules...)
	c.aliases = newGazetteer()
	for _, names := range opts.Aliases {
		c.aliases.add(names, nil)
	}
	return c, nil
}

// An Input is a text to check, with its article.
type Input struct {
	// Text is the headline, or the text of another Field. Give it and Article as they are, tags and entities included.
	Text, Article string
	// Field is the part that Text plays. Empty means [Headline].
	Field Field
	// Title is the article's published title, if it is known. A heading that repeats it supports nothing.
	Title string
}

// Check checks a headline against its article, or its style alone if the
// article has under three words. The built-in rules fail only for a headline over 64 KiB or an article over 1 MiB.
func (c *Checker) Check(headline, article string) (Report, error) {
	return c.Run(context.Background(), Input{Text: headline, Article: article})
}

// Run is [Checker.Check] for any field. The context is for rules of your own that may take long.
func (c *Checker) Run(ctx context.Context, in Input) (Report, error) {
	if err := text.CheckLimits(in.Text, in.Article, in.Title); err != nil {
		return Report{}, err
	}
	field := cmp.Or(in.Field, Headline)
	if !slices.Contains(Fields(), field) {
		return Report{}, fmt.Errorf("unknown field %q: use one of %v", field, Fields())
	}
	r := Report{
		Headline: text.Headline(in.Text), Article: text.Article(in.Article),
		Field: field, Language: c.language, Findings: []Finding{}, ignore: c.ignore,
	}
	r.headlineOrigin, r.articleOrigin = text.NewOrigin(in.Text, r.Headline), text.NewOrigin(in.Article, r.Article)
	titles := []string{in.Title}
	if field == Headline || field == SEOTitle { // a standfirst or a push text may well quote the story's first line
		titles = append(titles, r.Headline)
	}
	r.Story = text.Story(in.Article, r.Article, titles...)
	r.StyleOnly = !text.HasStory(r.Story)

	pass := &Pass{Report: &r, thresholds: c.thresholds.of(field), head: newPassage(r.Headline)}
	if !r.StyleOnly && len(pass.head.tokens) > 0 {
		pass.pair = newPair(pass.head, newPassage(r.Story), c.aliases)
	}
	for _, rule := range c.rules {
		if err := rule.Run(ctx, pass); err != nil {
			return Report{}, fmt.Errorf("rule %s: %w", rule.Name(), err)
		}
	}
	return r, nil
}
