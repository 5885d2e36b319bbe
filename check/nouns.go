package check

import (
	_ "embed"
	"sync"

	"gattina/internal/italian"
	"gattina/internal/lexical"
)

//go:embed data/nouns.txt
var nounsFile string

// A noun is what a figure counts. Synonyms are equal, and the zero noun is none.
type noun struct {
	stem    lexical.Stem // of the first of its synonyms
	section string       // of data/nouns.txt; empty for a noun that is not listed
}

var listedNouns = sync.OnceValue(func() map[lexical.Stem]noun {
	nouns := map[lexical.Stem]noun{}
	for section, line := range italian.Lines(nounsFile) {
		group := noun{section: section}
		for key := range italian.Forms(line) {
			if group.stem == 0 || section == "relatives" {
				group.stem = lexical.StemOf(key)
			}
			nouns[lexical.StemOf(key)] = group
		}
	}
	return nouns
})

func nounOf(key string) noun {
	stem := lexical.StemOf(key)
	if n, ok := listedNouns()[stem]; ok {
		return n
	}
	return noun{stem: stem}
}

func (n noun) isNone() bool   { return n.stem == 0 }
func (n noun) isFate() bool   { return n.section == "fates" }
func (n noun) isPeople() bool { return n.section != "" && n.section != "things" }
