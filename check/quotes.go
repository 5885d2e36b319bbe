package check

import "gattina/internal/italian"

// quotes finds quoted statements that the article does not support. Italian
// headlines condense what was said, so a quote passes on a share of its words.
func (p *pair) quotes() (faults []fault) {
	var starts map[string]bool
	for _, q := range p.head.quotes() {
		words, found := 0, 0
		for i := q[0]; i <= q[1]; i++ {
			t := p.head.tokens[i]
			if p.headStems[i] == 0 || t.Numeric() || t.Capitalised() && i > q[0] { // figures and names have their own checks
				continue
			}
			if starts == nil && len(p.echoes(i)) == 0 {
				starts = p.body.starts()
			}
			if words++; len(p.echoes(i)) > 0 || starts[prefix(italian.Root(t.Key), kinship)] {
				found++
			}
		}
		// A couple of words in quotes are more often a label than a statement.
		if statement := words >= 3 || words == 2 && q[1]-q[0] >= 3; statement && 4*found <= words && len(faults) < maxSearches {
			faults = append(faults, fault{kind: Quote, at: p.head.extent(q[0], q[1]), evidence: p.closest(q[0]), message: quoteInvented})
		}
	}
	return faults
}

// kinship is how many first letters make two words kin, where the stemmer parts them: dimissioni, dimissionario.
const kinship = 6

func (p *passage) starts() map[string]bool {
	starts := make(map[string]bool, len(p.tokens)/2)
	for _, t := range p.tokens {
		starts[prefix(italian.Root(t.Key), kinship)] = true
	}
	return starts
}
