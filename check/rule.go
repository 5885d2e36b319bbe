package check

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A Rule looks for one sort of fault. A model or an LLM can be one: see [Options.Rules].
type Rule interface {
	// Name is a short word for the rule.
	Name() string
	// Doc says in a sentence what it finds.
	Doc() string
	// Run adds its findings with the pass's Add. It must be safe for concurrent use.
	// An error fails the check, so that what was not checked never passes.
	Run(ctx context.Context, pass *Pass) error
}

// A Pass is one check in progress. Its report holds the prepared texts, and the findings of the rules that ran before.
type Pass struct {
	*Report

	thresholds Thresholds
	head       *passage
	pair       *pair // nil if either text has no words
}

// Rules returns the built-in rules, in the order in which they run.
func Rules() []Rule {
	return []Rule{
		emptyRule,
		numberRule, timeRule, orderRule, nameRule, quoteRule, speakerRule, courtRule,
		noneRule, negationRule, oppositeRule, certaintyRule, hedgeRule,
		lengthRule, preambleRule, markupRule, colonRule, hypeRule, languageRule, capitalsRule, articlesRule, clickbaitRule,
	}
}

// A rule is a built-in [Rule], which cannot fail.
type rule struct {
	name, doc string
	run       func(*Pass)
}

func (r rule) Name() string { return r.name }
func (r rule) Doc() string  { return r.doc }

func (r rule) Run(_ context.Context, pass *Pass) error {
	r.run(pass)
	return nil
}

// articleRule returns a rule that reads the headline against its article.
func articleRule(name, doc string, find func(*pair) []fault) rule {
	return rule{name, doc, func(p *Pass) {
		if p.pair != nil {
			p.report(find(p.pair))
		}
	}}
}

// styleRule returns a rule that reads the headline alone, if it has words.
func styleRule(name, doc string, find func(*passage, Thresholds) []fault) rule {
	return rule{name, doc, func(p *Pass) {
		if len(p.head.tokens) > 0 {
			p.report(find(p.head, p.thresholds))
		}
	}}
}

var emptyRule = rule{"empty", "finds a headline with no words", func(p *Pass) {
	if len(p.head.tokens) == 0 {
		p.report([]fault{{verdict: contradicted, kind: Empty, at: extent{0, len(p.Headline)}, message: noWords}})
	}
}}

// A fault is what a built-in rule found, before it is worded and placed.
type fault struct {
	verdict  verdict
	kind     Kind
	at       extent // in the headline
	evidence extent // in the article
	message  message
	args     []any
}

// A verdict is how a fault stands with the article. It decides the finding's group.
type verdict int

const (
	stylistic    verdict = iota // the article has no part in it
	unstated                    // a doubt if the article is whole, and else nothing: a headline may add it from general knowledge
	suspect                     // a doubt
	lacking                     // a fact if the article is whole, and else a doubt
	contradicted                // a fact at any length
)

// WholeArticle is the number of words below which a text may be only the
// opening of the story, so that what it lacks proves nothing.
const WholeArticle = 200

// report turns faults into findings. A doubt about words that already have a fact or a doubt adds nothing, and is dropped.
func (p *Pass) report(faults []fault) {
	for _, f := range faults {
		short := p.pair != nil && len(p.pair.body.tokens) < WholeArticle
		if f.verdict == unstated && short {
			continue
		}
		evidence := f.evidence.in(p.Article)
		found := Finding{
			Group: [...]Group{stylistic: Style, unstated: Doubt, suspect: Doubt, lacking: Fact, contradicted: Fact}[f.verdict],
			Kind:  f.kind, Span: f.at.in(p.Headline), Message: fmt.Sprintf(f.message.about(p.Field).in(p.Language), f.args...),
			Evidence: evidence.Text, EvidenceStart: evidence.Start, EvidenceEnd: evidence.End,
		}
		if f.verdict == lacking && short {
			found.Group = Doubt
			found.Message += tooShortToTell.in(p.Language)
		}
		repeats := func(other Finding) bool {
			return other.Group != Style && other.Span.Start == found.Span.Start && other.Span.End == found.Span.End
		}
		if found.Group != Doubt || !slices.ContainsFunc(p.Findings, repeats) {
			p.Add(found)
		}
	}
}

// An extent is a part of a text, in bytes.
type extent struct{ start, end int }

// in returns the extent as a span of s.
func (e extent) in(s string) Span {
	start := utf8.RuneCountInString(s[:e.start])
	return Span{Text: s[e.start:e.end], Start: start, End: start + utf8.RuneCountInString(s[e.start:e.end])}
}
