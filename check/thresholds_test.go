package check_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
)

var padding = regexp.MustCompile(`\{(\d+)\}`)

// pad puts so many words of no meaning in place of each {40}.
func pad(s string) string {
	return padding.ReplaceAllStringFunc(s, func(count string) string {
		n, _ := strconv.Atoi(strings.Trim(count, "{}"))
		return strings.TrimSpace(strings.Repeat("eccetera ", n))
	})
}

// outcome says in a word what a report has against a headline, or how a number finding corrects it.
func outcome(r check.Report) string {
	switch messages := alarms(r); {
	case messages == nil:
		return "clean"
	case strings.Contains(messages[0], "did you mean"):
		return "misspelt"
	case r.Findings[0].Kind == check.Number && strings.HasPrefix(messages[0], "the article says"):
		return "corrected"
	}
	return string(r.Findings[0].Kind)
}

func TestEachThresholdIsNoticed(t *testing.T) {
	for _, c := range testCases(t, "thresholds.txt") {
		threshold, want, headline, article := c[0], c[1], pad(c[2]), pad(c[3])
		assert.Equal(t, want, outcome(run(t, check.Options{}, headline, article+filler)), "%s: %s", threshold, headline)
	}
}

func TestBoundsLeaveRoomForRealTexts(t *testing.T) {
	var figures []string
	for n := range 20 {
		figures = append(figures, strconv.Itoa(101+n)+" operai")
	}
	assert.Len(t, run(t, check.Options{}, strings.Join(figures, ", "), "La cartiera riapre."+filler).In(check.Fact), 20)

	table := strings.Repeat("Ecco 11 casi. ", 900) + "Alla cartiera tornano 550 operai."
	assert.Equal(t, "corrected", outcome(run(t, check.Options{}, "Alla cartiera tornano 650 operai", table)))

	var names strings.Builder
	for n := range 1500 {
		fmt.Fprintf(&names, "con Nome%04d ", n)
	}
	assert.Equal(t, "misspelt", outcome(run(t, check.Options{}, "Parla il sindaco Brentoni", names.String()+"e Brentani")))

	sentence := pad("Alla cartiera tornano 550 operai {60}.")
	assert.Equal(t, sentence, run(t, check.Options{}, "Alla cartiera tornano 650 operai", sentence).Findings[0].Evidence)
}

func TestAHouseStyleIgnoresRareTitles(t *testing.T) {
	titles := append(slices.Repeat([]string{"Il museo riapre"}, 97), slices.Repeat([]string{"Incredibile, il museo riapre"}, 3)...)
	thresholds, err := check.LearnThresholds(slices.Values(titles))
	require.NoError(t, err)
	assert.False(t, thresholds.AllowHype)
	assert.Equal(t, len("Il museo riapre"), thresholds.MaxCharacters)
	assert.Equal(t, 4, thresholds.MaxWithoutArticle, "so few words need no article")
}
