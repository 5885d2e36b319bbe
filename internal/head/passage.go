package head

import (
	"strings"

	"gattina/internal/text"
)

const (
	// passageBytes is how much of an article the encoder reads: about 60 tokens of Italian.
	passageBytes = 240
	// passageStep is the grid, in words, on which passages start, so that like headlines share one.
	passageStep = 20
	// openingWords is how far into an article its opening reaches.
	openingWords = 80
	// A passage takes the opening's place if it holds this share of the headline, and the opening at most openingShare of that.
	passageShare = 0.45
	openingShare = 0.3
)

// Passage returns the text that the encoder compares with the headline. That is
// the article's start, which tells the story and serves all of its headlines,
// unless the headline's words clearly point elsewhere.
func (p *Pair) Passage() string {
	rest, best := p.article.text, p.nearby[sentenceSpan]
	opening := p.mass(func(t *term) float64 { return one(t.related > 0 && t.first < openingWords) })
	if best > passageShare*p.total && opening < openingShare*best {
		skip := max(0, p.densest-spans[sentenceSpan]+passageStep/2) / passageStep * passageStep
		for start := range text.Spans(rest) {
			if skip--; skip < 0 {
				rest = rest[start:]
				break
			}
		}
	}
	passage, _ := cutNear(strings.TrimSpace(rest), passageBytes)
	return strings.ToValidUTF8(passage, "")
}

// cutNear cuts s at a space within its first n bytes, if there is one.
func cutNear(s string, n int) (before, after string) {
	if len(s) <= n {
		return s, ""
	}
	if space := strings.LastIndexByte(s[:n], ' '); space > 0 {
		return s[:space], s[space+1:]
	}
	return s[:n], s[n:]
}
