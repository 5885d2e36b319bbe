package dataset

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// bracketed matches an embed with its address, or else captures the slash, the name and the arguments of what may be a shortcode.
	bracketed = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[embed\b[^\[]*\[/embed\]|\[(/?)([a-z][\w-]*)( [^\[\]]*)?\]`)
	})
	namedArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ +[\w-]+=`) })
	blankLine     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\s*\n`) })
)

// render does to a post's source what WordPress does to show it: shortcodes go, and a blank line ends a paragraph.
func render(content string) string {
	content = withoutShortcodes(content)
	if !strings.Contains(content, "</") || strings.Contains(content, "<!-- wp:paragraph") {
		return content
	}
	if !strings.Contains(content, "</p>") {
		return "<p>" + strings.ReplaceAll(blankLine().ReplaceAllString(content, "</p><p>"), "\n", "<br>\n") + "</p>"
	}
	return blankLine().ReplaceAllString(content, "\n<p>")
}

// withoutShortcodes removes the shortcodes of WordPress and its plugins. Other square brackets are prose.
// What a pair of them encloses keeps their name as its class, so that a caption or a box is known as one.
func withoutShortcodes(content string) string {
	if !strings.Contains(content, "[") {
		return content
	}
	closed := map[string]bool{}
	for _, match := range bracketed().FindAllStringSubmatch(content, -1) {
		closed[match[2]] = closed[match[2]] || match[1] == "/"
	}
	return bracketed().ReplaceAllStringFunc(content, func(code string) string {
		match := bracketed().FindStringSubmatch(code)
		switch slash, name, arguments := match[1], match[2], match[3]; {
		case slash != "":
			return "</span>"
		case closed[name]:
			return `<span class="wp-` + name + `">`
		case name == "", strings.Contains(name, "_"), namedArgument().MatchString(arguments),
			slices.Contains([]string{"gallery", "audio", "video", "playlist"}, name) && (arguments == "" || strings.HasPrefix(arguments, " http")):
			return ""
		}
		return code
	})
}
