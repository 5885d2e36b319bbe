package check

import (
	"cmp"
	"slices"

	"gattina/internal/text"
)

// A Group says how much a finding weighs.
type Group string

// The groups, gravest first.
const (
	Fact  Group = "fact"  // the article does not support the headline
	Doubt Group = "doubt" // it may not: a person should look
	Style Group = "style" // a habit of machine-written or careless headlines
)

var gravestFirst = []Group{Fact, Doubt, Style}

// A Kind says what sort of thing is wrong.
type Kind string

// The kinds of a fact or a doubt.
const (
	Empty       Kind = "empty"       // a headline with no words
	Number      Kind = "number"      // a figure that the article does not give
	Time        Kind = "time"        // another day, month or season than the article's
	Name        Kind = "name"        // a person, place or body that it does not name
	Role        Kind = "role"        // someone or something of the article in the wrong part
	Quote       Kind = "quote"       // quoted words that no passage supports
	Negation    Kind = "negation"    // one text denies what the other affirms
	Opposite    Kind = "opposite"    // rises for falls
	Overclaim   Kind = "overclaim"   // the headline goes further than the article does
	Unsupported Kind = "unsupported" // words that a model marks, and no rule explains
)

// The kinds of a style finding.
const (
	TooLong    Kind = "too_long"    // more characters than [Thresholds] allow
	TooShort   Kind = "too_short"   // too few words to tell any news
	Preamble   Kind = "preamble"    // a chat reply round the headline: "Ecco un titolo"
	Markup     Kind = "markup"      // Markdown or HTML left in the text
	Colon      Kind = "colon"       // the "Keyword: explanation" pattern
	Capitals   Kind = "capitals"    // Title Case, or words in CAPITALS
	NoArticles Kind = "no_articles" // telegraphic: not one article
	Hype       Kind = "hype"        // clamoroso, incredibile, an exclamation mark
	Clickbait  Kind = "clickbait"   // it withholds the news, or baits the reader
	NotItalian Kind = "not_italian" // another language
)

// Kinds returns every built-in kind of finding.
func Kinds() []Kind {
	return []Kind{
		Empty, Number, Time, Name, Role, Quote, Negation, Opposite, Overclaim, Unsupported,
		TooLong, TooShort, Preamble, Markup, Colon, Capitals, NoArticles, Hype, Clickbait, NotItalian,
	}
}

// A Span is a part of a headline. Its offsets count code points, and each end is exclusive.
type Span struct {
	Text string `json:"text"`
	// Start and End place it in [Report.Headline].
	Start int `json:"start"`
	End   int `json:"end"`
	// RawStart and RawEnd place it in the headline as it was given, entities included.
	RawStart int `json:"raw_start"`
	RawEnd   int `json:"raw_end"`
}

// A Finding is one thing that is wrong with a headline.
type Finding struct {
	Field   Field  `json:"field"`
	Group   Group  `json:"group"`
	Kind    Kind   `json:"kind"`
	Span    Span   `json:"span"`
	Message string `json:"message"`
	// Evidence is the sentence of the article that bears most on the finding. Style findings have none.
	Evidence string `json:"evidence"`
	// EvidenceStart and EvidenceEnd place it in [Report.Article], in code points.
	EvidenceStart int `json:"evidence_start"`
	EvidenceEnd   int `json:"evidence_end"`
	// EvidenceRawStart and EvidenceRawEnd place it in the article as it was given, tags and entities included.
	EvidenceRawStart int `json:"evidence_raw_start"`
	EvidenceRawEnd   int `json:"evidence_raw_end"`
}

// A Report is the result of checking one headline.
type Report struct {
	// Headline and Article are the texts as they were judged, which spans refer to:
	// in NFC, with entities decoded and the article's markup removed.
	Headline, Article string
	// Story is Article with spaces in place of any heading that merely repeats the headline or the title.
	// It is what counts as evidence, and a byte has the same offset in both.
	Story string
	// Field is the part that Headline plays.
	Field Field
	// Language is that of the messages.
	Language Language
	// Findings are ordered by group, gravest first, then by place. The slice is never nil.
	Findings []Finding
	// StyleOnly is true when there was no article to check facts against.
	StyleOnly bool

	ignore                        []Kind
	headlineOrigin, articleOrigin text.Origin
}

// Add puts findings made on Headline and Article, as a model's are, in their place among the others.
// From their offsets in those texts it works out the raw ones, and it sets their field.
// It leaves out the kinds that [Options] ignore.
func (r *Report) Add(findings ...Finding) {
	r.Findings = slices.Clip(r.Findings) // a copy of the report keeps its own findings
	for _, f := range findings {
		if slices.Contains(r.ignore, f.Kind) {
			continue
		}
		f.Field = r.Field
		f.Span.RawStart, f.Span.RawEnd = r.headlineOrigin.Raw(f.Span.Start, f.Span.End)
		f.EvidenceRawStart, f.EvidenceRawEnd = r.articleOrigin.Raw(f.EvidenceStart, f.EvidenceEnd)
		r.Findings = append(r.Findings, f)
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(gravestFirst, a.Group)-slices.Index(gravestFirst, b.Group), a.Span.Start-b.Span.Start)
	})
}

// In returns the findings of a group.
func (r Report) In(group Group) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Group != group })
}

// Has reports whether a group has any finding.
func (r Report) Has(group Group) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Group == group })
}
