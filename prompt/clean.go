package prompt

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gattina/internal/text"
)

// ErrThinking is the error of a reply that ends before its thinking does.
var ErrThinking = errors.New("the reply's thinking was never closed, so it has no headline; allow more tokens or turn thinking off")

// Clean returns the first headline of a reply, bare: without the thinking,
// greeting, label, Markdown, quotation marks and explanation that LLMs put round
// it. A bare headline comes back unchanged, and a reply that has none gives "".
// The only error is [ErrThinking].
func Clean(reply string) (string, error) {
	answer, err := AfterThinking(reply)
	if err != nil {
		return "", err
	}
	answer = strings.TrimSpace(patterns().wrapping.ReplaceAllString(answer, ""))
	if title, ok := titleInJSON(answer); ok {
		answer = title
	}
	return firstHeadline(answer), nil
}

var patterns = sync.OnceValue(func() (p struct {
	thinkingStart, thinkingEnd, wrapping, marker, bold, remark, aside *regexp.Regexp
},
) {
	const thinking = `(think|thinking|thought|reasoning)`
	p.thinkingStart = regexp.MustCompile(`(?i)<` + thinking + `>|\[think\]|<\|channel\|>analysis|<\|channel>thought`)
	p.thinkingEnd = regexp.MustCompile(`(?is)^.*(</` + thinking + `>|\[/think\]|<\|channel\|>final<\|message\|>|<channel\|>)`)
	// End-of-turn tokens that a server let through, tags, and code fences.
	p.wrapping = regexp.MustCompile(`(?im)<\|\w+\|>|</s>|<end_of_turn>|</?(title|titolo|headline|answer|h[1-3]|b|strong)>|` +
		"^ *```(\\w*\\s*$)?|```\\s*$")
	// Only a list's first number is a marker: "2. Bundesliga" is a name.
	p.marker = regexp.MustCompile(`^(#{1,6}|[-*•>]|1[.)]|\(1\))\s+|\s+#{1,6}$`)
	p.bold = regexp.MustCompile(`(^|[^\pL\pN*])\*\*([^*\s]|[^*\s].*?[^*\s])\*\*($|[^\pL\pN*])`)
	p.remark = regexp.MustCompile(`(?i)^(.*?["”»*])[.:]?\s+([-–—(]\s*)?(questo titolo|un titolo|il titolo (è|cattura)|this (title|headline)|spiegazione:)`)
	// A comment on a bold headline, or a count of its length. A word or two in bold may be a dateline.
	p.aside = regexp.MustCompile(`(?i)^(\*\*[^*\s]+(?: [^*\s]+){2,}\*\*)\s+(?:\(.*\)\.?|[-–—]\s.*)$|^(.+)\s\(\d+ (?:caratteri|parole|characters|words)\)$`)
	return p
})

// AfterThinking returns what follows a model's thinking, or [ErrThinking] if that has no end.
func AfterThinking(reply string) (string, error) {
	// Some chat templates write the opening tag themselves, so only the closing one is sure to be there.
	reply = reply[len(patterns().thinkingEnd.FindString(reply)):]
	if patterns().thinkingStart.MatchString(reply) {
		return "", ErrThinking
	}
	return reply, nil
}

// titleInJSON reads a reply such as {"titolo": "Riapre il museo"}, or the first of a list of titles.
func titleInJSON(answer string) (string, bool) {
	var object struct {
		Titolo, Title, Headline   string
		Titoli, Titles, Headlines []string
	}
	var list []string
	if json.Unmarshal([]byte(answer), &list) != nil && json.Unmarshal([]byte(answer), &object) != nil {
		return "", false
	}
	titles := slices.Concat([]string{object.Titolo, object.Title, object.Headline}, object.Titoli, object.Titles, object.Headlines, list)
	title := strings.TrimSpace(strings.Join(titles, "\n"))
	return title, title != ""
}

func firstHeadline(answer string) string {
	fallback := ""
	for line := range strings.FieldsFuncSeq(answer, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = bare(line)
		if !text.HasWords(line) {
			continue
		}
		if !introduces(line) {
			return line
		}
		if fallback == "" {
			fallback = line
		}
	}
	return fallback // It introduced nothing, so it was the headline.
}

// bare peels a line. The bound is past any real nesting, and keeps the time linear.
func bare(line string) string {
	p := patterns()
	for range 8 {
		before := line
		line = p.marker.ReplaceAllString(strings.TrimSpace(line), "")
		if m := p.remark.FindStringSubmatch(line); m != nil {
			line = m[1]
		}
		line = p.aside.ReplaceAllString(line, "$1$2")
		line = p.bold.ReplaceAllString(line, "$1$2$3")
		line = strings.TrimSpace(unannounce(unlabel(unwrap(line))))
		if line == before {
			break
		}
	}
	return line
}
