package check

import "context"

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
	aliases    *gazetteer
	head       *passage
	pair       *pair
}

// Rules returns the built-in rules, in the order in which they run.
func Rules() []Rule {
	return []Rule{
		rule{"empty", "finds a headline with no words", func(p *Pass) {
			if len(p.head.tokens) == 0 {
				p.addFaults([]fault{{kind: Empty, at: extent{0, len(p.Headline)}, message: noWords}})
			}
		}},
		rule{"style", "finds habits of style", func(p *Pass) { p.addFaults(p.thresholds.faults(p.head)) }},
		rule{"facts", "finds what the article does not support", func(p *Pass) {
			if p.StyleOnly {
				return
			}
			p.pair = newPair(p.head, newPassage(p.Story))
			for _, faults := range [][]fault{p.pair.numbers(), p.pair.names(p.aliases), p.pair.quotes(), p.pair.negations(), p.pair.opposites(), p.pair.overclaims()} {
				p.addFaults(faults)
			}
		}},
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
