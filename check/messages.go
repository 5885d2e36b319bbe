package check

import "strings"

// A Language is one in which findings can be worded.
type Language string

// The languages of the messages.
const (
	English Language = "en"
	Italian Language = "it"
)

// A message is a format string in each language.
type message struct{ english, italian string }

func (m message) in(language Language) string {
	if language == Italian {
		return m.italian
	}
	return m.english
}

// fieldNames are what a message calls each field.
var fieldNames = map[Field]message{
	Headline: {"the headline", "il titolo"}, Kicker: {"the kicker", "l'occhiello"}, Standfirst: {"the standfirst", "il sommario"},
	SEOTitle: {"the SEO title", "il titolo SEO"}, Push: {"the push text", "il testo della notifica"},
}

// about words a message for a field, so that it does not send the reader to the headline.
func (m message) about(field Field) message {
	from, to := fieldNames[Headline], fieldNames[field]
	return message{strings.Replace(m.english, from.english, to.english, 1), strings.Replace(m.italian, from.italian, to.italian, 1)}
}

var (
	tooShortToTell = message{" (the text is too short to be sure)", " (il testo è troppo breve per esserne certi)"}

	noWords = message{"the headline has no words", "il titolo non ha parole"}

	numberDiffers = message{"the article says %s, the headline says %s", "l'articolo dice %s, il titolo dice %s"}
	numberAbsent  = message{"the article does not give the figure %s", "l'articolo non riporta la cifra %s"}

	numberElsewhere = message{"the article gives the figure %s for something else", "l'articolo riporta la cifra %s per un'altra cosa"}
	numberReversed  = message{"the article has a change of %s in the other direction", "l'articolo riporta una variazione di %s nel senso opposto"}
	timeAbsent      = message{`the article does not say "%s" of this`, "l'articolo non dice «%s» a questo proposito"}
	noneCounted     = message{`the headline says "%s", the article counts %s`, "il titolo dice «%s», l'articolo ne conta %s"}

	stageDiffers   = message{`the article says "%s", the headline says "%s": another stage of a court case`, "l'articolo dice «%s», il titolo dice «%s»: è un'altra fase del procedimento"}
	stageOfAnother = message{`the article says "%s" of %s, not of %s`, "l'articolo dice «%s» di %s, non di %s"}
	quoteOfAnother = message{"the article gives these words to %s, not to %s", "l'articolo attribuisce queste parole a %s, non a %s"}

	nameAbsent    = message{"the article does not name %s", "l'articolo non nomina %s"}
	nameMisspelt  = message{"the article does not name %s: did you mean %s?", "l'articolo non nomina %s: forse intendevi %s?"}
	quoteInvented = message{"no passage of the article supports this quote", "nessun passaggio dell'articolo conferma questa citazione"}

	negationDropped = message{`the article says "%s", the headline has no negation`, "l'articolo dice «%s», il titolo non ha la negazione"}
	negationAdded   = message{`the headline says "%s", the article says "%s"`, "il titolo dice «%s», l'articolo dice «%s»"}
	wordsDiffer     = message{`the article says "%s", the headline says "%s"`, "l'articolo dice «%s», il titolo dice «%s»"}
	hedgeDropped    = message{`the article only says "%s", the headline states it as a fact`, "l'articolo dice solo «%s», il titolo lo dà per certo"}

	overLength  = message{"the headline has %d characters, over the limit of %d", "il titolo ha %d caratteri, oltre il limite di %d"}
	underLength = message{"too few words to tell the news: %d, under the minimum of %d", "troppo poche parole per dare la notizia: %d, sotto il minimo di %d"}
	chatReply   = message{"this introduces the text, as a chat reply does: remove it", "queste parole introducono il testo, come in una chat: vanno tolte"}
	strayMarkup = message{"Markdown or HTML is left in the text", "nel testo è rimasto del Markdown o dell'HTML"}
	colonLabel  = message{`"Keyword: explanation" is a pattern of machine-written headlines; try one sentence`, "«Parola chiave: spiegazione» è uno schema da titolo automatico; prova con una frase sola"}
	titleCase   = message{"Italian headlines capitalise only names and the first word", "in un titolo italiano la maiuscola va solo ai nomi propri e alla prima parola"}
	shouting    = message{"words in capitals read as shouting", "le parole tutte in maiuscolo sembrano urlate"}
	telegraphic = message{"%d words and no article (il, la, un, del): it reads like a telegram", "%d parole e nessun articolo (il, la, un, del): sembra un telegramma"}
	hyped       = message{`"%s" is hype: let the news speak`, "«%s» è enfasi: lascia parlare la notizia"}
	foreign     = message{"the headline does not seem to be in Italian", "il titolo non sembra in italiano"}
)
