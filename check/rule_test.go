package check_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
)

// A bannedWord is a rule from outside the package.
type bannedWord struct{ err error }

func (bannedWord) Name() string { return "banned" }
func (bannedWord) Doc() string  { return "finds a word that the house does not print" }

func (b bannedWord) Run(_ context.Context, pass *check.Pass) error {
	if at := strings.Index(pass.Headline, "boom"); at >= 0 { // these headlines are ASCII, so bytes are code points
		pass.Add(check.Finding{Group: check.Doubt, Kind: check.Unsupported, Span: check.Span{Text: "boom", Start: at, End: at + 4}})
	}
	return b.err
}

func TestARuleOfYourOwnGetsRawOffsetsAndItsPlace(t *testing.T) {
	const headline = "Carta &amp; lavoro: un boom"
	report := run(t, check.Options{Rules: []check.Rule{bannedWord{}}}, headline, "")
	require.Equal(t, []check.Kind{check.Unsupported, check.Colon}, kinds(report))
	span := report.Findings[0].Span
	assert.Equal(t, "boom", headline[span.RawStart:span.RawEnd])

	ignored := run(t, check.Options{Rules: []check.Rule{bannedWord{}}, Ignore: []check.Kind{check.Unsupported}}, headline, "")
	assert.Equal(t, []check.Kind{check.Colon}, kinds(ignored))
}

func TestARuleThatFailsFailsTheCheck(t *testing.T) {
	checker, err := check.New(check.Options{Rules: []check.Rule{bannedWord{errors.New("no reply")}}})
	require.NoError(t, err)
	_, err = checker.Check("La cartiera riapre", mill)
	assert.EqualError(t, err, "rule banned: no reply")
}

func TestTheManualListsEveryKind(t *testing.T) {
	manual := testFile(t, "../../docs/check.md")
	for _, kind := range check.Kinds() {
		assert.Contains(t, manual, "| `"+string(kind)+"` |")
	}
}

func TestAnEmptyHeadlineIsAFact(t *testing.T) {
	for _, article := range []string{"", mill} {
		report := run(t, check.Options{}, " &nbsp;", article)
		assert.Equal(t, []check.Kind{check.Empty}, kinds(report))
		assert.True(t, report.Has(check.Fact))
	}
}

func TestARepeatedTitleSupportsNothing(t *testing.T) {
	checker, err := check.New(check.Options{})
	require.NoError(t, err)
	const wrong = "Alla cartiera tornano 650 operai"
	for name, in := range map[string]check.Input{
		"first line":    {Text: wrong, Article: wrong + "\n" + mill},
		"heading":       {Text: wrong, Article: "<p>Lavoro</p><h1>" + wrong + "</h1><p>" + mill + "</p>"},
		"another title": {Text: "Sono 650 gli operai che tornano", Title: wrong, Article: wrong + "\n" + mill},
		"standfirst":    {Text: "Sono 650 gli operai che tornano.", Field: check.Standfirst, Title: wrong, Article: wrong + "\n" + mill},
	} {
		report, err := checker.Run(t.Context(), in)
		require.NoError(t, err)
		require.Equal(t, []string{"the article says 550, the " + string(report.Field) + " says 650"}, alarms(report), name)
		f := report.Findings[0]
		assert.Equal(t, "Alla cartiera di Valdoro tornano 550 operai.", string([]rune(in.Article)[f.EvidenceRawStart:f.EvidenceRawEnd]), name)
	}

	const excerpt = "Alla cartiera tornano 650 operai."
	report, err := checker.Run(t.Context(), check.Input{Text: excerpt, Field: check.Standfirst, Article: excerpt + "\nAltri 40 restano a casa." + filler})
	require.NoError(t, err)
	assert.Empty(t, report.Findings, "a standfirst may be the story's first paragraph")
}

func TestAMessageNamesItsField(t *testing.T) {
	in := check.Input{Text: "La fabbrica assume 650 operai", Article: "La fabbrica assume 550 operai.", Field: check.Standfirst}
	for language, want := range map[check.Language]string{
		check.English: "the article says 550, the standfirst says 650", check.Italian: "l'articolo dice 550, il sommario dice 650",
	} {
		checker, err := check.New(check.Options{Language: language})
		require.NoError(t, err)
		report, err := checker.Run(t.Context(), in)
		require.NoError(t, err)
		assert.Equal(t, want, report.Findings[0].Message)
	}
}
