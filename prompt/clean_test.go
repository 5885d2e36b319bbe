package prompt_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testenv"
	"gattina/internal/testrows"
	"gattina/prompt"
)

var dressed = []string{
	"<think>Serve un titolo.\nBreve.</think>Riapre il museo",
	"Serve un titolo.\n</think>\n\nRiapre il museo",
	"[THINK]Vediamo[/THINK]Riapre il museo",
	"<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>Riapre il museo<|return|>",
	"Ecco un titolo:\n\n**\"Riapre il museo\"**\n\nQuesto titolo è breve.",
	"Ecco un titolo: **\"Riapre il museo\"** Questo titolo è breve.",
	"Certo! Ecco un titolo accattivante per l'articolo sui lavori al museo.\r\n\r\nRiapre il museo\r\n",
	"Certamente!\nDopo aver letto con cura, direi:\n> Riapre il museo",
	"Un possibile titolo per l'articolo potrebbe essere: «Riapre il museo».",
	`Il titolo potrebbe essere "Riapre il museo".`,
	"Here is a catchy headline: “Riapre il museo”",
	"Titolo: Riapre il museo", "**Titolo:** Riapre il museo", "**Titolo**: 'Riapre il museo'", "TITOLO PROPOSTO : Riapre il museo",
	"**Titolo: Riapre il museo**", "\"Titolo: Riapre il museo\"", "*Titolo:* Riapre il museo",
	"## Titolo\nRiapre il museo", "Titolo:\nRiapre il museo\nSottotitolo: dopo tre anni",
	"# Riapre il museo", "---\n### **Riapre il museo**\n---",
	"1. Riapre il museo\n2. Il museo riapre", "Ecco tre titoli:\n1) *Riapre il museo*\n2) *Altro*",
	"- Riapre il museo\n- Altro", "**Opzione 1:** Riapre il museo\n**Opzione 2:** Altro",
	"***Riapre il museo***", "Riapre il **museo**", "`Riapre il museo`", "```text\nRiapre il museo\n```",
	"```json\n{\"titolo\": \"Riapre il museo\"}\n```", "<title>Riapre il museo</title>", " Riapre il museo<|im_end|>\n",
	"Ecco alcune proposte:\n\n* **Riapre il museo** (più diretto)\n* Altro", "1. **Riapre il museo** - breve e diretto\n2. Altro",
	`"Riapre il museo" (15 caratteri)`, `"Riapre il museo" - Un titolo che invoglia.`, "**Riapre il museo**: questo titolo è breve",
	`["Riapre il museo", "Altro"]`, `{"titoli": ["Riapre il museo"]}`, "(1) Riapre il museo", "# Riapre il museo #",
	"Ecco un titolo che riassume la notizia.\n\nRiapre il museo", "Assolutamente!\n\nRiapre il museo", "Nuovo titolo: Riapre il museo",
	"Ecco un titolo efficace e conciso: Riapre il museo", "Ecco una proposta: Riapre il museo", "<|channel>thought\nHm<channel|>Riapre il museo",
}

func TestCleanFindsTheHeadline(t *testing.T) {
	for _, reply := range dressed {
		got, err := prompt.Clean(reply)
		require.NoError(t, err, reply)
		assert.Equal(t, "Riapre il museo", got, reply)
	}
}

func TestCleanKeepsAHeadlineWhole(t *testing.T) {
	for _, headline := range []string{
		"Dormire un po'", "'Ndrangheta, dieci arresti", "Ecco i geni delle spine", `"Più impegno", dice il ministro`,
		"'Ndrangheta, la paura cala un po'", `"Sì" batte "no"`, "«Basta», poi «ancora»", `Il ministro: "Più impegno"`,
		"'Sì' batte 'no'", "Titolo V: la riforma slitta", "Titolo mondiale: Rossi ci crede", "Ecco il titolo più venduto: è un giallo",
		"-5% in Borsa", "1.500 posti a rischio", "2. Bundesliga, si riparte", "#MeToo, cinque anni dopo", "Che c***o dici, st***zo",
		"Proposta: un anno di leva", "L'auto dell'anno è un po' cara", "Attenzione:", "Il titolo", `"Basta guerre" (video)`, "Inflazione < 2% e Pil > 1%",
	} {
		for _, reply := range []string{headline, "Titolo: " + headline, "**" + headline + "**", "1. “" + headline + "”", `"` + headline + `"`} {
			got, err := prompt.Clean(reply)
			require.NoError(t, err)
			assert.Equal(t, headline, got, reply)
		}
	}
}

func TestCleanPrefersAHeadlineToItsExplanation(t *testing.T) {
	got, err := prompt.Clean("Ecco i geni delle spine\n\nHo scelto un tono vivace.")
	require.NoError(t, err)
	assert.Equal(t, "Ecco i geni delle spine", got)
}

func TestCleanWithoutAHeadline(t *testing.T) {
	for _, reply := range []string{"", " \n", "<think>Hm</think>", "Ecco un titolo:", "---"} {
		got, err := prompt.Clean(reply)
		require.NoError(t, err)
		assert.Empty(t, got, reply)
	}
	for _, reply := range []string{"<think>Serve un", "<think>a</think><think>b"} {
		_, err := prompt.Clean(reply)
		assert.ErrorIs(t, err, prompt.ErrThinking)
	}
}

// Only a title that is one whole quotation may change, since no rule can tell it from a quoted reply.
func TestCleanLeavesRealTitles(t *testing.T) {
	rows := testrows.Read[struct{ Title string }](t, testenv.Data(t, "it_headlines.jsonl.gz"))
	const publishedInBold = "**Sicurezza: ok Cdm a pacchetto, Lega 'dalle parole ai fatti'**"
	quotation := regexp.MustCompile(`^["“«'‘]\s*(.*?)\s*["”»'’]\.?$`)
	unquoted := 0
	for _, row := range rows {
		got, err := prompt.Clean(row.Title)
		require.NoError(t, err)
		if title := strings.TrimSpace(row.Title); got != title && title != publishedInBold {
			unquoted++
			assert.Equal(t, quotation.ReplaceAllString(title, "$1"), got, title)
		}
	}
	t.Logf("%d of %d titles lost the quotation marks round them", unquoted, len(rows))
}

func FuzzClean(f *testing.F) {
	for _, reply := range dressed {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		got, err := prompt.Clean(reply)
		if err != nil {
			require.ErrorIs(t, err, prompt.ErrThinking)
		}
		require.NotContains(t, got, "\n")
		require.Equal(t, strings.TrimSpace(got), got)
		if utf8.ValidString(reply) {
			require.True(t, utf8.ValidString(got))
			require.LessOrEqual(t, len(got), 2*len(reply))
		}
	})
}
