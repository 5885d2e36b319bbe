package pair

import (
	"slices"
	"strings"

	"gattina/internal/bert"
	"gattina/internal/lexical"
	"gattina/internal/tokenizer"
)

// An Encoder turns a headline and an article into the model's inputs.
type Encoder struct {
	Tokenizer *tokenizer.Tokenizer
	Config    bert.Config
}

// An encoding is one passage of a headline with its evidence. A headline is one passage, but a standfirst may be more.
type encoding struct {
	input    bert.Input
	claim    side
	evidence []Span
}

// A side is one text of a pair, as the tokenizer gets it.
type side struct {
	plain strings.Builder
	words []placedWord
}

type placedWord struct {
	word
	form    string
	inPlain int
	opens   bool // it is the first word after a part of the article that was left out
	tokens  tokenizer.Range
	marks   uint32
}

// maxTokens bounds a pair of very long or odd words. A usual one has half as many.
const maxTokens = 256

// mostPassages is how much of a headline is read. It is several long standfirsts. Each passage costs
// a pass over the article and one through the encoder, so without a limit the time would be quadratic.
const mostPassages = 16

// plainType sets quotes and dashes one way, since outlets differ in them and truth does not.
var plainType = strings.NewReplacer("«", `"`, "»", `"`, "“", `"`, "”", `"`, "„", `"`, "’", "'", "‘", "'", "–", "-", "—", "-", "…", "...")

func (e Encoder) encode(headline string, article *Text, budget int) (encodings []*encoding) {
	claims := Split(headline)
	if n := len(claims.passages); n > 1 && len(claims.words) <= passageWords { // "Chi? Lui. Di nuovo" is one claim
		claims.passages = []passage{{Span{claims.passages[0].Start, claims.passages[n-1].End}, 0, len(claims.words), 0}}
	}
	recase := lexical.CasingOf(lexical.Tokens(headline)) != lexical.SentenceCase
	for _, claim := range claims.passages[:min(len(claims.passages), mostPassages)] {
		o := newOverlap(claims, claims.words[claim.first:claim.end], article)
		en, evidence, last := &encoding{}, &side{}, -1
		for _, p := range o.choose(budget) {
			evidence.add(article, article.passages[p], nil, p != last+1)
			en.evidence, last = append(en.evidence, article.passages[p].Span), p
		}
		var cased func(word) string
		if recase {
			cased = func(w word) string { return article.caseOf(w, claims.form(w)) }
		}
		en.claim.add(claims, claim, cased, false)
		en.input = e.join(&en.claim, evidence, o.anywhere)
		encodings = append(encodings, en)
	}
	return encodings
}

// caseOf returns a word as the article writes it, or else in lower case.
func (t *Text) caseOf(w word, form string) string {
	lower, found := strings.ToLower(form), ""
	for _, other := range t.words {
		if w.content && other.stem == w.stem && strings.EqualFold(t.form(other), form) {
			if found = t.form(other); found == lower {
				break
			}
		}
	}
	if found == "" {
		return lower
	}
	return found
}

// add appends a passage. cased, if set, rewrites each word.
func (s *side) add(t *Text, p passage, cased func(word) string, afterGap bool) {
	at := p.Start
	s.plain.WriteByte(' ')
	for i, w := range t.words[p.first:p.end] {
		s.plain.WriteString(plainType.Replace(t.source[at:w.Start]))
		form := t.form(w)
		if cased != nil {
			form = cased(w)
		}
		s.words = append(s.words, placedWord{word: w, form: form, inPlain: s.plain.Len(), opens: afterGap && i == 0})
		s.plain.WriteString(form)
		at = w.End
	}
	s.plain.WriteString(plainType.Replace(t.source[at:p.End]))
}

// join makes one input of the two sides. inArticle has a bit for each word of the claim that occurs in the article.
func (e Encoder) join(claim, evidence *side, inArticle uint64) bert.Input {
	first, firstStarts := e.Tokenizer.Offsets(claim.plain.String())
	second, secondStarts := e.Tokenizer.Offsets(evidence.plain.String())
	p := e.Tokenizer.Join(first, second, min(maxTokens, e.Config.MaxTokens()))
	links := compare(claim.words, evidence.words, inArticle)
	claim.place(firstStarts, p.First)
	evidence.place(secondStarts, p.Second)

	in := bert.Input{IDs: p.IDs, Wanted: max(p.First.End, 1), Marks: make([]uint32, len(p.IDs))}
	for t := range p.First.End {
		in.Marks[t] = inClaim
	}
	for _, w := range slices.Concat(claim.words, evidence.words) {
		for t := w.tokens.Start; t < w.tokens.End; t++ {
			in.Marks[t] |= w.marks
		}
	}
	for _, l := range links {
		a, b := claim.words[l.From].tokens, evidence.words[l.To].tokens
		in.Links = appendLinks(appendLinks(in.Links, a, b, l.Kind), b, a, l.Kind)
	}
	claim.words = slices.DeleteFunc(claim.words, func(w placedWord) bool { return w.tokens.Start == w.tokens.End })
	return in
}

// place gives each word the tokens that start in it. A word that was cut off has none.
func (s *side) place(starts []int, in tokenizer.Range) {
	starts = starts[:in.End-in.Start]
	for i := range s.words {
		w := &s.words[i]
		first, _ := slices.BinarySearch(starts, w.inPlain)
		end, _ := slices.BinarySearch(starts, w.inPlain+len(w.form))
		if first == end && first > 0 && first < len(starts) {
			first-- // a token that starts in the punctuation before the word
		}
		w.tokens = tokenizer.Range{Start: in.Start + first, End: in.Start + end}
	}
}

// appendLinks links each token of one word to the token in the same place in another, or to its last.
func appendLinks(links []bert.Link, from, to tokenizer.Range, kind int) []bert.Link {
	for t := from.Start; t < from.End && to.Start < to.End; t++ {
		links = append(links, bert.Link{From: t, To: min(to.Start+t-from.Start, to.End-1), Kind: kind})
	}
	return links
}
