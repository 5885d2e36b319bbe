package head

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/lexical"
)

func TestEmbeddedHeadsAreSmallAndWhole(t *testing.T) {
	total := 0
	for _, file := range []string{BuiltinHA, BuiltinNS, CompactHA, CompactNS} {
		h, err := Parse(file)
		require.NoError(t, err)
		again, err := h.Marshal()
		require.NoError(t, err)
		reread, err := Parse(again)
		require.NoError(t, err)
		h.Checksum = reread.Checksum
		assert.True(t, assert.ObjectsAreEqual(h, reread)) // a diff would run to megabytes
		assert.Less(t, len(file), 2_000_000)
		total += len(file)
	}
	assert.Less(t, total, 5_000_000)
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

func TestMatchFindsPhrasesAndKin(t *testing.T) {
	h := &Head{Commonness: lexical.NewTable([]float32{0}, 0)} // every word has rarity 1
	m := h.match(lexical.NewHeadline("Museo del mare, arrestati 1500"), h.NewArticle(lexical.Stems("Il museo del mare. Un arresto al museo, 15000"), nil))
	assert.Equal(t, []term{
		{stem: lexical.StemOf("museo"), Shape: lexical.Capitalised, rarity: 1, count: 2, kin: 2, likeness: 1, first: 1, last: 7, linked: true, phrase: 1},
		{stem: lexical.StemOf("del"), Shape: lexical.LowerCase, rarity: 1, count: 1, kin: 1, likeness: 1, first: 2, last: 2, linked: true, phrase: 2},
		{stem: lexical.StemOf("mare"), Shape: lexical.LowerCase, rarity: 1, count: 1, kin: 1, likeness: 1, first: 3, last: 3, linked: true, phrase: 3},
		{stem: lexical.StemOf("arrestati"), Shape: lexical.LowerCase, rarity: 1, kin: 1, likeness: 0.85, first: 5, last: 5, linked: true},
		{stem: lexical.StemOf("1500"), Shape: lexical.Number, rarity: 1},
	}, m.terms)
	assert.InDelta(t, 4, m.nearby[0], 1e-9)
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
		assert.InDelta(t, 0.5, ha.Fit(headline, nil, ha.NewArticle(lexical.Stems(article), nil)), 0.5)
		assert.InDelta(t, 0.5, ns.Natural(headline, nil), 0.5)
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
			assert.InDelta(t, 0.5, h.Natural(headline, nil), 0.5)
		} else {
			assert.InDelta(t, 0.5, h.Fit(headline, nil, h.NewArticle(lexical.Stems("Sabato riapre il museo"), nil)), 0.5)
		}
	})
}
