package pair

import (
	"strconv"
	"strings"

	"gattina/internal/italian"
	"gattina/internal/lexical"
	"gattina/internal/text"
)

// A Span is the part of a text from byte Start to byte End.
type Span struct{ Start, End int }

// A Text is an article or a headline, split into words and passages. One serves any number of claims.
type Text struct {
	source   string
	words    []word
	passages []passage
}

type word struct {
	Span
	stem    lexical.Stem
	content bool // it is no article, preposition or the like
}

// A passage is a sentence, or a part of a long one.
type passage struct {
	Span
	first, end int // its words
	sentence   int
}

// passageWords is the length past which a sentence is split, so that its other half costs no tokens.
// Nearly all headlines are shorter.
const passageWords = 30

// Split prepares a text for reading.
func Split(s string) *Text {
	t := &Text{source: s, words: make([]word, 0, len(s)/6+1)}
	for n, sentence := range text.Sentences(s) {
		first := len(t.words)
		for start, end := range text.Spans(sentence.Text) {
			t.words = append(t.words, newWord(s, Span{sentence.Start + start, sentence.Start + end}))
		}
		t.addPassages(passage{Span{sentence.Start, sentence.End}, first, len(t.words), n})
	}
	return t
}

func newWord(s string, at Span) word {
	form := s[at.Start:at.End]
	key := italian.Key(form)
	w := word{Span: at, content: !italian.IsFunctionWord(key)}
	if value, ok := italian.NumberWord(key); ok && w.content {
		form = strconv.FormatFloat(value, 'f', -1, 64) // so that dodici meets 12
	}
	w.stem = lexical.StemOf(form)
	return w
}

// addPassages cuts a sentence into parts of nearly equal length, at punctuation where there is some.
func (t *Text) addPassages(rest passage) {
	for rest.end-rest.first > passageWords {
		words := rest.end - rest.first
		even := rest.first + words/((words+passageWords-1)/passageWords)
		cut := even
		for away := range passageWords / 3 {
			if t.followsPause(even - away) {
				cut = even - away
				break
			}
			if t.followsPause(even + away) {
				cut = even + away
				break
			}
		}
		gap := t.words[cut-1].End
		gap += max(strings.LastIndexByte(t.source[gap:t.words[cut].Start], ' '), 0)
		t.passages = append(t.passages, passage{Span{rest.Start, gap}, rest.first, cut, rest.sentence})
		rest.Start, rest.first = gap, cut
	}
	t.passages = append(t.passages, rest)
}

func (t *Text) followsPause(i int) bool {
	gap := t.source[t.words[i-1].End:t.words[i].Start]
	return len(gap) > 1 && strings.ContainsAny(gap, ",;:–")
}

func (t *Text) form(w word) string { return t.source[w.Start:w.End] }

// familyLetters is how many first letters two words of one family share: arresto, arrestati.
const familyLetters = 5

// related reports whether two words that carry content are of one family.
func related(a, b word) bool { return a.content && b.content && a.stem.Shared(b.stem) >= familyLetters }
