package gattinatest

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina"
	"gattina/check"
)

const lead = "La fabbrica assume 550 operai."

var (
	right = gattina.Item{Headline: lead, Article: lead + strings.Repeat(" Lo dice una nota.", 50)}
	wrong = with(right, "La fabbrica assume 650 operai")
	brief = gattina.Item{Headline: wrong.Headline, Article: lead}
)

func TestFactsThatPass(t *testing.T) {
	assert.True(t, NoFactFindings(t, right))
	assert.True(t, NoFactFindings(t, brief))
	assert.True(t, FactFindingsAtMost(t, []gattina.Item{right, wrong}, 0.5))
	assert.True(t, Facts{Options: check.Options{Ignore: []check.Kind{check.Number}}}.NoFindings(t, wrong))
}

func TestFactFailureTexts(t *testing.T) {
	golden(t, map[string]func(TestingT) bool{
		"fact":       func(t TestingT) bool { return NoFactFindings(t, wrong) },
		"fact-doubt": func(t TestingT) bool { return Facts{Doubts: true}.NoFindings(t, brief) },
		"fact-share": func(t TestingT) bool {
			return FactFindingsAtMost(t, []gattina.Item{right, wrong, with(right, "")}, 0.5)
		},
		"fact-no-article": func(t TestingT) bool { return FactFindingsAtMost(t, []gattina.Item{{Headline: lead}}, 1) },
		"fact-empty-set":  func(t TestingT) bool { return FactFindingsAtMost(t, nil, 1) },
		"fact-nan":        func(t TestingT) bool { return FactFindingsAtMost(t, []gattina.Item{right}, math.NaN()) },
		"fact-error":      func(t TestingT) bool { return NoFactFindings(t, with(right, strings.Repeat("a", 1<<17))) },
	})
}
