package check

import (
	"slices"
	"strings"
	"unicode"

	"gattina/check/internal/proper"
	"gattina/internal/italian"
)

// names finds the people, places and bodies of the headline that the article does not name.
func (p *pair) names(own *gazetteer) (faults []fault) {
	casing := p.head.casing()
	// In such a headline a capital is no sign of a name.
	styled := casing.isTitleCase() || len(casing.shouted) > casing.small || casing.ordinary > max(1, casing.small)
	settled := p.settledNames(own)
	searches := 0 // each word that may be a name can cost one
	for i, end := 0, p.head.outletTag(); i < end && searches < 2*maxSearches && len(faults) < maxSearches; i++ {
		if settled[i] {
			continue
		}
		if t := p.head.tokens[i]; t.Text != strings.ToLower(t.Text) || p.placeAt(i) != nil {
			searches++
		}
		// So too among other ordinary words with capitals: "la Guerra Silenziosa".
		before := p.head.at(i - 1)
		among := casing.ordinary > 1 || before.Capitalised() && italian.IsCommon(before.Key) && !p.head.opens(i-1)
		if !p.isName(i, styled || among && proper.Chance(p.head.tokens[i].Key) < likelyName) {
			continue
		}
		if p.spelledOtherwise(i) || p.completesName(i) || p.extendsName(i) || p.isSetting(i) {
			continue
		}
		first := i
		for p.head.at(i+1).Joined() && !settled[i+1] && p.head.at(i+1).Capitalised() && !styled {
			i++
		}
		f := fault{kind: Name, at: p.head.extent(first, i), evidence: p.closest(first), message: nameAbsent, args: []any{p.head.words(first, i)}}
		if near, ok := p.nearMiss(first, i); ok {
			f.evidence, f.message, f.args = p.sentence(near[0]), nameMisspelt, append(f.args, p.body.words(near[0], near[1]))
		} else if !p.isPersonOrBody(first, i) {
			// A condensed quote may spell out the place or the thing that the speaker left understood.
			f.unsure = p.quoted[first] || !p.hasRival(first, someLikeness) && !p.hasOtherPlace(first, 0.6*closeLikeness)
		}
		faults = append(faults, f)
	}
	return faults
}

// settledNames reports for each word of the headline whether the article has it, or an alias of it.
func (p *pair) settledNames(own *gazetteer) []bool {
	settled := make([]bool, len(p.head.tokens))
	for i, t := range p.head.tokens {
		settled[i] = p.inBody[t.Key] || t.Is(italian.Function) || strings.HasPrefix(t.Key, "italia") // every story here is told from Italy
	}
	for _, g := range []*gazetteer{builtin(), own} {
		for i := range p.head.tokens {
			for ph := range g.at(p.head, i) {
				words := settled[i : i+len(ph.keys)]
				if ph.implies || !slices.Contains(words, false) {
					continue
				}
				for j := range words {
					words[j] = words[j] || p.mentions(g, ph.entity)
				}
			}
		}
	}
	return settled
}

// longestName is in bytes.
const longestName = 40

// Marks on the scale of [proper.Chance].
const (
	neverName    = 0.05
	unlikelyName = 0.3
	likelyName   = 0.7
	surelyName   = 0.9
)

// isName reports whether token i of the headline is a proper name or a demonym. The less
// its letters and its position say so, the more it takes another name in its place in the article.
func (p *pair) isName(i int, styled bool) bool {
	t, next := p.head.tokens[i], p.head.at(i+1)
	if len(t.Key) < 2 || len(t.Key) > longestName || t.Numeric() {
		return false
	}
	listed, place := knownNames()[t.Key] != "", false
	for ph := range builtin().at(p.head, i) {
		listed = listed || ph.capital && (len(ph.keys) > 1 && next.Capitalised() || !italian.IsCommon(t.Key))
		place = place || ph.entity.place && !ph.implies && len(ph.keys) == 1 && !italian.IsCommon(t.Key)
	}
	opens, chance := styled || p.head.opens(i), proper.Chance(t.Key)
	switch before := p.head.at(i - 1); {
	case !strings.ContainsFunc(t.Text, unicode.IsUpper):
		return place
	case listed || place:
		return !opens || chance > likelyName && !italian.IsTitled(t.Key) || p.speaks(i) || p.hasRival(i, someLikeness)
	case !styled && knownNames()[before.Key] == "given" && t.Joined():
		return true
	case italian.IsCommon(t.Key):
		return false
	case (opens || chance < surelyName) && slices.ContainsFunc(p.echoes(i), func(j int) bool { return !p.body.tokens[j].Capitalised() }):
		return false // the article has it as an ordinary word
	case p.misspellsName(i):
		return true
	case chance < neverName:
		return false
	case opens:
		return p.speaks(i) || chance > surelyName && p.hasRival(i, 0) || chance > likelyName && p.hasRival(i, someLikeness)
	case chance < unlikelyName, before.Is(italian.Article) && chance < surelyName: // as in "la Vallata", a capital may only lend weight
		return p.hasRival(i, someLikeness)
	}
	return true
}

// speaks reports whether token i of the headline is the speaker in Speaker: "quote".
func (p *pair) speaks(i int) bool {
	gap := p.head.at(i + 1).Gap
	return strings.HasPrefix(gap, ":") && strings.ContainsAny(gap, `"«“'‘`)
}

// hasRival reports whether the article has a name that the headline lacks, and that could stand where
// token h does: in like surroundings, or in the opening lines with the given likeness.
func (p *pair) hasRival(h int, inOpening float64) bool {
	for i, t := range p.body.tokens {
		needed := 0.9 * closeLikeness
		if i < opening {
			needed = inOpening
		}
		if !t.Capitalised() || p.bodyStems[i] != 0 || t.Is(italian.Function) || p.likeness(h, i) < needed {
			continue
		}
		// The given name of someone whom the headline calls by surname is not a rival.
		if next := p.body.at(i + 1); next.Joined() && next.Capitalised() && p.inBody[next.Key] && next.Key != p.head.at(h+1).Key {
			continue
		}
		if knownNames()[t.Key] != "" || !italian.IsCommon(t.Key) && (!p.body.opens(i) || proper.Chance(t.Key) > 0.5) ||
			!p.body.opens(i) && !italian.IsTitled(t.Key) && p.likeness(h, i) >= closeLikeness {
			return true
		}
	}
	return false
}

// isPersonOrBody reports whether the headline's name from token first to last is surely one, rather than a place, a tag or a brand.
func (p *pair) isPersonOrBody(first, last int) bool {
	t := p.head.tokens[last]
	for ph := range builtin().at(p.head, first) {
		if !ph.entity.place && len(t.Key) > 4 && p.placeAt(first) == nil {
			return true
		}
	}
	return first < last && !p.head.at(first-1).Is(italian.Article) || knownNames()[t.Key] != "" || p.speaks(last)
}

// completesName reports whether token i of the headline only adds a given
// name to a surname that the article has, and the article gives no other.
func (p *pair) completesName(i int) bool {
	next := p.head.at(i + 1)
	if p.placeAt(i) != nil || !next.Joined() || !next.Capitalised() || !p.inBody[next.Key] && !next.Is(italian.Function) {
		return false
	}
	for j, t := range p.body.tokens {
		if before := p.body.at(j - 1); t.Key == next.Key && t.Joined() && before.Capitalised() && !isNickname(p.head.tokens[i].Key, before.Key) && (knownNames()[before.Key] == "given" || !p.body.opens(j-1) && !italian.IsCommon(before.Key)) {
			return false
		}
	}
	return true
}

// extendsName reports whether token i of the headline only adds a word to a
// name that the article has, and the article never goes on with another: "Henry County" for "Henry".
func (p *pair) extendsName(i int) bool {
	before := p.head.at(i - 1)
	if !p.head.tokens[i].Joined() || !before.Capitalised() || !p.inBody[before.Key] || italian.IsCommon(before.Key) || italian.LooksInflected(before.Key) || knownNames()[p.head.tokens[i].Key] != "" {
		return false
	}
	return !slices.ContainsFunc(p.echoes(i-1), func(j int) bool {
		next := p.body.at(j + 1)
		return !p.body.tokens[j].Capitalised() || next.Joined() && next.Capitalised()
	})
}

// outletTag returns the first token of a closing tag such as "| Il Gazzettino" or "- Fanpage", or the number of tokens.
func (p *passage) outletTag() int {
	const longest = 3
	for i := len(p.tokens) - 1; i > longest && i >= len(p.tokens)-longest && (p.tokens[i].Capitalised() || p.tokens[i].Is(italian.Function) || p.tokens[i].Gap == "."); i-- {
		if gap := p.tokens[i].Gap; strings.Contains(gap, "|") || strings.Contains(gap, " - ") || strings.Contains(gap, " – ") {
			return i
		}
	}
	return len(p.tokens)
}

// isNickname reports whether a word that is no given name can be short for one: Fede for Federico.
func isNickname(key, given string) bool {
	return knownNames()[key] == "" && prefix(key, 2) == prefix(given, 2)
}
