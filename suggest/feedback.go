package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gattina/check"
)

// The most that one round of feedback shows. More would crowd out the article.
const (
	mostHeadlines = 10
	mostFindings  = 5
)

// feedback words the findings so far for the LLM: in Italian, as the prompt is, whatever the user reads.
func (s *session) feedback() (string, error) {
	faulty := slices.DeleteFunc(slices.Clone(s.Suggestions), func(s Suggestion) bool { return !hasFindings(s) })
	if len(faulty) == 0 {
		return "", nil
	}
	opts := s.opts.Check
	opts.Language = check.Italian
	rules, err := check.New(opts)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.WriteString("\n\nQuesti titoli sono già stati proposti, ma hanno dei problemi:\n")
	for _, suggestion := range faulty[max(0, len(faulty)-mostHeadlines):] {
		italian, err := rules.Check(suggestion.Headline, s.article)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&b, "- %.300s\n", suggestion.Headline)
		for _, finding := range suggestion.Findings[:min(mostFindings, len(suggestion.Findings))] {
			fmt.Fprintf(&b, "  Problema: %.300s\n", inItalian(finding, italian.Findings))
			if finding.Evidence != "" {
				fmt.Fprintf(&b, "  Nell'articolo: %.300s\n", finding.Evidence)
			}
		}
	}
	b.WriteString("Scrivi un titolo nuovo, senza questi problemi. Rispondi solo con il titolo.")
	return b.String(), nil
}

// inItalian returns the rules' own Italian message for a finding. One that a model made is
// worded here, since asking the model again in another language might cost a request.
func inItalian(f check.Finding, byRules []check.Finding) string {
	if i := slices.IndexFunc(byRules, func(r check.Finding) bool { return r.Kind == f.Kind && r.Span == f.Span }); i >= 0 {
		return byRules[i].Message
	}
	if f.Group == check.Style {
		return f.Message
	}
	return fmt.Sprintf(cmp.Or(faults[f.Kind], faults[check.Unsupported]), f.Span.Text)
}

// faults say what is wrong with some words of a headline.
var faults = map[check.Kind]string{
	check.Unsupported: "l'articolo non conferma «%s»",
	check.Role:        "nell'articolo «%s» ha un altro ruolo",
	check.Time:        "l'articolo indica un momento diverso da «%s»",
	check.Negation:    "l'articolo dice il contrario di «%s»",
	check.Opposite:    "l'articolo dice il contrario di «%s»",
	check.Overclaim:   "«%s» afferma più di quanto dica l'articolo",
}
