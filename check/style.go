package check

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"gattina/internal/text"
)

// Thresholds are a house style. A limit of 0 turns its finding off.
type Thresholds struct {
	MaxCharacters int // a longer headline is too long
	// MaxKeyword is the most words before a colon that make "Keyword: explanation".
	// More than that are a clause, which journalists write all the time.
	MaxKeyword int
	// MaxWithoutArticle is the most content words, names and figures aside, that a headline may have with no article.
	MaxWithoutArticle        int
	AllowCapitals, AllowHype bool
}

// DefaultThresholds returns thresholds that suit the general Italian press.
func DefaultThresholds() Thresholds {
	return Thresholds{MaxCharacters: 160, MaxKeyword: 3, MaxWithoutArticle: 6}
}

const (
	minTitles = 10   // fewer say nothing of a house style
	rare      = 0.03 // what an outlet does in no more than this share of its titles is not its style
)

// LearnThresholds returns the strictest thresholds at which each style
// finding fires on at most 3% of an outlet's own titles. It needs 10 titles.
func LearnThresholds(titles iter.Seq[string]) (Thresholds, error) {
	var lengths, keywords, bare []int
	capitals, hype := 0, 0
	for title := range titles {
		p := newPassage(text.Headline(title))
		if len(p.tokens) == 0 {
			continue
		}
		h := p.habits()
		lengths = append(lengths, h.Characters)
		if n := p.keyword(); n > 0 {
			keywords = append(keywords, n)
		}
		bare = append(bare, p.bareWords())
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
	slices.Sort(keywords)
	slices.Sort(bare)
	t := Thresholds{
		MaxCharacters: lengths[len(lengths)-1-allowed], MaxKeyword: math.MaxInt, MaxWithoutArticle: max(fewWords, bare[len(bare)-1-allowed]),
		AllowCapitals: capitals > allowed, AllowHype: hype > allowed,
	}
	if len(keywords) > allowed {
		t.MaxKeyword = keywords[allowed] - 1
	}
	return t, nil
}

// fewWords need no article in any house style.
const fewWords = 4

func (t Thresholds) faults(p *passage) []fault {
	if len(p.tokens) == 0 {
		return nil
	}
	var faults []fault
	whole := extent{0, len(p.text)}
	if n := utf8.RuneCountInString(p.text); t.MaxCharacters > 0 && n > t.MaxCharacters {
		excess := extent{len(string([]rune(p.text)[:t.MaxCharacters])), len(p.text)}
		faults = append(faults, fault{kind: TooLong, at: excess, message: overLength, args: []any{n, t.MaxCharacters}})
	}
	if n := p.keyword(); n > 0 && n <= t.MaxKeyword {
		faults = append(faults, fault{kind: Colon, at: p.extent(0, n-1), message: colonLabel})
	}
	if f, ok := p.hype(); ok && !t.AllowHype {
		faults = append(faults, f)
	}
	if p.isForeign() { // the remaining rules are those of Italian
		return append(faults, fault{kind: NotItalian, at: whole, message: foreign})
	}
	if f, ok := p.capitals(); ok && !t.AllowCapitals {
		faults = append(faults, f)
	}
	if t.MaxWithoutArticle > 0 && p.bareWords() > t.MaxWithoutArticle {
		faults = append(faults, fault{kind: NoArticles, at: whole, message: telegraphic, args: []any{len(p.tokens)}})
	}
	return faults
}
