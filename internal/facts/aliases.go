package facts

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// cleared is the log-odds of a word that is known to be right: about that of the article's own words.
const cleared = -5

// clearAliases lifts the suspicion from the user's aliases. The models do not know them, and see a name that
// the article lacks. The rules do, and would have found that name unless the article had another for the same thing.
func (o *Opinion) clearAliases() {
	if len(o.Aliases) == 0 {
		return
	}
	tokens, folded, found := italian.Tokens(o.Headline), italian.Key(o.Headline), placeFindings(o.Headline, o.Findings)
	for _, alias := range slices.Concat(o.Aliases...) {
		if !strings.Contains(folded, italian.Key(alias)) {
			continue
		}
		own := italian.Tokens(alias)
		for i := 0; len(own) > 0 && i+len(own) <= len(tokens); i++ {
			at := extent{tokens[i].Start, tokens[i+len(own)-1].End()}
			if slices.EqualFunc(tokens[i:i+len(own)], own, func(a, b italian.Token) bool { return a.Key == b.Key }) &&
				!slices.ContainsFunc(found, func(f ruled) bool { return f.overlaps(at) }) {
				o.clear(at)
			}
		}
	}
}

// clear clears the words at an extent that the article lacks.
func (o *Opinion) clear(at extent) {
	for i, s := range o.Suspects {
		if s.present || !s.overlaps(at) {
			continue
		}
		o.Suspects[i].Odds = cleared
		for j, w := range o.Second.Words {
			if s.Within(w.Start, w.End) {
				o.Second.Words[j].Logit = cleared
			}
		}
	}
}
