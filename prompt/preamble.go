package prompt

import (
	"slices"
	"strings"

	"gattina/internal/text"
)

// The words in which an LLM talks about its answer. A headline can have any of
// them ("Ecco i geni", "Titolo V: la riforma"), so no word decides alone.
const (
	titleWords    = " titolo titoli title titles headline headlines "
	optionWords   = " opzione proposta alternativa option "
	greetingWords = " assolutamente certo certamente sicuramente ok okay ecco eccolo eccoti perfetto volentieri sure certainly here "
	offerWords    = " propongo suggerisco suggerirei proporrei potrebbe "
	taskWords     = " articolo testo requisiti notizia article accattivante accattivanti "
	fillerWords   = " un una uno il lo l la i gli le di del dell della per e ed è a con in che questo questa mio mia tuo ti te qui " +
		"alcuni alcune due tre cinque essere sarebbe possibile possibili breve brevi informativo informativi coinvolgente vivido " +
		"adatto efficace buon migliore proposto proposti suggerito suggeriti generato finale fornito richiesto giornalistico " +
		"nuovo conciso chiaro incisivo sintetico italiano proposte opzioni suggerimento risposta 1 2 3 5 " +
		"an the for of is are s and your my some possible suggested proposed catchy short informative italian course "
)

func in(list string) func(word string) bool {
	return func(word string) bool { return strings.Contains(list, " "+word+" ") }
}

func mentions(words []string, list string) bool { return slices.ContainsFunc(words, in(list)) }

// onlyTalk reports whether words say nothing of any news.
func onlyTalk(words []string) bool {
	isTalk := in(titleWords + optionWords + greetingWords + offerWords + taskWords + fillerWords)
	return !slices.ContainsFunc(words, func(word string) bool { return !isTalk(word) })
}

// offersTitle recognises talk that names its topic too: "Ecco un titolo per l'articolo sul museo".
func offersTitle(words []string) bool {
	at := slices.IndexFunc(words, in(titleWords))
	return at >= 0 && onlyTalk(words[:at]) && mentions(words, taskWords) && (at > 0 || mentions(words, offerWords))
}

// unlabel drops what stands before the colon of "Titolo: …" or "Ecco un titolo: …".
func unlabel(line string) string {
	label, rest, found := strings.Cut(line, ":")
	if !found {
		return line
	}
	words := text.Words(label)
	option := mentions(words, optionWords) && onlyTalk(words) && (mentions(words, greetingWords) || slices.Contains(words, "1"))
	named := mentions(words, titleWords) || slices.Equal(words, []string{"risposta"})
	if option || named && onlyTalk(words) || offersTitle(words) {
		return rest
	}
	return line
}

// unannounce drops the talk before a quoted headline, as in `Il titolo potrebbe essere "…"`.
func unannounce(line string) string {
	at := strings.IndexAny(line, `"“«`)
	if at <= 0 || unwrap(line[at:]) == line[at:] {
		return line
	}
	if words := text.Words(line[:at]); mentions(words, titleWords) && onlyTalk(words) {
		return line[at:]
	}
	return line
}

// introduces reports whether a line only leads up to the headline, if another line follows.
func introduces(line string) bool {
	words := text.Words(line)
	greets := mentions(words, titleWords+greetingWords+optionWords) && onlyTalk(words)
	return greets || offersTitle(words) || strings.HasSuffix(line, ":")
}
