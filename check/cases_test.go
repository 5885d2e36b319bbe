package check_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
)

func testFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(content)
}

// alarms returns the messages of a report's facts and doubts.
func alarms(r check.Report) (messages []string) {
	for _, f := range append(r.In(check.Fact), r.In(check.Doubt)...) {
		messages = append(messages, f.Message)
	}
	return messages
}

// testCases returns the fields of each line of a file, but for its blank lines and comments.
func testCases(t *testing.T, name string) (cases [][]string) {
	for line := range strings.Lines(testFile(t, name)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			cases = append(cases, strings.Split(line, "\t"))
		}
	}
	return cases
}

func TestCasesHoldShortAndPadded(t *testing.T) {
	padding := testFile(t, "filler.txt")
	for _, c := range append(testCases(t, "cases.txt"), testCases(t, "variants.txt")...) {
		want, headline, article := c[0], c[1], c[2]
		for length, article := range map[string]string{"short": article, "padded": article + " " + padding} {
			report := run(t, check.Options{}, headline, article)
			holds := map[string]bool{"fact": report.Has(check.Fact), "flagged": alarms(report) != nil, "clean": alarms(report) == nil}
			assert.True(t, holds[want], "%s, %s: want %s, got %q", headline, length, want, alarms(report))
		}
	}
}

func TestTheMainFigureIsCorrectedAcrossSentences(t *testing.T) {
	report := run(t, check.Options{}, "La cartiera riapre con 650 operai", testFile(t, "cartiera.txt"))
	assert.Equal(t, []string{"the article says 550, the headline says 650"}, alarms(report))
}

func TestCondensedHeadlinesAreClean(t *testing.T) {
	for _, headline := range []string{"Bellandi: «Posti salvi, niente delocalizzazione»", "Rogo alla cartiera, non fu doloso"} {
		assert.Empty(t, alarms(run(t, check.Options{}, headline, testFile(t, "cartiera.txt"))), headline)
	}
}

func TestTheExampleArticleGivesItsCorrections(t *testing.T) {
	for headline, want := range map[string]string{
		"Portolevo, il museo del mare riapre con 650 reperti": "the article says 550, the headline says 650",
		"Il museo riapre con 550 reperti in 5 sale":           "the article says dodici, the headline says 5",
		"Museo del mare, biglietto a 15 euro":                 "the article says 8, the headline says 15",
	} {
		assert.Equal(t, []string{want}, alarms(run(t, check.Options{}, headline, testFile(t, "../../examples/article.txt"))))
	}
}

// Random runs of the cases' words put every rule at the edges of a text.
func TestAnyWordsGiveSpansInsideTheTexts(t *testing.T) {
	words := strings.Fields(testFile(t, "cases.txt") + ` « » " : - , . &amp; <b> un non dopo di`)
	random := rand.New(rand.NewPCG(1, 2))
	salad := func() string {
		var picked []string
		for range 1 + random.IntN(3) {
			at := random.IntN(len(words))
			picked = append(picked, words[at:min(len(words), at+1+random.IntN(6))]...)
		}
		return strings.Join(picked, " ")
	}
	for range 3000 {
		headline, article := salad(), salad()
		if random.IntN(2) == 0 {
			article += " " + headline[strings.IndexByte(headline, ' ')+1:]
		}
		report := run(t, check.Options{}, headline, article)
		for _, f := range report.Findings {
			require.Equal(t, f.Span.Text, string([]rune(report.Headline)[f.Span.Start:f.Span.End]))
			require.Equal(t, f.Evidence, string([]rune(report.Article)[f.EvidenceStart:f.EvidenceEnd]))
			require.NotContains(t, f.Message, "%!")
		}
	}
}
