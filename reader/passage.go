package reader

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gattina/check"
	"gattina/internal/text"
)

// A passage is a text in which to look for an LLM's quotations. Only words are
// compared, since models change case, spaces and quotation marks as they copy.
type passage struct {
	text  string
	words []extent
	// folded has each word, folded, between spaces.
	folded string
}

// An extent is a part of a text, in bytes.
type extent struct{ start, end int }

func newPassage(s string) passage {
	p, folded := passage{text: s}, []byte{' '}
	for start, end := range text.Spans(s) {
		p.words = append(p.words, extent{start, end})
		folded = append(append(folded, text.Fold(s[start:end])...), ' ')
	}
	p.folded = string(folded)
	return p
}

// find returns the first place of a quotation's words.
func (p passage) find(quotation string) (at extent, found bool) {
	q := newPassage(text.Headline(quotation))
	i := strings.Index(p.folded, q.folded)
	if i < 0 || len(q.words) == 0 {
		return extent{}, false
	}
	first := strings.Count(p.folded[:i], " ")
	at = extent{p.words[first].start, p.words[first+len(q.words)-1].end}
	// The signs round the words belong to the quotation if the text has them too, as in "-5%".
	if before := q.text[:q.words[0].start]; strings.HasSuffix(p.text[:at.start], before) {
		at.start -= len(before)
	}
	if after := q.text[q.words[len(q.words)-1].end:]; strings.HasPrefix(p.text[at.end:], after) {
		at.end += len(after)
	}
	return at, true
}

func (p passage) has(quotation string) bool {
	_, found := p.find(quotation)
	return found
}

func (p passage) span(at extent) check.Span {
	part, start := p.text[at.start:at.end], utf8.RuneCountInString(p.text[:at.start])
	return check.Span{Text: part, Start: start, End: start + utf8.RuneCountInString(part)}
}

// fewestQuotedWords is how much of a longer sentence identifies it. Fewer words could be in an article by chance.
const fewestQuotedWords = 4

var ellipsis = regexp.MustCompile(`\.\.\.|…`)

// sentence returns the sentence from which a quotation is taken. If the quotation runs over several, or
// skips with an ellipsis, all of it must be in the passage, and the sentence is the one most about topic.
func (p passage) sentence(quotation, topic string) (best check.Span, found bool) {
	var parts []extent
	for _, part := range ellipsis.Split(quotation, -1) {
		if at, found := p.find(part); found {
			parts = append(parts, at)
		} else if text.HasWords(part) {
			return check.Span{}, false
		}
	}
	about, mostShared := newPassage(topic), -1
	for _, s := range text.Sentences(p.text) {
		enough := func(at extent) bool {
			start, end := max(at.start, s.Start), min(at.end, s.End)
			return start < end && len(text.Words(p.text[start:end])) >= min(fewestQuotedWords, len(text.Words(s.Text)))
		}
		if !slices.ContainsFunc(parts, enough) {
			continue
		}
		if shared := len(slices.DeleteFunc(text.Words(s.Text), func(word string) bool { return !about.has(word) })); shared > mostShared {
			best, mostShared = p.span(extent{s.Start, s.End}), shared
		}
	}
	return best, mostShared >= 0
}
