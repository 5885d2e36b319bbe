package check

import (
	_ "embed"
	"sync"

	"gattina/internal/italian"
)

//go:embed data/nouns.txt
var nounsFile string

// A nounGroup is a line of data/nouns.txt.
type nounGroup struct {
	line   string
	people bool
}

var nounGroups = sync.OnceValue(func() map[string]nounGroup {
	groups := map[string]nounGroup{}
	for section, line := range italian.Lines(nounsFile) {
		for noun := range italian.Forms(line) {
			groups[italian.Root(noun)] = nounGroup{line, section == "people"}
		}
	}
	return groups
})

// sameNoun reports whether two roots count the same thing.
func sameNoun(a, b string) bool {
	return a == b || nounGroups()[a].line != "" && nounGroups()[a] == nounGroups()[b]
}

func isPerson(a amount) bool { return nounGroups()[a.Noun].people }

func isCasualty(noun string) bool { return sameNoun(noun, "mort") || sameNoun(noun, "ferit") }

// summable reports whether the counts f and g can add up to c. Any two small numbers would, by chance.
func summable(c, f, g amount) bool {
	return c.Value > 20 || f.Noun != "" && sameNoun(f.Noun, g.Noun) || isPerson(f) && isPerson(g) || g.First-f.Last <= 6 && !f.Weak && !g.Weak
}
