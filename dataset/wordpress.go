package dataset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gattina/internal/text"
)

// A post holds what WordPress adds to a story.
type post struct{ id, kind, status, excerpt string }

// leftOut names what a post is, if it is no story. A type that we do not know
// is a story, since newsrooms define their own. So is a draft.
func (p post) leftOut() string {
	switch {
	case p.status == "trash":
		return "binned post"
	case p.kind == "attachment", p.kind == "revision", p.kind == "page":
		return p.kind
	case p.kind == "nav_menu_item":
		return "menu item"
	case p.status == "auto-draft":
		return "unsaved draft"
	case strings.HasPrefix(p.kind, "wp_"), strings.HasPrefix(p.kind, "acf-"), slices.Contains(settingTypes, p.kind):
		return "site setting"
	}
	return ""
}

// settingTypes are the types in which WordPress and its commonest plugins keep a site's design and forms.
var settingTypes = []string{
	"custom_css", "customize_changeset", "oembed_cache", "user_request",
	"elementor_library", "tdb_templates", "et_pb_layout", "wpcf7_contact_form", "wpforms", "feedback",
}

// record returns a post of an export.
func (p post) record(s story, line int) Record {
	if kind := p.leftOut(); kind != "" {
		return Record{Line: line, leftOut: kind}
	}
	s.id, s.content = cmp.Or(p.id, s.id), render(s.content)
	s.addExcerpt(p.excerpt)
	s.cutSiteName(s.source)
	return s.record(line)
}

// addExcerpt makes an excerpt the standfirst, or the summary of a post that has no content.
// One that WordPress cut from the story's opening is neither.
func (s *story) addExcerpt(excerpt string) {
	if strings.TrimSpace(s.content) == "" {
		s.summary = cmp.Or(s.summary, excerpt)
		return
	}
	excerpt = shown(excerpt)
	opening, _, _ := strings.Cut(excerpt, "…") // themes add a link after it
	words := strings.Join(text.Words(opening), " ")
	if words != "" && !strings.HasPrefix(strings.Join(text.Words(text.Article(s.content)), " "), words) {
		s.extras = append(s.extras, Field{"excerpt", excerpt})
	}
}

// addCustomField keeps a field that holds a kicker, a standfirst, an SEO title or a push text.
func (s *story) addCustomField(key, value string) {
	switch key {
	case "_yoast_wpseo_title", "rank_math_title", "_aioseo_title", "_seopress_titles_title":
		key, value = string(SEOTitle), s.ownSEOTitle(value)
	case "wps_subtitle", "_subtitle":
		key = "subtitle"
	}
	if role := extraRole(fold(key)); role != "" && role != Author && text.HasWords(value) {
		s.extras = append(s.extras, Field{key, shown(value)})
	}
}

var (
	// seoVariable matches the variables in the titles of Yoast (%%sep%%), Rank Math (%sep%) and All in One SEO (#site_title).
	seoVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%%?[a-z_]+%%?|#[a-z]+_[a-z_]+`) })
	// titleVariables are those that stand for the post's title.
	titleVariables = []string{"%%title%%", "%title%", "#post_title", "%%post_title%%"}
)

// ownSEOTitle fills in a plugin's pattern. It returns "" for one that adds only the site's name to the title.
func (s *story) ownSEOTitle(pattern string) string {
	title := shown(s.title)
	filled := seoVariable().ReplaceAllStringFunc(pattern, func(variable string) string {
		if slices.Contains(titleVariables, variable) {
			return title
		}
		return ""
	})
	if filled != pattern {
		filled = strings.Trim(filled, " |-–—:")
	}
	if filled = shown(filled); sameWords(filled, title) || sameWords(text.WithoutSiteName(filled), title) {
		return ""
	}
	return filled
}

// cutSiteName removes the site's name from the end of an SEO title, where it is no claim about the story.
func (s *story) cutSiteName(site string) {
	for i, extra := range s.extras {
		title := asText(extra.Value)
		if own := text.WithoutSiteName(title); extra.Name == string(SEOTitle) && sameWords(title[len(own):], site) {
			s.extras[i].Value = own
		}
	}
}

// fromREST returns the record as a story if it is a post from WordPress's REST API, with its other fields carried.
// A user who names a part of the title or the content gets the record as it is.
func fromREST(record Record, chosen map[Role]string) Record {
	fields := record.Fields
	get := func(name, path string) gjson.Result {
		if value := fields.Get(name); isNested(value) {
			return gjson.Get(asText(value), path)
		}
		return gjson.Result{}
	}
	rendered := func(name string) string { return cmp.Or(get(name, "rendered").Str, render(get(name, "raw").Str)) }
	if !get("title", "rendered").Exists() && !get("title", "raw").Exists() {
		return record
	}
	for _, name := range chosen {
		if root, _, nested := strings.Cut(fold(name), "."); nested && slices.Contains([]string{"title", "content", "excerpt"}, root) {
			return record
		}
	}
	if kind := (post{kind: fields.Text("type"), status: fields.Text("status")}).leftOut(); kind != "" {
		return Record{Line: record.Line, leftOut: kind}
	}
	s := story{
		id: fields.Text("id"), title: shown(rendered("title")), content: asHTML(rendered("content")), url: fields.Text("link"),
		author: cmp.Or(get("_embedded", "author.0.name").Str, get("yoast_head_json", "author").Str, fields.Text("author")),
	}
	s.addExcerpt(rendered("excerpt"))
	for _, group := range []string{"meta", "acf"} {
		for key, value := range get(group, "@this").ForEach {
			s.addCustomField(key.Str, value.Str)
		}
	}
	if yoast := get("yoast_head_json", "title").Str; !slices.Contains(s.extras.names(), string(SEOTitle)) {
		s.addCustomField("_yoast_wpseo_title", yoast)
	}
	s.cutSiteName(get("yoast_head_json", "og_site_name").Str)
	record = s.record(record.Line)
	record.Fields = append(record.Fields, fields.Without(append(record.Fields.names(), "content", "excerpt", "link")...)...)
	return record
}
