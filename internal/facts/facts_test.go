package facts

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
	"gattina/internal/pair"
	"gattina/internal/pool"
	"gattina/internal/text"
)

func shipped(t *testing.T) *Model {
	m, err := embeddedModel()
	require.NoError(t, err)
	return m
}

// A change to the features needs a refit.
func TestTheEmbeddedModelFitsTheCode(t *testing.T) {
	m := shipped(t)
	assert.Less(t, len(wordsFile), 1_000_000)
	for _, s := range m.Sight("Non apre il museo di Valdoro", m.Read("Il museo apre."), nil) {
		assert.Len(t, s.Features, len(m.Forest.Edges))
	}
	_, err := Decode(wordsFile[:len(wordsFile)/2])
	assert.Error(t, err)
}

func TestTraits(t *testing.T) {
	const s = `Varzi: «Il museo non ha riaperto, aprirà domani». Forse chiude la sede di Valdoro`
	want := map[string]trait{
		"Varzi": speaker | opensClause, "museo": quoted | opensClause, "riaperto": quoted | negated,
		"aprirà": quoted | opensClause | future, "domani": quoted | future | temporal, "chiude": hedged,
	}
	for _, w := range shipped(t).Read(s).words {
		if traits, listed := want[s[w.start:w.end]]; listed {
			assert.Equal(t, traits, w.traits, s[w.start:w.end])
			delete(want, s[w.start:w.end])
		}
	}
	assert.Empty(t, want)
}

func TestAFigureIsOneTermHoweverItIsWritten(t *testing.T) {
	words := shipped(t).Read("dodici, 12; 1,5 milioni, 1.500.000").words
	require.Len(t, words, 4)
	assert.Equal(t, []int32{0, 0, 1, 1}, []int32{words[0].term, words[1].term, words[2].term, words[3].term})
}

func TestWorkIsBounded(t *testing.T) {
	m := shipped(t)
	sightings := m.Sight(strings.Repeat("Apre. ", text.MaxHeadline/6), m.Read(strings.Repeat("museo ", 5000)), nil)
	assert.Len(t, sightings, mostWords)
	assert.LessOrEqual(t, sightings[0].evidence.end-sightings[0].evidence.start, 6*longestSentence)
}

func TestAnyWrong(t *testing.T) {
	// Words that are wrong one time in 2 and one in 4 are both right 3 times in 8.
	assert.InDelta(t, math.Log(5.0/3), anyWrong([]float64{0, math.Log(1.0 / 3)}, usualWords), 1e-12)
}

func TestALongTextDoesNotAddUpTheAdaptersSlightSuspicions(t *testing.T) {
	signal := func(words int) float64 {
		o := Opinion{Suspects: []Suspect{{}}, Second: pair.Reading{Words: slices.Repeat([]pair.Word{{Logit: -4}}, words)}}
		return o.Signals()[bySecond]
	}
	assert.Greater(t, signal(20), signal(10)+0.5)
	assert.InDelta(t, signal(20), signal(80), 0.1)
}

// blaming returns a second reader that is sure that one word of each headline is wrong.
func blaming(word string) Second {
	return func(_ context.Context, claims []Claim, _ [][]pair.Span) (readings []pair.Reading, _ error) {
		for _, c := range claims {
			reading := pair.Reading{Logit: 12}
			for start, end := range text.Spans(c.Headline) {
				logit := map[bool]float64{true: 12, false: -6}[c.Headline[start:end] == word]
				reading.Words = append(reading.Words, pair.Word{Span: pair.Span{Start: start, End: end}, Logit: logit})
			}
			readings = append(readings, reading)
		}
		return readings, nil
	}
}

func judged(t *testing.T, blamed string, c Claim) Verdict {
	reader, err := NewReader(blaming(blamed), pool.New(1))
	require.NoError(t, err)
	c.Article = "Ieri Elena Varzi ha multato le Ferrovie Padane per i ritardi. Ugo Ferretti ha presentato ricorso."
	opinions, err := reader.Read(t.Context(), []Claim{c})
	require.NoError(t, err)
	return PlainStack().Judge(opinions[0], check.English)
}

func TestFindingsNameTheFaultAndCoverAWholeName(t *testing.T) {
	for _, c := range []struct {
		headline, blamed, span string
		kind                   check.Kind
	}{
		{"Ritardi, Ugo Ferretti multa le Ferrovie Padane", "Ferretti", "Ugo Ferretti", check.Role},
		{"Varzi multa le Ferrovie Padane domani", "domani", "domani", check.Time},
		{"Varzi multa le Ferrovie Padane per la sporcizia", "per", "sporcizia", check.Unsupported},
	} {
		found := judged(t, c.blamed, Claim{Headline: c.headline}).Findings
		require.Len(t, found, 1, c.headline)
		assert.Equal(t, []any{c.kind, c.span}, []any{found[0].Kind, found[0].Span.Text})
	}
}

func TestAnAliasIsNoSuspect(t *testing.T) {
	c := Claim{Headline: "Varzi multa Fepa per i ritardi"}
	assert.Len(t, judged(t, "Fepa", c).Findings, 1)
	c.Aliases = [][]string{{"Ferrovie Padane", "FEPA"}}
	v := judged(t, "Fepa", c)
	assert.Empty(t, v.Findings)
	assert.Greater(t, v.Score, 0.5)
	c.Findings = []check.Finding{{Group: check.Doubt, Kind: check.Name, Span: check.Span{Start: 12, End: 16}}}
	assert.Less(t, judged(t, "Fepa", c).Score, 0.5, "the rules found no other name of its group")
}
