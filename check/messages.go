package check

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

var (
	tooShortToTell = message{" (the text is too short to be sure)", " (il testo è troppo breve per esserne certi)"}

	noWords = message{"the headline has no words", "il titolo non ha parole"}

	numberDiffers = message{"the article says %s, the headline says %s", "l'articolo dice %s, il titolo dice %s"}
	numberAbsent  = message{"the article does not give the figure %s", "l'articolo non riporta la cifra %s"}

	nameAbsent    = message{"the article does not name %s", "l'articolo non nomina %s"}
	nameMisspelt  = message{"the article does not name %s: did you mean %s?", "l'articolo non nomina %s: forse intendevi %s?"}
	quoteInvented = message{"no passage of the article supports this quote", "nessun passaggio dell'articolo conferma questa citazione"}

	negationDropped   = message{`the article says "%s", the headline has no negation`, "l'articolo dice «%s», il titolo non ha la negazione"}
	negationAdded     = message{`the headline says "%s", the article says "%s"`, "il titolo dice «%s», l'articolo dice «%s»"}
	negationUnfounded = message{`the headline says "%s", the article denies nothing of the kind`, "il titolo dice «%s», l'articolo non nega nulla di simile"}
	oppositeWord      = message{`the article says "%s", the headline says "%s"`, "l'articolo dice «%s», il titolo dice «%s»"}
	hedgeDropped      = message{`the article only says "%s", the headline states it as a fact`, "l'articolo dice solo «%s», il titolo lo dà per certo"}

	overLength  = message{"the headline has %d characters, over the limit of %d", "il titolo ha %d caratteri, oltre il limite di %d"}
	colonLabel  = message{`"Keyword: explanation" is a pattern of machine-written headlines; try one sentence`, "«Parola chiave: spiegazione» è uno schema da titolo automatico; prova con una frase sola"}
	titleCase   = message{"Italian headlines capitalise only names and the first word", "in un titolo italiano la maiuscola va solo ai nomi propri e alla prima parola"}
	shouting    = message{"words in capitals read as shouting", "le parole tutte in maiuscolo sembrano urlate"}
	telegraphic = message{"%d words and no article (il, la, un, del): it reads like a telegram", "%d parole e nessun articolo (il, la, un, del): sembra un telegramma"}
	hyped       = message{`"%s" is hype: let the news speak`, "«%s» è enfasi: lascia parlare la notizia"}
	foreign     = message{"the headline does not seem to be in Italian", "il titolo non sembra in italiano"}
)
