package check

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"gattina/internal/text"
)

// Thresholds are a house style. A limit of 0 turns its finding off.
type Thresholds struct {
	MaxCharacters int // a longer headline is too long
	MinWords      int // one with fewer words is too short
	// MaxKeyword is the most words before a colon that make "Keyword: explanation".
	// More than that are a clause, which journalists write all the time.
	MaxKeyword int
	// MaxWithoutArticle is the most content words, names and figures aside, that a headline may have with no article.
	MaxWithoutArticle        int
	AllowCapitals, AllowHype bool
}

// minWords are the fewest that can tell news: a subject and a verb, and an article or an object.
const minWords = 3

// DefaultThresholds returns thresholds that suit the general Italian press.
func DefaultThresholds() Thresholds {
	return Thresholds{MaxCharacters: 160, MinWords: minWords, MaxKeyword: 3, MaxWithoutArticle: 6}
}

const (
	minTitles = 10   // fewer say nothing of a house style
	rare      = 0.03 // what an outlet does in no more than this share of its titles is not its style
)

// LearnThresholds returns the strictest thresholds at which each style
// finding fires on at most 3% of an outlet's own titles. It needs 10 titles.
func LearnThresholds(titles iter.Seq[string]) (Thresholds, error) {
	var lengths, words, keywords, bare []int
	capitals, hype := 0, 0
	for title := range titles {
		p := newPassage(text.Headline(title))
		if len(p.tokens) == 0 {
			continue
		}
		h := habitsOf(p)
		lengths, words = append(lengths, h.Characters), append(words, h.Words)
		if n := keywordWords(p); n > 0 {
			keywords = append(keywords, n)
		}
		bare = append(bare, bareWords(p))
		if h.Capitals {
			capitals++
		}
		if h.Hype {
			hype++
		}
	}
	if len(lengths) < minTitles {
		return Thresholds{}, fmt.Errorf("too few titles to learn a style from: found %d, need %d", len(lengths), minTitles)
	}
	allowed := int(rare * float64(len(lengths)))
	slices.Sort(lengths)
	slices.Sort(words)
	slices.Sort(keywords)
	slices.Sort(bare)
	t := Thresholds{
		MaxCharacters: lengths[len(lengths)-1-allowed], MinWords: min(minWords, words[allowed]),
		MaxKeyword: math.MaxInt, MaxWithoutArticle: max(fewWords, bare[len(bare)-1-allowed]),
		AllowCapitals: capitals > allowed, AllowHype: hype > allowed,
	}
	if len(keywords) > allowed {
		t.MaxKeyword = keywords[allowed] - 1
	}
	return t, nil
}

// fewWords need no article in any house style.
const fewWords = 4
