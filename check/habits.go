package check

import (
	"unicode/utf8"

	"gattina/internal/text"
)

// Habits are the traits of a headline's form that tell an LLM from a
// journalist. They are measurements: [Thresholds] decide which become findings.
type Habits struct {
	Characters, Words int
	Colon             bool // it has the form "Keyword: explanation"; Speaker: "quote" does not count
	NoArticles        bool // it has no article, alone or fused with a preposition
	Capitals          bool // it is in Title Case, or has ordinary words in CAPITALS
	Hype              bool // it has a sensational word or an exclamation mark, outside quotes
}

// HabitsOf returns the habits of a headline.
func HabitsOf(headline string) Habits { return habitsOf(newPassage(text.Headline(headline))) }

func habitsOf(p *passage) Habits {
	return Habits{
		Characters: utf8.RuneCountInString(p.text), Words: len(p.tokens),
		Colon: labelWords(p) > 0, NoArticles: len(p.tokens) > 0 && !hasArticle(p), Capitals: needlessCapitals(p) != nil, Hype: hype(p) != nil,
	}
}
