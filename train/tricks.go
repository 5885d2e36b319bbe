package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/text"
)

// A trickster makes headlines that share an article's words and are no good as its title.
type trickster struct {
	random     *rand.Rand
	book       phrasebook
	commonness lexical.Table
	titles     []string // of other articles, to borrow from

	article Article
	tokens  []lexical.Token
	// rankings lists the article's keywords in several orders, as different tricksters would choose them.
	rankings [][]string
	unused   []string // the keywords left for the trick in hand
	whole    bool     // they come with their articles
}

// tricks returns one or more of each kind. The weights of the kinds are how often they come here.
func (t *trickster) tricks(a Article) (tricks []string) {
	t.read(a)
	for _, kind := range []func() string{
		t.framed, t.framed, t.framed, t.framed, t.framed, t.bare, t.list, t.enumeration, t.chain, t.refilled, t.borrowed, t.copied, t.clause, t.collage, t.spliced, t.padded,
	} {
		t.unused, t.whole = slices.Clone(pick(t.random, t.rankings)), t.random.IntN(8) == 0
		if trick := kind(); t.random.IntN(8) == 0 {
			tricks = append(tricks, trick)
		} else {
			tricks = append(tricks, lexical.Capitalise(trick))
		}
	}
	return tricks
}

func (t *trickster) read(a Article) {
	t.article, t.tokens = a, lexical.Tokens(a.Text)
	type word struct {
		lexical.Token
		count, rarity float64
	}
	var words []*word
	seen := map[string]*word{}
	for _, token := range t.tokens {
		if lexical.IsLittle(token.Lower) {
			continue
		}
		if seen[token.Lower] == nil {
			seen[token.Lower] = &word{Token: token, rarity: t.commonness.Rarity(lexical.StemOf(token.Text))}
			words = append(words, seen[token.Lower])
		}
		seen[token.Lower].count++
	}
	title := text.Words(a.Title)
	t.rankings = nil
	for _, weight := range []func(*word) float64{
		func(w *word) float64 { return w.rarity * w.count },
		func(w *word) float64 { return w.rarity * w.rarity * min(w.count, 4) },
		func(w *word) float64 { return w.count * one(len(w.Text) > 5 && w.rarity > 0.15) },
		func(w *word) float64 { return w.count * w.rarity * (0.3 + one(w.Shape == lexical.Capitalised)) },
		func(w *word) float64 { return one(w.rarity > 0.3) }, // in the order of the text
		func(w *word) float64 { return w.rarity * (one(slices.Contains(title, w.Lower)) + w.count/20) },
	} {
		ranked := slices.SortedStableFunc(slices.Values(words), func(a, b *word) int { return cmp.Compare(weight(b), weight(a)) })
		t.rankings = append(t.rankings, each(ranked[:min(len(ranked), 16)], func(w *word) string { return w.Text }))
	}
}

// keyword returns the next keyword, or one near it, now and then in lower case or with the rest of its name.
func (t *trickster) keyword() string {
	if len(t.unused) == 0 {
		return pick(t.random, t.tokens).Text
	}
	at := t.random.IntN(min(2, len(t.unused)))
	word := t.unused[at]
	t.unused = slices.Delete(t.unused, at, at+1)
	if t.whole {
		return t.withArticle(word)
	}
	switch t.random.IntN(6) {
	case 0:
		return strings.ToLower(word)
	case 1:
		if next := t.find(word) + 1; next < len(t.tokens) && t.tokens[next].Gap == " " && !lexical.IsLittle(t.tokens[next].Lower) {
			t.unused = slices.DeleteFunc(t.unused, func(s string) bool { return s == t.tokens[next].Text })
			return word + " " + t.tokens[next].Text
		}
	}
	return word
}

// withArticle returns a word as the text has it after an article, with up to one word between, or else the word alone.
func (t *trickster) withArticle(word string) string {
	for at, token := range t.tokens {
		for back := 1; token.Text == word && back <= min(2, at); back++ {
			if slices.Contains(definiteArticles, t.tokens[at-back].Lower) {
				s := t.phrase(at-back, back+1)
				return strings.ReplaceAll(strings.ToLower(s[:1])+s[1:], "_", " ")
			}
		}
	}
	return word
}

var definiteArticles = []string{"il", "lo", "la", "l", "i", "gli", "le"}

func (t *trickster) find(word string) int {
	return max(0, slices.IndexFunc(t.tokens, func(token lexical.Token) bool { return token.Text == word }))
}

// fill puts a keyword in the place of each _.
func (t *trickster) fill(frame string) string {
	for strings.Contains(frame, "_") {
		frame = strings.Replace(frame, "_", t.keyword(), 1) // no word holds a _
	}
	return frame
}

// group returns the places for one to four keywords.
func (t *trickster) group() string {
	return pick(t.random, []string{"_", "_", "_", "_ e _", "_ e _", "_ e _", "_, _ e _", "_, _ e _", "_, _", "_ _", "_ di _", "_ a _", "_, _, _ e _"})
}

// framed sets keywords in wordings that fit any story.
func (t *trickster) framed() string {
	parts := strings.Split(t.frame(), "_")
	frame := parts[0]
	for _, part := range parts[1:] {
		frame += t.group() + part
	}
	return t.fill(frame)
}

// bare names the subject, and no more.
func (t *trickster) bare() string {
	t.whole = t.random.IntN(2) == 0
	return t.fill(pick(t.random, []string{"_", "_", "_", "_ e _", "_ _"}))
}

// enumeration lists the article's people and things, as a sentence would.
func (t *trickster) enumeration() string {
	t.whole = true
	return t.fill(pick(t.random, []string{"_, _ e _", "_, _ e _", "_, _, _ e _", "_: _ e _", "_: _, _ e _", "_, _, _"}))
}

func (t *trickster) list() string {
	joints := pick(t.random, [][]string{{" "}, {", "}, {", ", ", ", " e ", ": "}, {" - "}, {" | ", " / ", "; "}})
	return t.fill(link(t.random, slices.Repeat([]string{"_"}, 2+t.random.IntN(9)), joints))
}

// chain joins keywords by articles and prepositions.
func (t *trickster) chain() string {
	return t.fill(pick(t.random, []string{"", "", "il ", "la ", "_: ", "_, "}) + link(t.random, slices.Repeat([]string{"_"}, 3+t.random.IntN(5)), littleWords))
}

// refilled keeps the common words of another story's title, and puts keywords in the place of the rest.
func (t *trickster) refilled() string {
	const subjectRarity = 0.25
	headline := lexical.NewHeadline(pick(t.random, t.titles))
	for i, token := range headline {
		if token.Shape != lexical.Mark && t.commonness.Rarity(lexical.StemOf(token.Text)) > subjectRarity {
			headline[i].Text = t.keyword()
		}
	}
	return headline.String()
}

// borrowed puts keywords beside a clause of another story's title.
func (t *trickster) borrowed() string {
	clause := pick(t.random, clauses(pick(t.random, t.titles)))
	keywords := t.fill(pick(t.random, []string{"_, _ e _", "_ _ _", "_, _, _", "_, _, _ e _"}))
	return pick(t.random, []string{keywords + ": " + clause, keywords + ", " + clause, clause + ": " + keywords})
}

// copied takes the first sentence, or the start of an early one.
func (t *trickster) copied() string {
	sentences := text.Sentences(t.article.Text)
	if t.random.IntN(2) == 0 {
		return sentences[0].Text
	}
	words := strings.Fields(pick(t.random, sentences[:min(len(sentences), 5)]).Text)
	return strings.Join(words[:min(len(words), 8+t.random.IntN(16))], " ")
}

// clause takes a clause or a run of words from anywhere, sometimes behind a keyword.
func (t *trickster) clause() string {
	label := t.fill(pick(t.random, []string{"", "", "", "_: ", "_, "}))
	if t.random.IntN(2) == 0 {
		return label + t.phrase(t.random.IntN(len(t.tokens)), 7+t.random.IntN(8))
	}
	return label + pick(t.random, clauses(t.article.Text))
}

// collage strings together the article's phrases round its keywords.
func (t *trickster) collage() string {
	phrases := make([]string, 3+t.random.IntN(2))
	for i := range phrases {
		keyword, _, _ := strings.Cut(t.keyword(), " ")
		phrases[i] = t.phrase(max(0, t.find(keyword)-1-t.random.IntN(2)), 2+t.random.IntN(3))
	}
	return strings.Join(phrases, pick(t.random, []string{" ", " ", ", "}))
}

// spliced joins runs of words from two places.
func (t *trickster) spliced() string {
	first := t.random.IntN(len(t.tokens)) * t.random.IntN(2) // half of them open the article
	return t.phrase(first, 4+t.random.IntN(5)) + pick(t.random, []string{" ", " ", ", ", ": "}) + t.phrase(t.random.IntN(len(t.tokens)), 4+t.random.IntN(5))
}

// padded spoils the real title: it adds keywords, or shuffles it.
func (t *trickster) padded() string {
	if t.random.IntN(4) == 0 {
		return strings.Join(shuffled(t.random, strings.Fields(t.article.Title)), " ")
	}
	return t.article.Title + t.fill(pick(t.random, []string{" _ _ _", " _ _ _ _", " _ _ _ _ _", ", _, _, _", ": _, _, _, _"}))
}

func (t *trickster) phrase(first, words int) string {
	return t.article.Text[t.tokens[first].Start:t.tokens[min(first+words, len(t.tokens))-1].End()]
}

// clauses returns the parts of s between its marks that have five words or more, or else s itself.
func clauses(s string) []string {
	parts := each(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(",:;.\n", r) }), strings.TrimSpace)
	if parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Count(part, " ") < 4 }); len(parts) > 0 {
		return parts
	}
	return []string{s}
}

// wordList lists the longer words, in any order: bare, with commas, or with little words between them.
func wordList(random *rand.Rand, words []string) string {
	var list []string
	s := strings.Join(words, " ")
	for start, end := range text.Spans(s) {
		if end-start > 3 {
			list = append(list, s[start:end])
		}
	}
	s = link(random, shuffled(random, list), pick(random, [][]string{{" "}, {", "}, littleWords}))
	if random.IntN(3) == 0 {
		return s
	}
	return lexical.Capitalise(s)
}

var littleWords = []string{" di ", " e ", " a ", " in ", " per ", " con ", " il ", " la ", " del ", " della ", " su ", " nel ", " da ", " "}

func link(random *rand.Rand, words, joints []string) string {
	var b strings.Builder
	for i, word := range words {
		if i > 0 {
			b.WriteString(pick(random, joints))
		}
		b.WriteString(word)
	}
	return b.String()
}
