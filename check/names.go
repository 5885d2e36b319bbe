package check

import (
	"slices"
	"strings"
	"unicode"

	"gattina/check/internal/proper"
	"gattina/internal/italian"
)

var nameRule = articleRule("name", "finds a person, place or body that the article does not name", func(p *pair) (faults []fault) {
	s := nameSearch{p}
	settled, styled := s.settled(), p.head.isStyled()
	searches := 0 // each word that may be a name can cost one
	for i, end := 0, outletTag(p.head); i < end && searches < 2*maxSearches && len(faults) < maxSearches; i++ {
		if settled[i] {
			continue
		}
		if t := p.head.tokens[i]; t.Text != t.Lower || p.placeAt(i) != nil {
			searches++
		}
		if !s.isName(i, styled || s.isAmongCapitals(i)) || s.isSupplied(i) {
			continue
		}
		first := i
		for !styled && p.head.at(i+1).Joined() && p.head.at(i+1).Capitalised() && !settled[i+1] {
			i++
		}
		faults = append(faults, s.absent(first, i))
	}
	return faults
})

// A nameSearch looks for the headline's names in the article.
type nameSearch struct{ *pair }

// absent returns the fault of the name from token first to last of the headline.
func (s nameSearch) absent(first, last int) fault {
	f := fault{verdict: lacking, kind: Name, at: s.head.extent(first, last), evidence: s.closest(first), message: nameAbsent, args: []any{s.head.words(first, last)}}
	if near, ok := s.nearMiss(first, last); ok {
		f.evidence, f.message, f.args = s.sentence(near[0]), nameMisspelt, append(f.args, s.body.words(near[0], near[1]))
	} else if !s.isPersonOrBody(first, last) {
		// A condensed quote may spell out the place or the thing that the speaker left understood.
		person := (s.head.followsStage(first) || s.head.followsOffice(first)) && s.hasRival(first, 0)
		if s.head.isQuoted(first) || !person && !s.hasRival(first, someLikeness) && !s.hasOtherPlace(first, someLikeness) {
			f.verdict = unstated
		}
	}
	return f
}

// settled reports for each word of the headline whether the article has it, or an alias of it.
func (s nameSearch) settled() []bool {
	settled := make([]bool, len(s.head.tokens))
	for i, t := range s.head.tokens {
		settled[i] = s.inBody[t.Key] || t.Is(italian.Function) || strings.HasPrefix(t.Key, "italia") // every story here is told from Italy
	}
	for _, g := range []*gazetteer{builtin(), s.aliases} {
		for i := range s.head.tokens {
			for ph := range g.at(s.head, i) {
				words := settled[i : i+len(ph.keys)]
				if ph.implies || !slices.Contains(words, false) {
					continue
				}
				for j := range words {
					words[j] = words[j] || s.mentions(g, ph.entity)
				}
			}
		}
	}
	return settled
}

// isSupplied reports whether the article has name h of the headline in another form, or a reader can fairly add it.
func (s nameSearch) isSupplied(h int) bool {
	return s.isSpelledOtherwise(h) || s.completesName(h) || s.extendsName(h) || s.isSetting(h)
}

// longestName is in bytes. It bounds the time that spellings take to compare.
const longestName = 40

// Marks on the scale of [proper.Chance].
const (
	neverName    = 0.05 // not even with a capital in mid-sentence
	unlikelyName = 0.3  // a capital alone does not make it one
	likelyName   = 0.7  // where any word has a capital, another name in its place must confirm it
	surelyName   = 0.9  // any other name in the article's opening confirms it
)

// isAmongCapitals reports whether token i owes its capital to the ordinary words round it: "la Guerra Silenziosa".
func (s nameSearch) isAmongCapitals(i int) bool {
	among := s.head.casing().ordinary > 1 || i > 0 && s.head.isRaised(i-1) && italian.IsCommon(s.head.tokens[i-1].Key)
	return among && proper.Chance(s.head.tokens[i].Key) < likelyName
}

// listed reports whether the word lists have token i of the headline as a name, and whether as a place.
func (s nameSearch) listed(i int) (name, place bool) {
	t := s.head.tokens[i]
	name = knownNames()[t.Key] != ""
	for ph := range builtin().at(s.head, i) {
		rare := !italian.IsCommon(t.Key)
		name = name || ph.capital && (rare || len(ph.keys) > 1 && s.head.at(i+1).Capitalised())
		place = place || ph.entity.place && !ph.implies && len(ph.keys) == 1 && rare
	}
	return name || place, place
}

// isName reports whether token i of the headline is a proper name or a demonym. The less its letters and its
// position say so, the more it takes another name in its place in the article. If styled, a capital says nothing.
func (s nameSearch) isName(i int, styled bool) bool {
	t, before := s.head.tokens[i], s.head.at(i-1)
	if len(t.Key) < 2 || len(t.Key) > longestName || t.Numeric() || italian.IsRoman(t.Text) && !before.Capitalised() {
		return false
	}
	listed, place := s.listed(i)
	if !strings.ContainsFunc(t.Text, unicode.IsUpper) {
		return place
	}
	opens, chance := styled || s.head.opens(i), proper.Chance(t.Key)
	switch {
	case listed:
		return !opens || chance > likelyName && !italian.IsTitled(t.Key) || s.head.speaks(i) || s.hasRival(i, someLikeness)
	case !styled && knownNames()[before.Key] == "given" && t.Joined():
		return true
	case !opens && s.head.followsStage(i), s.head.followsOffice(i) && !opens && s.hasRival(i, someLikeness): // indagato Pastore
		return !italian.IsTitled(t.Key)
	case italian.IsCommon(t.Key):
		return false
	case (opens || chance < surelyName) && slices.ContainsFunc(s.occurrences(i), func(j int) bool { return !s.body.tokens[j].Capitalised() }):
		return false // the article has it as an ordinary word
	case s.misspellsName(i), !opens && s.head.standsAsSurname(i):
		return true
	case chance < neverName:
		return false
	case opens:
		return s.head.speaks(i) || chance > surelyName && s.hasRival(i, 0) || chance > likelyName && s.hasRival(i, someLikeness)
	case chance < unlikelyName, before.Is(italian.Article) && chance < surelyName: // as in "la Vallata", a capital may only lend weight
		return s.hasRival(i, someLikeness)
	}
	return true
}

// hasRival reports whether the article has a name that the headline lacks, and that could stand where
// token h does: in like surroundings, or in the opening lines with the given likeness.
func (s nameSearch) hasRival(h int, early float64) bool {
	for i, t := range s.body.tokens {
		if !t.Capitalised() || s.bodyStems[i] != 0 || t.Is(italian.Function) {
			continue
		}
		likeness := s.likeness(h, i)
		if likeness < closeLikeness && (i >= opening || likeness < early) {
			continue
		}
		// The given name of someone whom the headline calls by surname is not a rival.
		if next := s.body.at(i + 1); next.Joined() && next.Capitalised() && s.inBody[next.Key] && next.Key != s.head.at(h+1).Key {
			continue
		}
		if knownNames()[t.Key] != "" || s.body.isProper(i) || s.body.isRaised(i) && !italian.IsTitled(t.Key) && likeness >= closeLikeness {
			return true
		}
	}
	return false
}

// isPersonOrBody reports whether the headline's name from token first to last is surely one, rather than a place, a tag or a brand.
func (s nameSearch) isPersonOrBody(first, last int) bool {
	t := s.head.tokens[last]
	for ph := range builtin().at(s.head, first) {
		if !ph.entity.place && len(t.Key) > shortAcronym && s.placeAt(first) == nil {
			return true
		}
	}
	return first < last && !s.head.at(first-1).Is(italian.Article) || knownNames()[t.Key] != "" || s.head.speaks(last)
}

// completesName reports whether token i of the headline only adds a given
// name to a surname that the article has, and the article gives no other.
func (s nameSearch) completesName(i int) bool {
	given, next := s.head.tokens[i], s.head.at(i+1)
	surname := next.Joined() && next.Capitalised() && (s.inBody[next.Key] || next.Is(italian.Function))
	if !surname || s.placeAt(i) != nil {
		return false
	}
	for j, t := range s.body.tokens {
		other := s.body.at(j - 1)
		if t.Key != next.Key || !t.Joined() || !other.Capitalised() || isNickname(given.Key, other.Key) {
			continue
		}
		if knownNames()[other.Key] == "given" || !s.body.opens(j-1) && !italian.IsCommon(other.Key) {
			return false
		}
	}
	return true
}

// isNickname reports whether a word that is no given name can be short for one: Fede for Federico.
func isNickname(key, given string) bool {
	return knownNames()[key] == "" && prefix(key, 2) == prefix(given, 2)
}

// extendsName reports whether token i of the headline only adds a word to a
// name that the article has, and the article never goes on with another: "Henry County" for "Henry".
func (s nameSearch) extendsName(i int) bool {
	t, before := s.head.tokens[i], s.head.at(i-1)
	if !t.Joined() || !before.Capitalised() || !s.inBody[before.Key] {
		return false
	}
	if italian.IsCommon(before.Key) || italian.LooksInflected(before.Key) || knownNames()[t.Key] != "" {
		return false
	}
	return !slices.ContainsFunc(s.occurrences(i-1), func(j int) bool {
		next := s.body.at(j + 1)
		return !s.body.tokens[j].Capitalised() || next.Joined() && next.Capitalised()
	})
}
