package reader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gattina/check"
	"gattina/classifier"
)

// The verdicts that the prompt offers.
const (
	contradicted = "contradicted"
	missing      = "missing"
	unsure       = "unsure"
)

const (
	// wholeArticle is the number of words from which a figure, name or quote that an article lacks is a fact.
	wholeArticle = 200
	// mostObjections is far more than a headline can deserve. It bounds the work on a reply that ran away.
	mostObjections = 50
)

var kinds = []check.Kind{check.Number, check.Time, check.Name, check.Role, check.Quote, check.Negation, check.Opposite, check.Overclaim}

// A pair is a headline and an article, against which an answer is verified.
type pair struct {
	headline, article passage
	language          check.Language
}

func newPair(in classifier.Input) pair {
	return pair{newPassage(in.Headline), newPassage(in.Article), in.Language}
}

// verify returns the findings of a reply, or the reason why it cannot be used.
func (p pair) verify(reply string) ([]check.Finding, error) {
	a, err := parse(reply)
	switch {
	case err != nil:
		return nil, err
	case len(a.Errors) > mostObjections:
		return nil, fmt.Errorf("it lists %d errors", len(a.Errors))
	case p.article.has(a.text) || p.headline.has(a.text):
		return nil, errors.New("it repeats an answer that is written in the text under check")
	case len(a.Errors) == 0:
		_, err := p.evidence(a.Evidence, "")
		return nil, err
	}
	var findings []check.Finding
	var unverified error
	for _, o := range a.Errors {
		if f, err := p.finding(o); err != nil {
			unverified = cmp.Or(unverified, err)
		} else {
			findings = append(findings, f)
		}
	}
	// To leave an objection out must not let the headline pass, and after a fact it cannot.
	if unverified != nil && !has(findings, check.Fact) {
		return nil, unverified
	}
	return findings, nil
}

func (p pair) evidence(quotation, correction string) (check.Span, error) {
	sentence, found := p.article.sentence(quotation, p.headline.text+" "+correction)
	if !found {
		return sentence, fmt.Errorf("its evidence %.80q is not a sentence of the article", quotation)
	}
	return sentence, nil
}

func (p pair) finding(o objection) (f check.Finding, err error) {
	at, found := p.headline.find(o.Span)
	if !found {
		return f, fmt.Errorf("its span %.80q is not in the headline", o.Span)
	}
	f = check.Finding{Group: check.Doubt, Kind: check.Kind(strings.ToLower(string(o.Kind))), Span: p.headline.span(at)}
	if !slices.Contains(kinds, f.Kind) {
		f.Kind = check.Unsupported
	}
	verdict := strings.ToLower(o.Verdict)
	if verdict != missing || o.Evidence != "" { // There may be no sentence about what an article lacks.
		sentence, err := p.evidence(o.Evidence, o.Correction)
		if err != nil {
			return f, err
		}
		f.Evidence, f.EvidenceStart, f.EvidenceEnd = sentence.Text, sentence.Start, sentence.End
	}
	switch verdict {
	case contradicted:
		f.Group, f.Message = check.Fact, p.say(saysOtherwise, f.Span.Text)
		evidence := newPassage(f.Evidence)
		if at, found := evidence.find(o.Correction); found && newPassage(o.Correction).folded != newPassage(f.Span.Text).folded {
			f.Message = p.say(saysInstead, evidence.span(at).Text, f.Span.Text)
		}
	case missing:
		f.Message = p.say(doesNotSay, f.Span.Text)
		countable := f.Kind == check.Number || f.Kind == check.Name || f.Kind == check.Quote
		if countable && len(p.article.words) >= wholeArticle && !p.article.has(f.Span.Text) {
			f.Group = check.Fact
		}
	case unsure:
		f.Message = p.say(mayNotSay, f.Span.Text)
	default:
		return f, fmt.Errorf("its verdict %.40q is not one of those offered", o.Verdict)
	}
	return f, nil
}

// A message is a format string in English and in Italian. The LLM's own words cannot be verified, so none is shown.
type message struct{ english, italian string }

var (
	saysInstead   = message{`the article says "%s", the headline says "%s"`, "l'articolo dice «%s», il titolo dice «%s»"}
	saysOtherwise = message{`the article contradicts "%s"`, "l'articolo contraddice «%s»"}
	doesNotSay    = message{`the article does not support "%s"`, "l'articolo non conferma «%s»"}
	mayNotSay     = message{`the article may not support "%s"`, "l'articolo potrebbe non confermare «%s»"}
)

func (p pair) say(m message, args ...any) string {
	if p.language == check.Italian {
		return fmt.Sprintf(m.italian, args...)
	}
	return fmt.Sprintf(m.english, args...)
}

func has(findings []check.Finding, group check.Group) bool {
	return slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Group == group })
}
