package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gattina/internal/italian"
)

// spelledOtherwise reports whether the article has name h of the headline in
// another form: derived, joined to a word or split in two, as an acronym or in full.
func (p *pair) spelledOtherwise(h int) bool {
	name := p.head.tokens[h]
	joined := []string{p.head.at(h-1).Key + name.Key, name.Key + p.head.at(h+1).Key}
	acronyms := p.head.acronymsOver(h)
	stump := firstPart(name.Text)
	for i, t := range p.body.tokens {
		switch {
		case stump != "" && t.Capitalised() && strings.HasPrefix(t.Key, stump):
			return true
		case t.Key == joined[0] || t.Key == joined[1], len(acronyms) > 0 && t.Capitalised() && acronyms[t.Key] && !t.Is(italian.Function), isGlued(t, name):
			return true
		case t.Key == "" || t.Key[0] != name.Key[0]:
		case italian.Derives(t.Key, name.Key) && (!t.Capitalised() || p.body.at(i-1).Is(italian.Article)), italian.Derives(name.Key, t.Key) && (!name.Capitalised() || p.head.at(h-1).Is(italian.Article)):
			return true
		case italian.Root(t.Key) == italian.Root(name.Key) && (!t.Capitalised() || !name.Capitalised() || p.head.at(h-1).Is(italian.Article) && p.body.at(i-1).Is(italian.Article)):
			return true
		case p.body.spells(i, name.Key):
			return true
		}
	}
	return false
}

// firstPart returns the key of the first part of a name such as ArcelorMittal or PalaExpo, or "".
func firstPart(name string) string {
	for at, r := range name {
		if at >= 3 && unicode.IsUpper(r) && unicode.IsLower(rune(name[at-1])) {
			return italian.Key(name[:at])
		}
	}
	return ""
}

// isGlued reports whether t holds the name and more, as hashtags and badly scraped pages have it: #ForzaSinner, diMilano, Romaha.
func isGlued(t, name italian.Token) bool {
	if len(name.Key) < 3 || len(t.Key) <= len(name.Key) {
		return false
	}
	before, after, found := strings.Cut(t.Text, name.Text)
	next, _ := utf8.DecodeRuneInString(after)
	return found && (before != "" && after == "" || after != "" && !unicode.IsLower(next) || len(after) > 3 && len(name.Key) > 4 || len(after) > 1 && italian.IsFunctionWord(after))
}

// longestAcronym is in letters.
const longestAcronym = 7

// spells reports whether the words from token i on make up key, run together or by their initials.
func (p *passage) spells(i int, key string) bool {
	if rest, ok := strings.CutPrefix(key, p.tokens[i].Key); ok && rest != "" && (rest == p.at(i+1).Key || rest == p.at(i+1).Key+p.at(i+2).Key) {
		return true
	}
	if len(key) > longestAcronym || !p.tokens[i].Capitalised() && len(key) < 3 || p.tokens[i].Is(italian.Function) && len(p.tokens[i].Key) > 1 {
		return false
	}
	for j := i; key != "" && j < i+2*longestAcronym; j++ {
		switch t := p.at(j); {
		case t.Key == "" || j > i && !t.Joined() && t.Gap != "." && t.Gap != "-" || len(key) == 1 && j == i+1 && !t.Capitalised():
			return false
		case t.Key[0] == key[0] && (!t.Is(italian.Function) || len(t.Key) == 1 && t.Capitalised() || !strings.HasPrefix(p.at(j+1).Key, key[:1]) && len(key) > 1):
			key = key[1:]
		case !t.Is(italian.Function):
			return false
		}
	}
	return key == ""
}

// acronymsOver returns the acronyms of the capitalised phrases that hold token h.
func (p *passage) acronymsOver(h int) map[string]bool {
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

// nearMiss returns the first and last token of the article's name that is
// most like the headline's from first to last, if a slip of the pen can explain the difference.
func (p *pair) nearMiss(first, last int) (near [2]int, ok bool) {
	name := []rune(p.head.tokens[last].Key)
	fewest := min(len(name)/4, 2) + 1
	seen := map[string]bool{}
	for i, t := range p.body.tokens {
		if t.Capitalised() && !t.Is(italian.Function) && len(name) < longestName && max(len(t.Key)-len(name), len(name)-len(t.Key)) < fewest && !seen[t.Key] && len(seen) < maxNames {
			seen[t.Key] = true
			if d := edits(name, []rune(t.Key)); d < fewest {
				near, fewest, ok = [2]int{i, i}, d, true
			}
		}
	}
	if ok && first < last && p.body.at(near[0]-1).Capitalised() && p.body.at(near[0]).Joined() {
		near[0]--
	}
	return near, ok
}

// misspellsName reports whether token h of the headline is one slip from a long word that the article capitalises in mid-sentence.
func (p *pair) misspellsName(h int) bool {
	near, ok := p.nearMiss(h, h)
	t := p.body.at(near[1])
	return ok && len(t.Key) > 6 && !p.body.opens(near[1]) && !italian.IsCommon(t.Key) && edits([]rune(t.Key), []rune(p.head.tokens[h].Key)) == 1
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
