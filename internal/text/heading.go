package text

import (
	"slices"
	"strings"
)

// Story blanks in article, which [Article] made from raw, all that can support no headline:
// what [WithoutHeading] does, and the boxes and captions that only raw's markup shows.
func Story(raw, article string, headlines ...string) string {
	if lines := furnitureLines(raw); len(lines) > 0 {
		article = blank(article, func(line string, _ int) int {
			if lines[line]--; lines[line] >= 0 {
				return 0
			}
			return len(line)
		})
	}
	return WithoutHeading(article, headlines...)
}

// WithoutHeading blanks the lines of a prepared article that merely repeat one of headlines,
// since a headline is no evidence for itself, and the headlines of other stories after a label
// such as "Leggi anche". Each of their bytes becomes a space, so byte offsets into the article still hold.
//
// A line that ends in a full stop is a sentence of the story, and stays, unless
// it is the first of several.
func WithoutHeading(article string, headlines ...string) string {
	var wanted [][]string
	longest := 0
	for _, headline := range headlines {
		if words := Words(Headline(headline)); len(words) > 0 {
			wanted, longest = append(wanted, words), max(longest, len(headline))
		}
	}
	return blank(withoutTeasers(article), func(line string, start int) int {
		sentence := isSentence(line) && (start > 0 || len(line) == len(article))
		if sentence || len(line) > 2*longest+maxSiteName || !repeats(line, wanted) {
			return len(line)
		}
		return 0
	})
}

func isSentence(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), ".") }

// blank turns into spaces the bytes of each line past the number that keep gives for it.
func blank(article string, keep func(line string, start int) int) string {
	var blanked []byte
	start := 0
	for line := range strings.SplitSeq(article, "\n") {
		if kept := keep(line, start); kept < len(line) {
			if blanked == nil {
				blanked = []byte(article)
			}
			copy(blanked[start+kept:], strings.Repeat(" ", len(line)-kept))
		}
		start += len(line) + 1
	}
	if blanked == nil {
		return article
	}
	return string(blanked)
}

// minStoryWords are the fewest that state anything. A placeholder such as "null", "N/A" or
// "[object Object]" has fewer, and contradicts nothing, so any headline would pass against it.
const minStoryWords = 3

// HasStory reports whether a prepared article, [WithoutHeading], says enough to check a headline against.
func HasStory(story string) bool {
	words := 0
	for word := range strings.FieldsSeq(story) {
		if words += len(Words(word)); words >= minStoryWords {
			return true
		}
	}
	return false
}

// maxSiteName is the room, in bytes, for a name such as "Il Resto del Carlino - Cronaca di Bologna".
const maxSiteName = 60

// repeats reports whether line has just the words of one of headlines, apart
// from a label before them or a site's name after them.
func repeats(line string, headlines [][]string) bool {
	words := Words(line)
	if len(words) > 1 && (words[0] == "titolo" || words[0] == "title") && strings.Contains(line, ":") {
		line = line[strings.Index(line, ":")+1:]
	}
	forms := [][]string{words, Words(line), Words(WithoutSiteName(line))}
	return slices.ContainsFunc(headlines, func(headline []string) bool {
		return slices.ContainsFunc(forms, func(form []string) bool { return slices.Equal(form, headline) })
	})
}

// WithoutSiteName cuts the last part from a page's title, as in "Riapre il museo | L'Eco".
func WithoutSiteName(title string) string {
	cut := -1
	for _, separator := range []string{" | ", " - ", " – ", " — ", " · ", " » "} {
		cut = max(cut, strings.LastIndex(title, separator))
	}
	if cut <= 0 || len(title)-cut > maxSiteName {
		return title
	}
	return title[:cut]
}
