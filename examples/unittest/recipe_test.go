package unittest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina"
)

// failures counts what a test would report.
type failures int

func (f *failures) Errorf(string, ...any) { *f++ }

// A check that cannot fail is worth nothing, so this feeds the recipe what LLMs and pipelines really get wrong.
func TestTheRecipeCatchesBadHeadlines(t *testing.T) {
	const good = "Portolevo, sabato riapre il museo del mare con 550 reperti"
	museum := articles[0]
	for name, item := range map[string]gattina.Item{
		"a wrong figure":  {Headline: "Portolevo, sabato riapre il museo del mare con 650 reperti", Article: museum},
		"a lost article":  {Headline: good, Article: "null"},
		"exchanged texts": {Headline: museum, Article: good},
		"another story":   {Headline: good, Article: articles[1]},
		"a bare keyword":  {Headline: "Portolevo", Article: museum},
		"a chat reply":    {Headline: "Ecco un titolo per l'articolo: **" + good + "**", Article: museum},
		"no headline":     {Article: museum},
	} {
		var f failures
		assertPublishable(&f, item)
		assert.Positive(t, f, name)
	}
	assertPublishable(t, gattina.Item{Headline: good, Article: museum})
}
