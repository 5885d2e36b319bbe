package lexical

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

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

func TestTokensKeepTheirPlaces(t *testing.T) {
	assert.Equal(t, []Token{{"L", "l", Capitalised, 0, ""}, {"ONU", "onu", UpperCase, 4, "’"}, {"5", "5", Number, 9, ", "}}, Tokens("L’ONU, 5"))
}

func TestCasing(t *testing.T) {
	for s, want := range map[string]Casing{
		"Riapre il Museo del Mare Antico": TitleCase, "RIAPRE IL MUSEO": AllCapitals,
		"Riapre il museo di Porto Santo Stefano": SentenceCase, "Meloni a Parigi": SentenceCase,
	} {
		assert.Equal(t, want, CasingOf(Tokens(s)), s)
	}
}

func TestIsForeign(t *testing.T) {
	assert.True(t, IsForeign(Tokens("Stocks fall as banks report losses")))
	assert.False(t, IsForeign(Tokens("Black Friday, gli sconti per lo smartphone")))
}

func TestRarityFollowsTheCounts(t *testing.T) {
	table := Commonness(slices.Values([]string{"il museo", "il musei", "il mare", "il il"}), 12)
	assert.InDeltaSlice(t, []float64{0.01, 0.5, 1}, []float64{table.Rarity(StemOf("il")), table.Rarity(StemOf("museo")), table.Rarity(StemOf("mare"))}, 0.01)
}
