package facts

import (
	"math"
	"slices"

	"gattina/check"
	"gattina/internal/lexical"
)

// A Stack is the last stage: a logistic regression on the readers' opinions, and the thresholds of findings.
type Stack struct {
	// Weights give the log-odds that a headline is false, from [Opinion.Signals].
	Weights Signals `json:"weights"`
	// Doubt is the log-odds from which the most suspect words become a finding.
	Doubt float64 `json:"doubt"`
	// Fact is the log-odds from which the doubts of [Opinion.Contradictions] become facts.
	Fact float64 `json:"fact"`
}

// Signals are what a [Stack] weighs.
type Signals [signalCount]float64

// The signals.
const (
	constant = iota
	byWords  // the log-odds that the headline is false, by the model of words
	bySecond // by the second reader
	byBoth   // by the mean of the two readers' log-odds for each word, which rewards blaming the same one
	byWorst  // the highest log-odds of one word
	length   // the log of the number of words, since a longer headline gathers more suspicion and is no more often false
	hasFact  // the rules found a fact
	hasDoubt // or else a doubt
	signalCount
)

// PlainStack serves a second reader that nothing is known of. It takes the mean of the two readers'
// log-odds, doubts a headline from odds of three to one, and is sure from twelve to one.
func PlainStack() Stack {
	return Stack{Weights: Signals{byWords: 0.5, bySecond: 0.5}, Doubt: math.Log(3), Fact: math.Log(12)}
}

// Signals returns the inputs of a stack.
func (o Opinion) Signals() Signals {
	s := Signals{constant: 1}
	if len(o.Suspects) == 0 {
		return s
	}
	own := make([]float64, len(o.Suspects))
	for i, suspect := range o.Suspects {
		own[i] = suspect.Odds
	}
	s[byWords], s[bySecond] = anyWrong(own, usualWords), o.Second.Logit
	blame := o.blame()
	if words := o.Second.Words; len(words) > 0 {
		second := make([]float64, len(words))
		for i, w := range words {
			second[i] = w.Logit
		}
		s[bySecond], s[byBoth] = anyWrong(second, usualWordsInAll), anyWrong(blame, usualWords)
	}
	s[byWorst], s[length] = slices.Max(blame), math.Log(float64(min(max(len(blame), usualWords/2), usualWords))/usualWords)
	if report := (check.Report{Findings: o.Findings}); report.Has(check.Fact) {
		s[hasFact] = 1
	} else if report.Has(check.Doubt) {
		s[hasDoubt] = 1
	}
	return s
}

// blame returns the log-odds that each suspect is wrong: the mean of the readers that judge words.
func (o Opinion) blame() []float64 {
	blame, words := make([]float64, len(o.Suspects)), o.Second.Words
	for i, s := range o.Suspects {
		// An article or a preposition is no suspect, and its blame goes to the word that it introduces.
		second := math.Inf(-1)
		for ; len(words) > 0 && words[0].Start < s.end; words = words[1:] {
			second = max(second, words[0].Logit)
		}
		if blame[i] = s.Odds; !math.IsInf(second, -1) {
			blame[i] = (s.Odds + second) / 2
		}
	}
	return blame
}

// usualWords is the length of a long headline, in words that assert something. The slight
// suspicions that every word draws are not added up beyond it, or no standfirst would pass.
const (
	usualWords      = 12
	usualWordsInAll = 20 // with articles and prepositions, which an adapter judges too
)

// anyWrong returns the log-odds that at least one word is wrong, taking the words as independent.
func anyWrong(odds []float64, usual float64) float64 {
	var surprise, worst float64 // -log of the chance that the words are right
	for _, x := range odds {
		own := math.Log1p(math.Exp(x))
		surprise, worst = surprise+own, max(worst, own)
	}
	surprise = worst + (surprise-worst)*min(1, usual/float64(len(odds)))
	return math.Log(math.Expm1(surprise))
}

// Odds returns the log-odds that a headline is false.
func (s Stack) Odds(signals Signals) (sum float64) {
	for i, x := range signals {
		sum += s.Weights[i] * x
	}
	return sum
}

// A Verdict is the outcome for one claim.
type Verdict struct {
	// Score is the chance that the article supports the headline.
	Score float64
	// Findings are the readers' own, on words that no rule explains. They lack raw offsets.
	Findings []check.Finding
	// Confirmed holds the indexes, among the claim's findings, of the doubts that the readers make facts.
	Confirmed []int
}

// factCeiling is under 0.5 even when a table rounds it.
const factCeiling = 0.49

// Judge scores an opinion, and words its findings. A headline with a fact finding scores under 0.5.
func (s Stack) Judge(o Opinion, language check.Language) Verdict {
	if len(o.Suspects) == 0 {
		return Verdict{}
	}
	odds := s.Odds(o.Signals())
	v := Verdict{Score: lexical.Sigmoid(-odds)}
	if odds >= s.Doubt {
		v.Findings = o.findings(language)
	}
	if odds >= s.Fact {
		v.Confirmed = o.Contradictions()
	}
	if len(v.Confirmed) > 0 || slices.ContainsFunc(o.Findings, func(f check.Finding) bool { return f.Group == check.Fact }) {
		v.Score = min(v.Score, factCeiling)
	}
	return v
}
