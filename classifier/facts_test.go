package classifier_test

import (
	"context"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gattina/check"
	"gattina/classifier"
	"gattina/internal/text"
)

// The stories are fictional.
const (
	ferryStory = "Il traghetto per l'isola di Càprena è tornato in servizio martedì, dopo tre mesi di lavori allo scafo. " +
		"La compagnia Linee Tirrene ha aumentato il prezzo del biglietto, che ora costa 14 euro. " +
		"La sindaca Elena Varzi ha criticato la decisione e ha chiesto uno sconto per i residenti. " +
		"Il comandante Ugo Ferretti ha spiegato che la traversata durerà quaranta minuti."
	otherStory = "La biblioteca universitaria ha restaurato un erbario del Seicento, ritrovato in un armadio. Gli studiosi potranno consultarlo su appuntamento. "

	faithfulHeadline = "Càprena, torna in servizio il traghetto ma aumenta il prezzo del biglietto"
	inventedHeadline = "Càprena, il traghetto affonda dopo tre mesi di lavori"
)

func readFacts(t require.TestingT, reader *classifier.Facts, inputs ...classifier.Input) []classifier.Output {
	outputs, err := reader.Classify(context.Background(), inputs)
	require.NoError(t, err)
	require.Len(t, outputs, len(inputs))
	return outputs
}

func builtinFacts(t *testing.T) *classifier.Facts {
	reader, err := classifier.BuiltinFacts(classifier.Options{})
	require.NoError(t, err)
	return reader
}

func TestFactsReadsTheArticle(t *testing.T) {
	reader := builtinFacts(t)
	score := func(headline, article string) float64 {
		return readFacts(t, reader, classifier.Input{Headline: headline, Article: article})[0].Score
	}
	faithful := score(faithfulHeadline, ferryStory)
	assert.Greater(t, faithful, 0.5)
	assert.Less(t, score(faithfulHeadline, otherStory), 0.3)
	assert.InDelta(t, faithful, score(faithfulHeadline, strings.Repeat(otherStory, 30)+ferryStory), 0.1)
	assert.Zero(t, score("", ferryStory))
	for right, wrong := range map[string]string{
		"Linee Tirrene alza il prezzo del biglietto": "Linee Tirrene abbassa il prezzo del biglietto",
		"Il traghetto è tornato in servizio":         "Il traghetto non è tornato in servizio",
		"Varzi chiede uno sconto per i residenti":    "Ferretti chiede uno sconto per i residenti",
		faithfulHeadline: inventedHeadline,
	} {
		assert.Greater(t, score(right, ferryStory), score(wrong, ferryStory), wrong)
	}
}

// entailer gives every pair one chance, and keeps the premises.
type entailer struct {
	chance   float64
	err      error
	premises []string
	closed   bool
}

func (e *entailer) Entails(_ context.Context, premises, _ []string) (chances []float64, _ error) {
	e.premises = premises
	for range premises {
		chances = append(chances, e.chance)
	}
	return chances, e.err
}

func (e *entailer) Hash() (string, error) { return "entailer", nil }
func (e *entailer) Close() error          { e.closed = true; return nil }

func entailmentFacts(t *testing.T, e *entailer) *classifier.Facts {
	reader, err := classifier.EntailmentFacts(e, classifier.Options{})
	require.NoError(t, err)
	return reader
}

func TestFactsMarksWhatNoRuleExplains(t *testing.T) {
	reader := entailmentFacts(t, &entailer{chance: 0})
	in := classifier.Input{Headline: inventedHeadline, Article: "Però piove. " + ferryStory, Language: check.Italian}
	found := readFacts(t, reader, in)[0].Findings
	require.Len(t, found, 1)
	assert.Equal(t, check.Span{Text: "affonda", Start: 22, End: 29}, found[0].Span)
	assert.Equal(t, []any{check.Doubt, check.Unsupported, "l'articolo non sembra dirlo", 12}, []any{found[0].Group, found[0].Kind, found[0].Message, found[0].EvidenceStart})
	assert.True(t, strings.HasSuffix(found[0].Evidence, "allo scafo."), found[0].Evidence)

	in.Findings = []check.Finding{{Group: check.Doubt, Kind: check.Overclaim, Span: found[0].Span}}
	assert.Empty(t, readFacts(t, reader, in)[0].Findings)
}

func TestEntailmentFacts(t *testing.T) {
	e := &entailer{chance: 1}
	reader := entailmentFacts(t, e)
	in := classifier.Input{Headline: faithfulHeadline, Article: strings.Repeat(otherStory, 200) + ferryStory}
	assert.Greater(t, readFacts(t, reader, in)[0].Score, 0.9)
	assert.Contains(t, e.premises[0], "tornato in servizio")
	assert.Contains(t, e.premises[0], "prezzo del biglietto")
	assert.Less(t, len(e.premises[0]), 600)

	withFact := in
	withFact.Findings = []check.Finding{{Group: check.Fact, Kind: check.Name, Span: check.Span{End: 7}}}
	assert.Less(t, readFacts(t, reader, withFact)[0].Score, 0.5)

	e.chance = 0
	assert.Less(t, readFacts(t, reader, in)[0].Score, 0.2)

	e.err = errors.New("broken")
	_, err := reader.Classify(t.Context(), []classifier.Input{in})
	require.ErrorIs(t, err, e.err)

	own, _ := reader.Hash()
	builtin, _ := builtinFacts(t).Hash()
	assert.NotEqual(t, builtin, own)
	require.NoError(t, reader.Close())
	assert.True(t, e.closed)
}

func TestFactsOnAnyText(t *testing.T) {
	readers := []*classifier.Facts{builtinFacts(t), entailmentFacts(t, &entailer{})}
	pieces := append(strings.Fields(ferryStory), "non", "«", "»", `"`, "\n\n", ":", "1,5 milioni", "20:30", "3%", "2-1", "il 3 marzo", "👍", "東京", strings.Repeat("a e mai ", 60))
	prose := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 70), func(words []string) string { return text.Headline(strings.Join(words, " ")) })
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		in, reader := classifier.Input{Headline: prose.Draw(t, "headline"), Article: prose.Draw(t, "article")}, readers[rapid.IntRange(0, 1).Draw(t, "reader")]
		out := readFacts(t, reader, in)[0]
		require.True(t, 0 <= out.Score && out.Score <= 1, out.Score)
		require.Equal(t, out, readFacts(t, reader, classifier.Input{Headline: faithfulHeadline, Article: ferryStory}, in)[1])
		for _, f := range out.Findings {
			require.Less(t, out.Score, 0.5)
			require.Equal(t, f.Span.Text, string([]rune(in.Headline)[f.Span.Start:f.Span.End]))
			require.Equal(t, f.Evidence, string([]rune(in.Article)[f.EvidenceStart:f.EvidenceEnd]))
		}
	})
}

func TestFactsConfirmsContradictionsAlone(t *testing.T) {
	confirmed := func(entailment float64, kind check.Kind, article string) []int {
		return readFacts(t, entailmentFacts(t, &entailer{chance: entailment}), classifier.Input{
			Headline: "Il biglietto del traghetto costa 19 euro", Article: article,
			Findings: []check.Finding{{Group: check.Style}, {Group: check.Doubt, Kind: kind, Span: check.Span{Text: "19", Start: 33, End: 35}}},
		})[0].Confirmed
	}
	whole := ferryStory + " " + strings.Repeat(otherStory, 10)
	assert.Equal(t, []int{1}, confirmed(0, check.Number, whole))
	assert.Equal(t, []int{1}, confirmed(0, check.Opposite, ferryStory))
	assert.Empty(t, confirmed(0, check.Number, ferryStory), "a short text that lacks a figure proves nothing")
	assert.Empty(t, confirmed(0, check.Overclaim, whole))
	assert.Empty(t, confirmed(1, check.Number, whole))
}
