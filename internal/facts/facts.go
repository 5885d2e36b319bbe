// Package facts tells a headline that its article supports from one that it does not.
package facts

import (
	"crypto/sha256"
	"fmt"

	"gattina/check"
	"gattina/internal/text"
)

// A Claim is a headline to be read against its article.
type Claim struct {
	// Headline and Article are prepared texts.
	Headline, Article string
	// Findings are what the rules found in them.
	Findings []check.Finding
}

// A Verdict is what a reader makes of a claim.
type Verdict struct {
	// Score is the chance that the article supports the headline.
	Score float64
	// Findings are the reader's own, on words that no rule explains. They lack raw offsets.
	Findings []check.Finding
}

// ByRules scores a claim by its gravest finding.
func ByRules(c Claim) Verdict {
	switch report := (check.Report{Findings: c.Findings}); {
	case !text.HasWords(c.Headline):
		return Verdict{}
	case report.Has(check.Fact):
		return Verdict{Score: 0.05}
	case report.Has(check.Doubt):
		return Verdict{Score: 0.2}
	}
	return Verdict{Score: 0.6}
}

// Hash identifies the reader.
func Hash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte("rules"))) }
