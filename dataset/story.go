package dataset

import (
	"net/url"
	"slices"
	"strings"

	"gattina/internal/text"
)

// A story is an item of a feed, a post or a page.
type story struct {
	id, title, source, author, url, date string
	// content is the article, and summary stands in for it where there is none. Both may be HTML.
	content, summary string
	extras           Fields
}

func (s story) record(line int) Record {
	article, partial := s.content, false
	if strings.TrimSpace(article) == "" && text.HasWords(text.Article(s.summary)) && !sameWords(text.Article(s.summary), s.title) {
		article, partial = s.summary, true
	}
	if s.source == "" {
		s.source = hostOf(s.url)
	}
	fields := Fields{{"id", s.id}, {"title", s.title}, {"text", article}}
	for _, field := range append(Fields{{"source", s.source}, {"author", s.author}, {"url", s.url}, {"date", s.date}}, s.extras...) {
		if field.Value != "" {
			fields = append(fields, field)
		}
	}
	if partial {
		fields = append(fields, Field{summaryOnly, jsonTrue})
	}
	return Record{Line: line, Fields: fields, story: true}
}

func sameWords(a, b string) bool { return slices.Equal(text.Words(a), text.Words(b)) }

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.Hostname(), "www.")
}

// asHTML returns a source that is known to be HTML in a form that everyone
// takes for it. With no closing tag, a lone image would pass for words.
func asHTML(source string) string {
	source = strings.TrimSpace(source)
	if strings.Contains(source, "<") && !strings.Contains(source, "</") {
		return "<div>" + source + "</div>"
	}
	return source
}

// shown returns a short piece of HTML, such as a title, as a reader sees it.
func shown(source string) string {
	return strings.Join(strings.FieldsFunc(text.Article(source), func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), " ")
}
