package head

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/lexical"
)

func TestEmbeddedHeadsAreSmallAndWhole(t *testing.T) {
	total := len(grammarCells) + len(haCells) + len(nsCells)
	for _, file := range []string{BuiltinHA, BuiltinNS, CompactHA, CompactNS} {
		h, err := Parse(file)
		require.NoError(t, err)
		whole, err := h.Marshal()
		require.NoError(t, err)
		reread, err := Parse(whole)
		require.NoError(t, err)
		h.Embedded = false
		assert.True(t, assert.ObjectsAreEqual(h, reread)) // a diff would run to megabytes
		total += len(file)
	}
	assert.Less(t, total, 3_000_000)
}

func TestAnUnknownInputIsRefused(t *testing.T) {
	_, err := Parse(strings.Replace(BuiltinHA, `"tfidf"`, `"other"`, 1))
	assert.ErrorIs(t, err, errDamaged)
}

func TestAChangedCellIsNoticed(t *testing.T) {
	h, err := Parse(BuiltinNS)
	require.NoError(t, err)
	file, err := h.Marshal()
	require.NoError(t, err)
	damaged := []byte(file)
	damaged[len(damaged)-1000] ^= 1
	_, err = Parse(string(damaged))
	assert.ErrorIs(t, err, errDamaged)
}

func TestMatchFindsPhrasesAndRelatedWords(t *testing.T) {
	h := &Head{Substance: Substance{Commonness: lexical.NewTable([]float32{0}, 0)}} // every word has rarity 1
	m := h.match(lexical.NewHeadline("Museo del mare, arrestati 1500"), lexical.Stems("Il museo del mare. Un arresto al museo, 15000"))
	stem, lower := lexical.StemOf, lexical.LowerCase
	assert.Equal(t, []term{
		{stem: stem("museo"), shape: lexical.Capitalised, rarity: 1, count: 2, related: 2, likeness: 1, first: 1, last: 7, linked: true, phrase: 1, phraseEnd: 1},
		{stem: stem("del"), shape: lower, index: 1, rarity: 1, count: 1, related: 1, likeness: 1, first: 2, last: 2, linked: true, phrase: 2, phraseEnd: 2},
		{stem: stem("mare"), shape: lower, index: 2, rarity: 1, count: 1, related: 1, likeness: 1, first: 3, last: 3, linked: true, phrase: 3, phraseEnd: 3},
		{stem: stem("arrestati"), shape: lower, index: 3, rarity: 1, related: 1, likeness: 0.85, first: 5, last: 5, linked: true},
		{stem: stem("1500"), shape: lexical.Number, index: 4, rarity: 1},
	}, m.terms)
	assert.InDelta(t, 4, m.nearby[clauseSpan], 1e-9)
}

func TestThePassageIsTheOpeningUnlessTheWordsPointElsewhere(t *testing.T) {
	h, err := Parse(BuiltinHA)
	require.NoError(t, err)
	const story = "Il museo di Portolevo riapre sabato con le anfore del relitto. "
	filler := strings.Repeat("Domani pioggia e vento su tutta la regione, poi torna il sole. ", 500)
	passage := func(headline, article string) string {
		s := h.NewPair(lexical.NewHeadline(headline), h.NewArticle(article)).Passage()
		assert.LessOrEqual(t, len(s), passageBytes)
		return s
	}
	assert.Contains(t, passage("Portolevo, riapre il museo", filler+story+filler), "museo di Portolevo")
	opening := passage("Portolevo, riapre il museo", story+filler+story)
	assert.True(t, strings.HasPrefix(opening, story))
	assert.Equal(t, opening, passage("Torna visitabile la collezione", story+filler+story))
	assert.NotEmpty(t, passage("1", strings.Repeat("1", 10_000)))
}

func FuzzScoresStayInRange(f *testing.F) {
	ha, err := Parse(BuiltinHA)
	require.NoError(f, err)
	ns, err := Parse(BuiltinNS)
	require.NoError(f, err)
	for _, seed := range []string{"", "?!", "İ\xff 🙂 ﬁ", strings.Repeat("a ", 500), strings.Repeat("é", 10_000), strings.Repeat("!?", 500) + "a"} {
		f.Add(seed, seed)
		f.Add(seed, "Riapre il museo")
	}
	f.Fuzz(func(t *testing.T, s, article string) {
		headline := lexical.NewHeadline(s)
		assert.InDelta(t, 0.5, ha.NewPair(headline, ha.NewArticle(article)).Score(), 0.5)
		assert.InDelta(t, 0.5, ns.natural(NewStyle(s), nil, 0), 0.5)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`{"format":1,"task":"ns","experts":[{}]}` + "\nab")
	f.Add(`{"format":1,"task":"ha","grammar":{"bits":99}}` + "\nab")
	f.Fuzz(func(t *testing.T, file string) {
		h, err := Parse(file)
		if err != nil || h.Encoder != "" {
			return
		}
		headline := lexical.NewHeadline("Riapre il museo")
		if h.Task == NS {
			assert.InDelta(t, 0.5, h.natural(Style{Headline: headline}, nil, 0), 0.5)
		} else {
			assert.InDelta(t, 0.5, h.NewPair(headline, h.NewArticle("Sabato riapre il museo")).Score(), 0.5)
		}
	})
}
