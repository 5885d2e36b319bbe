// Package check tells what is wrong with an Italian headline: figures, names
// and quotes that its article does not support, claims that the article denies
// or hedges, and habits of style. It works from built-in rules and word lists,
// so it needs no download and no reference headline.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"gattina/internal/text"
)

// Options configure a [Checker]. The zero value checks everything, in English.
type Options struct {
	// Language is that of the messages.
	Language Language
	// Ignore lists the kinds of finding to leave out.
	Ignore []Kind
	// Aliases are groups of names that stand for one another, such as
	// {"Palazzo Marino", "Comune di Milano"}. They add to the built-in ones.
	Aliases [][]string
	// Thresholds decide the style findings. Nil means [DefaultThresholds].
	Thresholds *Thresholds
}

// A Checker checks headlines. It is safe for concurrent use.
type Checker struct {
	language   Language
	ignore     []Kind
	thresholds Thresholds
	own        *gazetteer // the user's aliases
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
	}
	if opts.Thresholds != nil {
		c.thresholds = *opts.Thresholds
	}
	c.own = newGazetteer()
	for _, names := range opts.Aliases {
		c.own.add(names, nil)
	}
	return c, nil
}

// Check checks a headline against its article, or its style alone if the
// article has no words. It fails only for a headline over 64 KiB or an article over 1 MiB.
func (c *Checker) Check(headline, article string) (Report, error) {
	if err := text.CheckLimits(headline, article, ""); err != nil {
		return Report{}, err
	}
	report := Report{Headline: text.Headline(headline), Article: text.Article(article), Findings: []Finding{}}
	report.StyleOnly = !text.HasWords(report.Article)

	head := newPassage(report.Headline)
	faults := c.thresholds.faults(head)
	short := false
	if !report.StyleOnly {
		p := newPair(head, newPassage(report.Article))
		short = len(p.body.tokens) < shortArticle
		faults = slices.Concat(faults, p.numbers(), p.names(c.own), p.quotes(), p.negations(), p.opposites(), p.overclaims())
	}
	for _, f := range faults {
		if !slices.Contains(c.ignore, f.kind) {
			report.Findings = append(report.Findings, c.finding(f, report, short))
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		order := []Group{Fact, Doubt, Style}
		return cmp.Or(slices.Index(order, a.Group)-slices.Index(order, b.Group), a.Span.Start-b.Span.Start)
	})
	return report, nil
}

// shortArticle is the number of words below which a text may be only the
// opening of the story, so that what it lacks proves nothing.
const shortArticle = 200

// An extent is a part of a text, in bytes.
type extent struct{ start, end int }

// in returns the extent as a span of s.
func (e extent) in(s string) Span {
	start := utf8.RuneCountInString(s[:e.start])
	return Span{s[e.start:e.end], start, start + utf8.RuneCountInString(s[e.start:e.end])}
}

// A fault is what a rule found, before it is worded and placed.
type fault struct {
	kind     Kind
	at       extent // in the headline
	evidence extent // in the article
	message  message
	args     []any
	unsure   bool // the article lacks something that a headline may fairly take for granted
}

func (c *Checker) finding(f fault, r Report, short bool) Finding {
	evidence := f.evidence.in(r.Article)
	found := Finding{
		Group: Style, Kind: f.kind, Span: f.at.in(r.Headline), Message: fmt.Sprintf(f.message.in(c.language), f.args...),
		Evidence: evidence.Text, EvidenceStart: evidence.Start, EvidenceEnd: evidence.End,
	}
	switch f.kind {
	case Number, Name, Quote:
		if found.Group = Fact; short {
			found.Group = Doubt
			found.Message += tooShortToTell.in(c.language)
		} else if f.unsure {
			found.Group = Doubt
		}
	case Negation, Opposite, Overclaim:
		found.Group = Doubt
	}
	return found
}
