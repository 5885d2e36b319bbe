package reader

import (
	"slices"

	"gattina/check"
	"gattina/classifier"
)

// An LLM gives a verdict and no chance, so facts takes one of a few values. They are set by hand, not fitted.
const (
	// factScore and doubtScore follow the LLM's own findings.
	factScore  = 0.03
	doubtScore = 0.25
	// ruleFactScore is for a fact of the rules that the LLM does not share. It must still be under 0.5.
	ruleFactScore = 0.4
	// ruleDoubtScore is for a doubt of the rules that the LLM does not share, which is most often a false alarm.
	ruleDoubtScore = 0.85
	cleanScore     = 0.97
)

// judge turns the reply for an input into its score, and the findings that the rules do not have already.
func judge(in classifier.Input, reply func() (string, error)) classifier.Output {
	text, err := reply()
	if err != nil {
		return classifier.Output{Err: err}
	}
	findings, err := newPair(in).verify(text)
	out := classifier.Output{Score: score(findings, in.Findings), Err: err}
	for _, f := range findings {
		if !repeats(f, in.Findings) && !repeats(f, out.Findings) {
			out.Findings = append(out.Findings, f)
		}
	}
	return out
}

func score(own, rules []check.Finding) float64 {
	switch {
	case has(own, check.Fact):
		return factScore
	case has(own, check.Doubt):
		return doubtScore
	case has(rules, check.Fact):
		return ruleFactScore
	case has(rules, check.Doubt):
		return ruleDoubtScore
	}
	return cleanScore
}

// repeats reports whether a finding of the same kind, and at least as grave, marks some of the same words.
func repeats(f check.Finding, others []check.Finding) bool {
	return slices.ContainsFunc(others, func(o check.Finding) bool {
		return o.Kind == f.Kind && (o.Group == f.Group || o.Group == check.Fact) && o.Span.Start < f.Span.End && f.Span.Start < o.Span.End
	})
}
