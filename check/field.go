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

// of returns the thresholds that suit a field, given those of a headline.
func (t Thresholds) of(field Field) Thresholds {
	if field != Headline {
		t.MaxKeyword, t.MaxWithoutArticle = 0, 0
		t.MaxCharacters = map[Field]int{Kicker: 100, Standfirst: 500, SEOTitle: 70, Push: 180}[field]
	}
	return t
}
