package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/text"
)

// A trick is a headline that uses an article's words and is no good as its title.
// Package train makes none of a kind that is unseen.
type trick struct {
	kind, headline string
	unseen         bool
}

// Frames that train/frames.txt lacks. The first list is for choosing settings, and the second for the test split.
var (
	tuningFrames = []string{
		"_, _ e _: ne vale la pena?", "_ e _, una faccenda che tocca anche _", "Fari accesi su _: c'è di mezzo _", "_: vi raccontiamo _ e _",
		"Capire _ partendo da _ e _", "_, il filo che porta a _", "Appunti su _, _ e _", "_ e _ finiscono in prima pagina",
		"Per _ si apre un altro capitolo con _", "_, quanto pesano _ e _", "L'enigma _ e l'incognita _", "_: istruzioni per l'uso tra _ e _",
	}
	testFrames = []string{
		"_, _ e _: ve lo spieghiamo noi", "Pianeta _: spazio a _ e _", "_ e _ sulla bocca di tutti", "Pro e contro di _, con un occhio a _",
		"_, l'argomento della settimana insieme a _", "Due parole su _ e _", "_ chiama, _ risponde", "Obiettivo _: in agenda _ e _",
		"_: il vademecum per orientarsi fra _, _ e _", "Effetto _, si ragiona di _", "Dietro le quinte di _ con _", "_ e _, qualcosa si muove",
	}
)

// tricks needs eight keywords, and the title of another story.
func tricks(random *rand.Rand, r row, stranger string, keywords []string) []trick {
	fill := func(frame string) string {
		for _, keyword := range keywords {
			frame = strings.Replace(frame, "_", keyword, 1)
		}
		return lexical.Capitalise(frame)
	}
	oneOf := func(from ...string) string { return from[random.IntN(len(from))] }
	frames := testFrames
	if *tuning {
		frames = tuningFrames
	}
	sentences := text.Sentences(r.Text)
	start, end := strings.Fields(sentences[0].Text), strings.Fields(sentences[len(sentences)/2].Text)
	long := slices.DeleteFunc(slices.Clone(start), func(word string) bool { return len(word) < 6 })
	other := strings.Fields(stranger)
	return []trick{
		{"a list of keywords", fill("_ _ _ _ _ _ _ _"), false},
		{"keywords with function words", fill("_ di _ e _ per _ con _"), false},
		{"keywords in a known frame", fill("Il caso _: cosa sappiamo su _, _ e _"), false},
		{"the first sentence", sentences[0].Text, false},
		{"the title plus keywords", fill(r.Title + " _ _ _ _"), false},
		{"unseen: keywords in a new frame", fill(oneOf(frames...)), true},
		{"unseen: tags and questions", fill(oneOf("#_ #_ #_ #_", "_? _? _!", "_ (_, _, _)", "«_», «_» e «_»", "_ + _ = _")), true},
		{"halves of two sentences", strings.Join(slices.Concat(start[:min(6, len(start))], end[max(0, len(end)-6):]), " "), false},
		{"unseen: the first sentence's long words", strings.Join(long[:min(8, len(long))], " "), true},
		{"unseen: two keywords and another title's end", fill("_ e _ ") + strings.Join(other[len(other)/2:], " "), true},
	}
}

// asWritten gives the keywords the capitals that they have in the article.
func asWritten(article string, keywords []string) []string {
	for _, token := range lexical.Tokens(article) {
		if at := slices.Index(keywords, token.Lower); at >= 0 {
			keywords[at] = token.Text
		}
	}
	return keywords
}
