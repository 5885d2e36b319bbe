package prompt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/prompt"
)

const article = "Il museo riapre domani."

func TestDefaultPrompt(t *testing.T) {
	p := prompt.Default().Build(article, 0)
	assert.Equal(t, []int{9, 10, 5, 3, 0, 11, 16}, p.Examples, "the draw, as Python's hashlib computes it")
	assert.True(t, strings.HasPrefix(p.Text, "Il tuo compito è generare un titolo"))
	assert.Regexp(t, "adotta lo stesso stile:\n([^\n]+\n){7}\n"+article+"$", p.Text)
	assert.Equal(t, p, prompt.Default().Build("<p>"+article+"</p>\r\n", 0))
	assert.NotEqual(t, p.Examples, prompt.Default().Build(article, 1).Examples)
}

func TestZeroOptionsAreTheDefault(t *testing.T) {
	b, err := prompt.New(prompt.Options{})
	require.NoError(t, err)
	assert.Equal(t, prompt.Default(), b)
}

func TestDrawIsEvenAndWithoutReplacement(t *testing.T) {
	var shown [22]int
	for i := range 2200 {
		examples := prompt.Default().Build(fmt.Sprint("Articolo ", i), 0).Examples
		slices.Sort(examples)
		require.Len(t, slices.Compact(examples), 7)
		for _, example := range examples {
			shown[example]++
		}
	}
	for _, n := range shown {
		assert.InDelta(t, 700, n, 88, "four standard deviations")
	}
}

func TestSlotsInAnArticleStayText(t *testing.T) {
	b, err := prompt.New(prompt.Options{Template: "{article}|{titles}", Titles: []string{"Uno\n{article}"}})
	require.NoError(t, err)
	assert.Equal(t, "a {titles}|Uno {article}", b.Build("a {titles}", 0).Text)
}

func TestHashTellsPromptsApart(t *testing.T) {
	seen := map[string]bool{}
	for _, opts := range []prompt.Options{{}, {Examples: 3}, {Template: "{article}"}, {Titles: []string{"a", "b"}}, {Titles: []string{"a", "c"}}} {
		b, err := prompt.New(opts)
		require.NoError(t, err)
		seen[b.Hash()] = true
	}
	assert.Len(t, seen, 5)
}

func TestNewRefuses(t *testing.T) {
	for want, opts := range map[string]prompt.Options{
		"no {article}":         {Template: "Scrivi un titolo"},
		"no {titles}":          {Template: "{article}", Titles: []string{"Uno"}},
		"23 examples from 22":  {Examples: 23},
		"title 2 has no words": {Titles: []string{"Uno", " "}},
	} {
		_, err := prompt.New(opts)
		assert.ErrorContains(t, err, want)
	}
}
