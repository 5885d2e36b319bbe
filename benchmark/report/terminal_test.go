package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATableGivesWayToANarrowTerminal(t *testing.T) {
	table := Table{Header: []string{"model", "failed", "ha", "ns"}, Labels: 1, Minor: []string{"failed"}}
	table.Add(Cells("a-long-model-name", "0"), []Cell{{Text: "0.500", Margin: "±0.10"}, {Text: "0.250", Margin: "±0.20"}})
	for width, want := range map[int]string{
		43: `
model                       ha           ns
a-long-model-name  0.500 ±0.10  0.250 ±0.20`,
		42: `
model                 ha     ns
a-long-model-name  0.500  0.250
                   ±0.10  ±0.20`,
		20: `
model      ha     ns
a-long-model-name
        0.500  0.250
        ±0.10  ±0.20`,
		18: `
model      ha
a-long-model-name
        0.500
        ±0.10

model      ns
a-long-model-name
        0.250
        ±0.20`,
	} {
		assert.Equal(t, strings.TrimPrefix(want, "\n")+"\n", table.Text(width), width)
	}
}

func TestEveryPartOfATableStaysText(t *testing.T) {
	const markup = "<b>|\x1b[2J\\x\n"
	table := Table{Title: markup, Caption: markup, Header: []string{markup, markup}, Labels: 1}
	row := table.Add([]Cell{{Text: markup}, {Text: markup, Margin: markup}})
	row.Heading, row.Remarks = markup, []string{markup}
	doc := Document{Verdict: markup, Tables: []Table{table}, Notes: []string{markup}}
	page, err := table.HTML()
	assert.NoError(t, err)
	for _, set := range []string{doc.Markdown(), doc.LaTeX(), string(page)} {
		assert.NotContains(t, set, "<b>")
	}
	assert.NotContains(t, doc.Text(80)+doc.Markdown()+doc.LaTeX(), "\x1b")
	assert.NotContains(t, doc.LaTeX(), `\x`)
}
