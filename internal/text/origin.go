package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// An Origin finds parts of a prepared text in the raw text that it was made from.
// It compares the visible characters of the two, so it need not know what the preparation removed.
// It does no work until it is asked, and is safe for concurrent use.
type Origin struct {
	raw, prepared string
	outlines      func() (raw, prepared outline)
}

// NewOrigin returns the Origin of a text that [Headline] or [Article] made from raw.
func NewOrigin(raw, prepared string) Origin {
	return Origin{raw, prepared, sync.OnceValues(func() (outline, outline) {
		from, to := outlineOf(raw), outlineOf(prepared)
		if from.text != to.text {
			from, to = from.withoutMarkup(), to.withoutMarkup()
		}
		return from, to
	})}
}

// Raw returns the code points of the raw text that became those from start to end of the prepared one.
// It returns 0, 0 for a part with no visible character.
func (o Origin) Raw(start, end int) (rawStart, rawEnd int) {
	if o.raw == o.prepared {
		return start, end
	}
	if start >= end {
		return 0, 0
	}
	raw, prepared := o.outlines()
	first, last := prepared.at(start), prepared.at(end)
	if first == last {
		return 0, 0
	}
	if raw.text != prepared.text {
		if first, last = locate(raw.text, prepared.text, first, last); first >= last {
			return 0, 0
		}
	}
	return int(raw.sources[first].start), int(raw.sources[last-1].end)
}

// An outline is a text with its entities decoded, and without spaces, accents or invisible characters.
type outline struct {
	text    string
	sources []source // for each byte of text
}

// A source is the code points that one character was written with.
type source struct{ start, end int32 }

// maxEntity is the length of the longest HTML entity, in bytes.
const maxEntity = len("&CounterClockwiseContourIntegral;")

func outlineOf(s string) outline {
	visible, sources := make([]byte, 0, len(s)), make([]source, 0, len(s))
	add := func(r rune, from source) {
		switch {
		case unicode.IsSpace(r) || r >= softHyphen && unicode.Is(unicode.Cf, r):
		case unicode.IsMark(r):
			if len(sources) > 0 {
				sources[len(sources)-1].end = from.end
			}
		default:
			for visible = appendUnaccented(visible, r); len(sources) < len(visible); {
				sources = append(sources, from)
			}
		}
	}
	var position, entityFrom int32 // an entity holds no space, so it starts after the last one
	for _, r := range s {
		add(r, source{position, position + 1})
		position++
		if unicode.IsSpace(r) {
			entityFrom = int32(len(visible))
		}
		if r != ';' {
			continue
		}
		tail := max(int(entityFrom), len(visible)-maxEntity)
		at := tail + strings.LastIndexByte(string(visible[tail:]), '&')
		if at < tail {
			continue
		}
		entity, from := string(visible[at:]), source{sources[at].start, position}
		if decoded := Headline(entity); decoded != entity {
			visible, sources = visible[:at], sources[:at]
			for _, r := range decoded {
				add(r, from)
			}
		}
	}
	return outline{string(visible), sources}
}

func appendUnaccented(b []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		return append(b, byte(r))
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.IsMark(part) {
			b = utf8.AppendRune(b, part)
		}
	}
	return b
}

// invisibleMarkup matches in an outline what a browser does not show.
var invisibleMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<(?:script.*?(?:</script>|$)|style.*?(?:</style>|$)|title>.*?(?:</title>|$)|!--.*?(?:-->|$)|!\[CDATA\[|/?[a-z][^<>]*>)`)
})

func (o outline) withoutMarkup() outline {
	var visible strings.Builder
	sources, from := o.sources[:0], 0
	for _, markup := range append(invisibleMarkup().FindAllStringIndex(o.text, -1), []int{len(o.text), len(o.text)}) {
		visible.WriteString(o.text[from:markup[0]])
		sources = append(sources, o.sources[from:markup[0]]...)
		from = markup[1]
	}
	return outline{visible.String(), sources}
}

// at returns the first byte of the outline that comes from a code point at or after position.
func (o outline) at(position int) int {
	i, _ := slices.BinarySearchFunc(o.sources, position, func(s source, position int) int { return int(s.start) - position })
	return i
}

// margins are the bytes of context that locate tries on the left and on the right, widest first.
// Context tells a sentence of the story from its copy in a teaser or a caption.
var margins = [][2]int{{256, 256}, {0, 256}, {256, 0}, {16, 16}, {0, 16}, {16, 0}, {0, 0}}

// locate returns where prepared[start:end] stands in raw, which holds more than prepared does.
func locate(raw, prepared string, start, end int) (rawStart, rawEnd int) {
	if at := find(raw, prepared, start, end); at >= 0 {
		return at, at + end - start
	}
	// Something was removed from the middle, so each end is found by itself.
	rawStart, rawEnd = -1, -1
	for n := (end - start) / 2; n > 0 && (rawStart < 0 || rawEnd < 0); n /= 2 {
		if rawStart < 0 {
			rawStart = find(raw, prepared, start, start+n)
		}
		if at := find(raw, prepared, end-n, end); rawEnd < 0 && at >= 0 {
			rawEnd = at + n
		}
	}
	return max(rawStart, 0), max(rawEnd, 0)
}

// find returns where prepared[start:end] starts in raw, or -1. Of several like places it takes the one of the same rank.
func find(raw, prepared string, start, end int) int {
	for _, margin := range margins {
		from, to := max(0, start-margin[0]), min(len(prepared), end+margin[1])
		window := prepared[from:to]
		at := strings.Index(raw, window)
		if at < 0 {
			continue
		}
		for range strings.Count(prepared[:from], window) {
			next := strings.Index(raw[at+len(window):], window)
			if next < 0 {
				break
			}
			at += len(window) + next
		}
		return at + start - from
	}
	return -1
}
