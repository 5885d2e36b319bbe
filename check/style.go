package check

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gattina/internal/italian"
)

var lengthRule = styleRule("length", "finds a text that is too long or too short for its field", func(p *passage, t Thresholds) []fault {
	if n := utf8.RuneCountInString(p.text); t.MaxCharacters > 0 && n > t.MaxCharacters {
		excess := extent{len(string([]rune(p.text)[:t.MaxCharacters])), len(p.text)}
		return []fault{{kind: TooLong, at: excess, message: overLength, args: []any{n, t.MaxCharacters}}}
	}
	if n := len(p.tokens); n < t.MinWords && !p.isForeign() { // some scripts put no space between words
		return []fault{{kind: TooShort, at: p.whole(), message: underLength, args: []any{n, t.MinWords}}}
	}
	return nil
})

var colonRule = styleRule("colon", `finds the pattern "Keyword: explanation"`, func(p *passage, t Thresholds) []fault {
	if n := keywordWords(p); n > 0 && n <= t.MaxKeyword {
		return []fault{{kind: Colon, at: p.extent(0, n-1), message: colonLabel}}
	}
	return nil
})

// labelWords returns the number of words before the colon of "Keyword: explanation", or 0.
func labelWords(p *passage) int {
	for i := 1; i < len(p.tokens); i++ {
		t, before := p.tokens[i], p.tokens[i-1]
		if !p.followsColon(i) || t.Gap == ":" && t.Numeric() || strings.HasPrefix(t.Gap, "://") {
			continue
		}
		surname := knownNames()[before.Key] == "family" && before.Capitalised() && !italian.IsCommon(before.Key)
		if surname || p.isQuoted(i) || p.isQuoted(i-1) {
			return 0 // a speaker
		}
		return i
	}
	return 0
}

// keywordWords is labelWords, but for a product's name, which the trade press puts before a colon as a matter of course.
func keywordWords(p *passage) int {
	n := labelWords(p)
	for _, t := range p.tokens[:n] {
		code := !t.Numeric() && strings.ContainsAny(t.Key, "0123456789")  // Galaxy S24
		version := t.Numeric() && len(t.Key) < len("2024") && t.Start > 0 // Android 15
		if code || version || firstPart(t.Text) != "" {
			return 0
		}
	}
	return n
}

var articlesRule = styleRule("articles", "finds a long headline with not one article", func(p *passage, t Thresholds) []fault {
	if t.MaxWithoutArticle > 0 && bareWords(p) > t.MaxWithoutArticle && !p.isForeign() {
		return []fault{{kind: NoArticles, at: p.whole(), message: telegraphic, args: []any{len(p.tokens)}}}
	}
	return nil
})

// bareWords returns 0 if the headline has an article, and else the number of its words in lower case: names and figures need none.
func bareWords(p *passage) (n int) {
	if hasArticle(p) {
		return 0
	}
	for i, t := range p.tokens {
		if !t.Numeric() && !t.Is(italian.Function) && (i == 0 || p.casing().titleCase || t.Text == t.Lower) {
			n++
		}
	}
	return n
}

func hasArticle(p *passage) bool {
	return slices.ContainsFunc(p.tokens, func(t italian.Token) bool { return t.Is(italian.Article) })
}

var capitalsRule = styleRule("capitals", "finds Title Case and shouting", func(p *passage, t Thresholds) []fault {
	if faults := needlessCapitals(p); faults != nil && !t.AllowCapitals && !p.isForeign() {
		return faults
	}
	return nil
})

func needlessCapitals(p *passage) []fault {
	switch c := p.casing(); {
	case len(c.shouted) > 1 || len(c.shouted) == 1 && !mayBeLabel(p, c.shouted[0]):
		return []fault{{kind: Capitals, at: p.extent(c.shouted[0], c.shouted[len(c.shouted)-1]), message: shouting}}
	case c.titleCase:
		return []fault{{kind: Capitals, at: p.extent(c.raised[0], c.raised[len(c.raised)-1]), message: titleCase}}
	}
	return nil
}

// mayBeLabel reports whether a lone word in capitals can be a brand, or a tag such as "| VIDEO".
func mayBeLabel(p *passage, i int) bool {
	t, closing := p.tokens[i], i > 0 && i == len(p.tokens)-1 && p.opens(i)
	return !t.Is(italian.Hype) && (len(t.Key) <= shortAcronym || closing)
}

var hypeRule = styleRule("hype", "finds a sensational word or an exclamation mark", func(p *passage, t Thresholds) []fault {
	if t.AllowHype {
		return nil
	}
	return hype(p)
})

// hype finds the first sensational word or exclamation mark that is the headline's own.
func hype(p *passage) []fault {
	for i, t := range p.tokens {
		at := p.extent(i, i)
		if strings.HasPrefix(p.text[at.end:], "!") && !t.Is(italian.Hype) {
			at = extent{at.end, at.end + 1}
		} else if !t.Is(italian.Hype) {
			continue
		}
		if !p.isQuoted(i) {
			return []fault{{kind: Hype, at: at, message: hyped, args: []any{p.slice(at)}}}
		}
	}
	return nil
}

var languageRule = styleRule("language", "finds a headline in another language", func(p *passage, _ Thresholds) []fault {
	if p.isForeign() {
		return []fault{{kind: NotItalian, at: p.whole(), message: foreign}}
	}
	return nil
})
