package check

import "slices"

// A Group says how much a finding weighs.
type Group string

// The groups, gravest first.
const (
	Fact  Group = "fact"  // the article does not support the headline
	Doubt Group = "doubt" // it may not: a person should look
	Style Group = "style" // a habit of machine-written or careless headlines
)

// A Kind names a rule.
type Kind string

// Number, Name and Quote are facts. They are doubts when the article has under
// 200 words, and for a date or a place that it neither gives nor contradicts.
// Negation, Opposite and Overclaim are doubts. The rest are style.
const (
	Number     Kind = "number"      // a figure that the article does not give
	Name       Kind = "name"        // a person, place or body that it does not name
	Quote      Kind = "quote"       // quoted words that no passage supports
	Negation   Kind = "negation"    // one text denies what the other affirms
	Opposite   Kind = "opposite"    // rises for falls
	Overclaim  Kind = "overclaim"   // the article hedges, the headline does not
	TooLong    Kind = "too_long"    // more characters than [Thresholds] allow
	Colon      Kind = "colon"       // the "Keyword: explanation" pattern
	Capitals   Kind = "capitals"    // Title Case, or words in CAPITALS
	NoArticles Kind = "no_articles" // telegraphic: not one article
	Hype       Kind = "hype"        // clamoroso, incredibile, an exclamation mark
	NotItalian Kind = "not_italian" // another language
)

// Kinds returns every kind of finding.
func Kinds() []Kind {
	return []Kind{Number, Name, Quote, Negation, Opposite, Overclaim, TooLong, Colon, Capitals, NoArticles, Hype, NotItalian}
}

// A Span is a part of a text. Start and End count code points; End is exclusive.
type Span struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// A Finding is one thing that is wrong with a headline.
type Finding struct {
	Group   Group  `json:"group"`
	Kind    Kind   `json:"kind"`
	Span    Span   `json:"span"` // in [Report.Headline]
	Message string `json:"message"`
	// Evidence is the sentence of the article that bears most on the finding. Style findings have none.
	Evidence string `json:"evidence"`
	// EvidenceStart and EvidenceEnd place it in [Report.Article], in code points.
	EvidenceStart int `json:"evidence_start"`
	EvidenceEnd   int `json:"evidence_end"`
}

// A Report is the result of checking one headline.
type Report struct {
	// Headline and Article are the texts as they were judged, which spans refer to:
	// in NFC, with entities decoded and the article's markup removed.
	Headline, Article string
	// Findings are ordered by group, gravest first, then by place. The slice is never nil.
	Findings []Finding
	// StyleOnly is true when there was no article to check facts against.
	StyleOnly bool
}

// In returns the findings of a group.
func (r Report) In(group Group) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Group != group })
}

// Has reports whether a group has any finding.
func (r Report) Has(group Group) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Group == group })
}
