package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// maxTeaser is the most bytes that a label and a long headline take. More may be the story going on.
const maxTeaser = 250

// maxSentences is the most that prose starts in so many bytes. It bounds the time that a line of dots takes.
const maxSentences = 6

// feedFooter matches what WordPress and its plugins put after an item of a feed. It quotes the item's title.
var feedFooter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\PL{0,8}(?:(?:L['’]articolo|The post) .+ (?:proviene da|sembra essere il primo su|appeared first on|first appeared on) |` +
		`(?:Continua a leggere|Continue reading|Leggi tutto)\b)`)
})

// withoutTeasers blanks, in a prepared article, the labels such as "Leggi anche" and the headlines that they introduce.
func withoutTeasers(article string) string {
	inList := false // a label stood alone, and no sentence has come since
	return blank(article, func(line string, _ int) int {
		if inList = inList && len(line) <= maxTeaser && !isSentence(line); inList {
			return 0
		}
		if isAddress(strings.TrimSpace(line)) {
			return 0
		}
		for at, tried := max(0, len(line)-maxTeaser), 0; at < len(line) && tried < maxSentences; at++ {
			if at > 0 && !startsSentence(line, at) {
				continue
			}
			tried++
			if label := boxLabel().FindString(line[at:]); label != "" || feedFooter().MatchString(line[at:]) {
				inList = label != "" && !HasWords(line[at+len(label):])
				return at
			}
		}
		return len(line)
	})
}

// isAddress reports whether a line is a lone URL, as an embed is in a post's source. Its path may spell a headline.
func isAddress(line string) bool {
	return (strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://")) && !strings.Contains(line, " ")
}

func startsSentence(line string, at int) bool {
	before, spaced := strings.CutSuffix(line[:at], " ")
	if !spaced {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, `»”"])`))
	return strings.ContainsRune(".!?…", last)
}
