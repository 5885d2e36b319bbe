package html

import (
	"fmt"

	"gattina/check"
)

// phrases words the audit page. A key with no phrase stands as it is.
type phrases func(key any, args ...any) string

func phrasesIn(language check.Language) phrases {
	return func(key any, args ...any) string {
		phrase, ok := auditPhrases[fmt.Sprint(key)]
		switch {
		case !ok:
			return fmt.Sprint(key)
		case language == check.Italian:
			return fmt.Sprintf(phrase.italian, args...)
		}
		return fmt.Sprintf(phrase.english, args...)
	}
}

var auditPhrases = map[string]struct{ english, italian string }{
	"title": {"Headline audit", "Verifica dei titoli"},
	"verdict": {
		"Stories with a likely error of fact: %d of %d. With a doubt: %d more.",
		"Articoli con un probabile errore di fatto: %d su %d. Con un dubbio: altri %d.",
	},
	"style verdict": {
		"Only the style was checked, and no facts. Stories with a finding: %d of %d.",
		"È stato controllato solo lo stile, non i fatti. Articoli con una segnalazione: %d su %d.",
	},
	"nothing checked": {"No story was checked.", "Nessun articolo è stato controllato."},
	"caveat": {
		"A program read each headline against its own article, and against nothing else. It misses some errors and raises some false alarms, so read the evidence before you correct anything.",
		"Un programma ha confrontato ogni titolo con il suo articolo, e con nient’altro. Non trova tutti gli errori e dà qualche falso allarme: prima di correggere, leggi il passo citato.",
	},

	"fact":  {"fact", "fatto"},
	"doubt": {"doubt", "dubbio"},
	"style": {"style", "stile"},

	"fact section":  {"Likely errors of fact", "Probabili errori di fatto"},
	"doubt section": {"Doubts", "Dubbi"},
	"style section": {"Style only", "Solo stile"},
	"clean":         {"Nothing found", "Nessuna segnalazione"},
	"unread":        {"Not checked", "Non controllati"},

	"fact caption": {
		"The article contradicts the marked words, or lacks them. The worst come first.",
		"L’articolo contraddice le parole evidenziate, o non le contiene. I casi più gravi sono in cima.",
	},
	"doubt caption":  {"Something may be wrong, and a person should look.", "Qualcosa potrebbe non tornare: serve un controllo."},
	"style caption":  {"No error was found in these, but their wording could be better.", "Qui non risultano errori, ma la forma si può migliorare."},
	"unread caption": {"Nothing is known about the facts of these.", "Sui fatti di questi articoli non si sa nulla."},
	"rates caption": {
		"The share of those checked that have a finding of each group, with their number. A share of a few stories means little.",
		"La quota dei controllati con una segnalazione di ciascun tipo, e il loro numero. Su pochi articoli una quota dice poco.",
	},

	"more":         {"Show %d more", "Mostra gli altri (%d)"},
	"unlisted":     {"Not listed here: %d more. For every finding, run check with --out.", "Non elencati qui: altri %d. Per averli tutti, esegui check con --out."},
	"skipped":      {"Rows that could not be read: %d.", "Righe illeggibili: %d."},
	"no article":   {"It has no article to check against.", "Manca il testo dell’articolo."},
	"summary only": {"checked against its summary only", "controllato solo sul sommario"},
	"summaries":    {"Stories checked against a summary only: %d.", "Articoli controllati solo sul sommario: %d."},
	"evidence":     {"In the article", "Nell’articolo"},
	"empty":        {"(empty)", "(vuoto)"},
	"open":         {"Open the story", "Apri l’articolo"},
	"made by":      {"Made by gattina.", "Creato con gattina."},

	"headline":   {"headline", "titolo"},
	"kicker":     {"kicker", "occhiello"},
	"standfirst": {"standfirst", "sommario"},
	"seo_title":  {"SEO title", "titolo SEO"},
	"push":       {"push text", "notifica push"},

	"source":      {"source", "testata"},
	"author":      {"author", "autore"},
	"field":       {"field", "campo"},
	"model":       {"model", "modello"},
	"by source":   {"By source", "Per testata"},
	"by author":   {"By author", "Per autore"},
	"by field":    {"By field", "Per campo"},
	"by model":    {"By model", "Per modello"},
	"unnamed":     {"(not given)", "(non indicato)"},
	"checked":     {"checked", "controllati"},
	"with fact":   {"error of fact", "errore di fatto"},
	"with doubt":  {"doubt", "dubbio"},
	"with style":  {"style", "stile"},
	"not checked": {"not checked", "non controllati"},
}
