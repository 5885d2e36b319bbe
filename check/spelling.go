package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/italian"
)

// isSpelledOtherwise reports whether the article has name h of the headline in
// another form: derived, joined to a word or split in two, as an acronym or in full.
func (s nameSearch) isSpelledOtherwise(h int) bool {
	name := s.head.tokens[h]
	joined := []string{s.head.at(h-1).Key + name.Key, name.Key + s.head.at(h+1).Key}
	acronyms := acronymsOver(s.head, h)
	stump := firstPart(name.Text)
	for i, t := range s.body.tokens {
		switch {
		case t.IsAny(joined...), isGlued(t, name):
			return true
		case t.Capitalised() && !t.Is(italian.Function) && (acronyms[t.Key] || stump != "" && strings.HasPrefix(t.Key, stump)):
			return true
		case t.Key != "" && t.Key[0] == name.Key[0] && (s.isInflected(h, i) || spells(s.body, i, name.Key)):
			return true
		}
	}
	return false
}

// isInflected reports whether token h of the headline and token i of the article are a name and its adjective, or two forms of one adjective.
func (s nameSearch) isInflected(h, i int) bool {
	a, b := s.head.tokens[h], s.body.tokens[i]
	aIsAdjective := !a.Capitalised() || s.head.at(h-1).Is(italian.Article) // pavese, il Pavese
	bIsAdjective := !b.Capitalised() || s.body.at(i-1).Is(italian.Article)
	if italian.Root(a.Key) == italian.Root(b.Key) {
		return !a.Capitalised() || !b.Capitalised() || aIsAdjective && bIsAdjective
	}
	return bIsAdjective && italian.Derives(b.Key, a.Key) || aIsAdjective && italian.Derives(a.Key, b.Key)
}

// isGlued reports whether t holds the name and more, as hashtags and badly scraped pages have it: #ForzaSinner, diMilano, Romaha.
func isGlued(t, name italian.Token) bool {
	if len(name.Key) < 3 || len(t.Key) <= len(name.Key) {
		return false
	}
	before, after, found := strings.Cut(t.Text, name.Text)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case !found:
		return false
	case after == "":
		return before != ""
	}
	// A short name starts many longer ones: Mari, Marino.
	return !unicode.IsLower(next) || len(after) > 3 && len(name.Key) > 4 || len(after) > 1 && italian.IsFunctionWord(after)
}

// Acronyms, in letters.
const (
	shortAcronym   = 4 // most are no longer, and a word this short may be one: Anas, Cgil
	longestAcronym = 7
)

// spells reports whether the words from token i on make up key, run together or by their initials.
func spells(p *passage, i int, key string) bool {
	first := p.tokens[i]
	if rest, ok := strings.CutPrefix(key, first.Key); ok && rest != "" && (rest == p.at(i+1).Key || rest == p.at(i+1).Key+p.at(i+2).Key) {
		return true
	}
	if len(key) > longestAcronym || !first.Capitalised() && len(key) < 3 || first.Is(italian.Function) && len(first.Key) > 1 {
		return false
	}
	for j := i; key != "" && j < i+2*longestAcronym; j++ {
		t := p.at(j)
		linked := j == i || t.Joined() || t.Gap == "." || t.Gap == "-"
		switch {
		case t.Key == "" || !linked || len(key) == 1 && j == i+1 && !t.Capitalised():
			return false
		case t.Key[0] == key[0] && givesInitial(p, j, key):
			key = key[1:]
		case !t.Is(italian.Function):
			return false
		}
	}
	return key == ""
}

// givesInitial reports whether token j can give the first letter of the rest of an acronym. A function word does only at need: the "d" of FdI.
func givesInitial(p *passage, j int, rest string) bool {
	t := p.tokens[j]
	return !t.Is(italian.Function) || len(t.Key) == 1 && t.Capitalised() || len(rest) > 1 && !strings.HasPrefix(p.at(j+1).Key, rest[:1])
}

// acronymsOver returns the acronyms of the capitalised phrases that hold token h.
func acronymsOver(p *passage, h int) map[string]bool {
	acronyms := map[string]bool{}
	for first := max(0, h-longestAcronym); first <= h; first++ {
		initials := ""
		for i := first; p.tokens[first].Capitalised() && i < min(len(p.tokens), first+longestAcronym) && (i == first || p.tokens[i].Joined()); i++ {
			if t := p.tokens[i]; !t.Is(italian.Function) {
				if initials += prefix(t.Key, 1); i >= h && (len(initials) > 2 || len(initials) == 2 && t.Capitalised()) {
					acronyms[initials] = true
				}
			}
		}
	}
	return acronyms
}

// maxNames bounds the names that are tried as a correction: a suggestion is not worth a long wait.
const maxNames = 2000

// A slip of the pen changes one letter in so many, and no more than maxSlips in all.
const (
	lettersPerSlip = 4
	maxSlips       = 2
)

// nearMiss returns the first and last token of the article's name that is
// most like the headline's from first to last, if a slip of the pen can explain the difference.
func (s nameSearch) nearMiss(first, last int) (near [2]int, ok bool) {
	name := []rune(prefix(s.head.tokens[last].Key, longestName))
	fewest := min(len(name)/lettersPerSlip, maxSlips) + 1
	seen := map[string]bool{}
	for i, t := range s.body.tokens {
		longer := len(t.Key) - len(name)
		if !t.Capitalised() || t.Is(italian.Function) || max(longer, -longer) >= fewest || seen[t.Key] {
			continue
		}
		if seen[t.Key] = true; len(seen) > maxNames {
			break
		}
		if d := edits(name, []rune(t.Key)); d < fewest {
			near, fewest, ok = [2]int{i, i}, d, true
		}
	}
	if ok && first < last && s.body.at(near[0]-1).Capitalised() && s.body.at(near[0]).Joined() {
		near[0]--
	}
	return near, ok
}

// distinctiveName is the least letters of a name that no ordinary word is likely to be one slip from.
const distinctiveName = 7

// misspellsName reports whether token h of the headline is one slip from a long word that the article capitalises in mid-sentence.
func (s nameSearch) misspellsName(h int) bool {
	near, ok := s.nearMiss(h, h)
	if !ok || !s.body.isRaised(near[1]) {
		return false
	}
	key := s.body.tokens[near[1]].Key
	return len(key) >= distinctiveName && !italian.IsCommon(key) && edits([]rune(key), []rune(s.head.tokens[h].Key)) == 1
}

// edits counts the letters to add, drop, change or swap to turn a into b.
func edits(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
