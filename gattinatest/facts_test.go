package gattinatest

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina"
	"gattina/check"
)

const lead = "La fabbrica assume 550 operai."

var (
	right = gattina.Item{Headline: "La fabbrica assume 550 operai", Article: lead + strings.Repeat(" Lo dice una nota.", 50)}
	wrong = with(right, "La fabbrica assume 650 operai")
	brief = gattina.Item{Headline: wrong.Headline, Article: lead}
)

func TestFactsThatPass(t *testing.T) {
	assert.True(t, NoFactFindings(t, right))
	assert.True(t, NoFactFindings(t, with(brief, "La fabbrica assume 550 operai in tutto")))
	assert.True(t, FactsAtLeast(t, Shared(gattina.Options{Profile: gattina.Builtin}), with(right, "La fabbrica assume operai"), 0.5))
	assert.True(t, FactFindingsAtMost(t, []gattina.Item{right, wrong}, 0.5))
	assert.True(t, Facts{Options: check.Options{Ignore: []check.Kind{check.Number}}}.NoFindings(t, wrong))
}

func TestFactFailureTexts(t *testing.T) {
	golden(t, map[string]func(TestingT) bool{
		"fact": func(t TestingT) bool { return NoFactFindings(t, wrong) },
		"fact-share": func(t TestingT) bool {
			return FactFindingsAtMost(t, []gattina.Item{right, wrong, with(right, "")}, 0.5)
		},
		"fact-no-article": func(t TestingT) bool { return FactFindingsAtMost(t, []gattina.Item{{Headline: lead}}, 1) },
		"fact-empty-set":  func(t TestingT) bool { return FactFindingsAtMost(t, nil, 1) },
		"fact-nan":        func(t TestingT) bool { return FactFindingsAtMost(t, []gattina.Item{right}, math.NaN()) },
		"fact-error":      func(t TestingT) bool { return NoFactFindings(t, with(right, strings.Repeat("a", 1<<17))) },
	})
}

// fails asserts that an assertion fails, with a message that holds want.
func fails(t *testing.T, want string, assertion func(TestingT) bool) {
	t.Helper()
	var s spy
	assert.False(t, assertion(&s), want)
	assert.Contains(t, s.String(), want)
}

func TestWhatWasNotCheckedNeverPasses(t *testing.T) {
	judge := Shared(gattina.Options{Profile: gattina.Builtin})
	for want, item := range map[string]gattina.Item{
		"the article says 550":   brief,
		"a placeholder":          {Headline: right.Headline, Article: "null"},
		"exchanged":              {Headline: lead + " Lo dice una nota della proprietà.", Article: right.Headline},
		"a heading that repeats": {Headline: right.Headline, Article: right.Headline},
		"no words":               with(right, "…"),
	} {
		fails(t, want, func(t TestingT) bool { return NoFactFindings(t, item) })
		fails(t, want, func(t TestingT) bool { return FactsAtLeast(t, judge, item, 0.5) })
	}

	babbler := gattina.GeneratorFunc(func(context.Context, string) (string, error) { return "Mi pare tutto a posto.", nil })
	read := Facts{Models: &gattina.Options{Profile: gattina.Builtin, Reader: babbler, ReaderOptions: gattina.ReaderOptions{Name: "babbler"}}}
	fails(t, "could not be judged", func(t TestingT) bool { return read.FindingsAtMost(t, []gattina.Item{right}, 1) })
}

func TestDoubtsCountOnRequest(t *testing.T) {
	hedged := gattina.Item{Headline: "La fabbrica assume 550 operai", Article: "La fabbrica potrebbe forse assumere 550 operai."}
	assert.True(t, NoFactFindings(t, hedged))
	fails(t, "does not support", func(t TestingT) bool { return Facts{Doubts: true}.NoFindings(t, hedged) })
}

func TestFactsKeepsToALengthLimit(t *testing.T) {
	within := func(limit int) Facts {
		return Facts{Options: check.Options{Thresholds: &check.Thresholds{MaxCharacters: limit}}}
	}
	assert.True(t, within(len(right.Headline)).NoFindings(t, right))
	fails(t, "too_long", func(t TestingT) bool { return within(len(right.Headline)-1).NoFindings(t, right) })
}
