package head

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestPlainType(t *testing.T) {
	for given, want := range map[string]string{
		"L’Arno sale: «Mai così».":        `L'Arno sale: "Mai così"`,
		"L ʼ Arno  sale : ‘ Mai così . ’": `L'Arno sale: "Mai così"`,
		"Pil +0,5% — e poi?":              "Pil + 0,5%-e poi?",
		"Un po’ di neve…":                 "Un po'di neve",
		"«Riapre il museo».":              "Riapre il museo",
		"**Riapre il museo**":             "Riapre il museo",
		`""Basta", dice il re"`:           `"Basta", dice il re`,
		"Il re: <<Basta>>":                `Il re: "Basta"`,
		"E' in citta’, perche' no?":       "È in città, perché no?",
		"Il re: 'Resto a casa' e basta":   `Il re: "Resto a casa" e basta`,
		"RIAPRE L'ARENA, È FESTA":         "Riapre l'arena, è festa",
		"Riapre il Museo del Mare Antico": "Riapre il museo del mare antico",
		"Riapre il MAXXI di Roma":         "Riapre il MAXXI di Roma",
		"":                                "",
	} {
		assert.Equal(t, want, NewHeadline(given).String())
	}
}

func TestStemsJoinInflections(t *testing.T) {
	assert.Equal(t, Stems("morto città banca 54 È"), Stems("Morti CITTA banche 54enne e"))
	assert.NotEqual(t, Stems("il re 1500"), Stems("la ra 150"))
}

func TestMatchFindsPhrasesAndKin(t *testing.T) {
	h := &Head{Commonness: NewTable([]float32{0}, 0)} // every word has rarity 1
	m := h.match(NewHeadline("Museo del mare, arrestati 1500"), h.NewArticle(Stems("Il museo del mare. Un arresto al museo, 15000"), nil))
	assert.Equal(t, []term{
		{stem: stemOf("museo"), shape: capitalised, rarity: 1, count: 2, kin: 2, likeness: 1, first: 1, last: 7, linked: true, phrase: 1},
		{stem: stemOf("del"), shape: lowerCase, rarity: 1, count: 1, kin: 1, likeness: 1, first: 2, last: 2, linked: true, phrase: 2},
		{stem: stemOf("mare"), shape: lowerCase, rarity: 1, count: 1, kin: 1, likeness: 1, first: 3, last: 3, linked: true, phrase: 3},
		{stem: stemOf("arrestati"), shape: lowerCase, rarity: 1, kin: 1, likeness: 0.85, first: 5, last: 5, linked: true},
		{stem: stemOf("1500"), shape: number, rarity: 1},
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
		headline := NewHeadline(s)
		assert.InDelta(t, 0.5, ha.Fit(headline, nil, ha.NewArticle(Stems(article), nil)), 0.5)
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
		headline := NewHeadline("Riapre il museo")
		if h.Task == NS {
			assert.InDelta(t, 0.5, h.Natural(headline, nil), 0.5)
		} else {
			assert.InDelta(t, 0.5, h.Fit(headline, nil, h.NewArticle(Stems("Sabato riapre il museo"), nil)), 0.5)
		}
	})
}
