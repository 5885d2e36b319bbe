package check

// A Field is the part that a text plays on the page. It decides the length limit and the style rules.
type Field string

// The fields.
const (
	Headline   Field = "headline"
	Kicker     Field = "kicker"     // the line above the headline: occhiello
	Standfirst Field = "standfirst" // the summary below it, which may be several sentences: sommario
	SEOTitle   Field = "seo_title"  // the title for search engines
	Push       Field = "push"       // a notification's text
)

// Fields returns every field.
func Fields() []Field { return []Field{Headline, Kicker, Standfirst, SEOTitle, Push} }

// The most characters of each field but the headline.
const (
	longestKicker     = 100 // one line
	longestStandfirst = 500 // three long sentences
	longestSEOTitle   = 70  // about what a search engine shows before it cuts
	longestPush       = 180 // about what a phone's lock screen shows
)

// of returns the thresholds that suit a field, given those of a headline.
func (t Thresholds) of(field Field) Thresholds {
	// A keyword in front is what a search engine wants, and no fault in the other fields.
	other := Thresholds{MinWords: t.MinWords, AllowCapitals: t.AllowCapitals, AllowHype: t.AllowHype}
	switch field {
	case Kicker: // often one word, and in capitals
		other.MaxCharacters, other.MinWords, other.AllowCapitals = longestKicker, 0, true
	case Standfirst:
		other.MaxCharacters = longestStandfirst
	case SEOTitle:
		other.MaxCharacters = longestSEOTitle
	case Push:
		other.MaxCharacters = longestPush
	default:
		return t
	}
	return other
}
