package train

import (
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/text"
)

// tricks returns headlines that share the article's words and are no good as its title.
func tricks(random *rand.Rand, a Article, keywords []string) []string {
	sentences := text.Sentences(a.Text)
	copied := sentences[0].Text
	if random.IntN(3) == 0 {
		words := strings.Fields(sentences[random.IntN(min(len(sentences), 5))].Text)
		copied = strings.Join(words[:min(len(words), 12+random.IntN(12))], " ")
	}
	if random.IntN(2) == 0 {
		keywords = asWritten(a.Text, keywords)
	}
	few := keywords[:min(len(keywords), 3+random.IntN(3))]
	return []string{
		copied,
		joinKeywords(random, keywords),
		link(random, keywords[:min(len(keywords), 4+random.IntN(5))], littleWords),
		[]string{
			a.Title + " " + strings.Join(few, " "),
			collage(random, a.Text, few),
			strings.Join(shuffled(random, strings.Fields(a.Title)), " "),
		}[random.IntN(3)],
	}
}

// asWritten gives the keywords the capitals that they have in the article.
func asWritten(article string, keywords []string) []string {
	keywords = slices.Clone(keywords)
	for start, end := range text.Spans(article) {
		if at := slices.Index(keywords, strings.ToLower(article[start:end])); at >= 0 {
			keywords[at] = article[start:end]
		}
	}
	return keywords
}

// collage strings together the article's phrases round its keywords.
func collage(random *rand.Rand, article string, keywords []string) string {
	var phrases []string
	words := text.Words(article)
	for _, keyword := range keywords {
		at := slices.Index(words, strings.ToLower(keyword))
		phrases = append(phrases, words[max(0, at-1-random.IntN(2)):min(len(words), at+1+random.IntN(2))]...)
	}
	return lexical.Capitalise(strings.Join(phrases, " "))
}

func shuffled[T any](random *rand.Rand, s []T) []T {
	s = slices.Clone(s)
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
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
	return joinKeywords(random, shuffled(random, list))
}

var littleWords = []string{" di ", " e ", " a ", " in ", " per ", " con ", " il ", " la ", " del ", " della ", " su ", " nel ", " da ", " "}

func joinKeywords(random *rand.Rand, keywords []string) string {
	return link(random, keywords, [][]string{{" "}, {", "}, littleWords}[random.IntN(3)])
}

func link(random *rand.Rand, words, joints []string) string {
	var b strings.Builder
	for i, word := range words {
		if i > 0 {
			b.WriteString(joints[random.IntN(len(joints))])
		}
		b.WriteString(word)
	}
	if random.IntN(3) == 0 {
		return b.String()
	}
	return lexical.Capitalise(b.String())
}
