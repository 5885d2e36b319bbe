package italian

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

// A Class is a set of the roles that a word can have.
type Class uint16

// The classes, each a section of data/words.txt.
const (
	Function   Class = 1 << iota // carries no content: di, che, è, sono
	Article                      // an article, alone or fused with a preposition
	Auxiliary                    // a form of essere or avere, a modal or a clitic: it can stand between non and its verb
	Negator                      // non, mai, senza
	Denial                       // negates by its meaning: nega, esclude, stop
	Hedge                        // forse, presunto, ipotesi
	Tentative                    // presents something as a plan, a wish or a claim: verso, accusato
	Certain                      // ufficiale, accertato
	Connective                   // starts a new clause: ma, che, mentre
	Month                        // gennaio
	Hype                         // clamoroso
	Foreign                      // a frequent word of a neighbouring language, and not of Italian
	Refutation                   // calls a claim false: bufala, fotomontaggio
	Saying                       // a verb that gives a quote its speaker: ha detto, spiega
	Office                       // a title that comes before a surname: sindaco, avvocato
)

//go:embed data/words.txt
var wordsFile string

var lexicon = sync.OnceValue(func() map[string]Class {
	sections := map[string]Class{
		"function": Function, "article": Article | Function, "auxiliary": Auxiliary | Function,
		"negator": Negator | Function, "denial": Denial, "hedge": Hedge, "connective": Connective | Function,
		"tentative": Tentative, "certain": Certain, "month": Month, "hype": Hype, "foreign": Foreign,
		"refutation": Refutation, "saying": Saying, "office": Office,
	}
	classes := map[string]Class{}
	for section, line := range Lines(wordsFile) {
		for word := range Forms(line) {
			classes[word] |= sections[section]
		}
	}
	return classes
})

// IsFunctionWord reports whether a word carries no content: a stop word.
func IsFunctionWord(word string) bool { return lexicon()[Key(word)]&Function != 0 }

// Lines yields each line of a word list with the name of the [section] that
// it is in. It skips blank lines and those that start with #.
func Lines(list string) iter.Seq2[string, string] {
	return func(yield func(section, line string) bool) {
		section := ""
		for line := range strings.Lines(list) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				section = strings.Trim(line, "[]")
			case !yield(section, line):
				return
			}
		}
	}
}

// endings are the paradigms that a word list can ask for, by the last character of an entry.
var endings = map[byte][]string{
	'~': {"o", "a", "i", "e"},
	'+': {"a", "ano", "are", "ato", "ata", "ati", "ate", "ando", "ava", "avano", "era", "eranno"},
	'^': {"e", "ono", "ere", "ire", "uto", "uta", "uti", "ute", "ito", "ita", "iti", "ite", "endo", "eva", "iva", "era", "ira", "eranno", "iranno"},
	'!': {"isce", "iscono", "ire", "ito", "ita", "iti", "ite", "endo", "iva", "ira", "iranno"},
}

// Forms yields the keys of the words on a line of a word list. An entry that
// ends in ~ is a noun, adjective or participle, one in + a verb in -are, one
// in ^ a verb in -ere or -ire, and one in ! a verb like finire.
func Forms(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range strings.FieldsSeq(line) {
			paradigm, inflected := endings[entry[len(entry)-1]]
			if inflected {
				entry = entry[:len(entry)-1]
			} else {
				paradigm = []string{""}
			}
			velar := strings.HasSuffix(entry, "c") || strings.HasSuffix(entry, "g")
			for _, ending := range paradigm {
				// Before e and i, a hard c or g is spelt with h: greci, but greche and turchi.
				if !yield(Key(entry+ending)) || velar && strings.IndexAny(ending, "ei") == 0 && !yield(Key(entry+"h"+ending)) {
					return
				}
			}
		}
	}
}

// IsConditional reports whether a key is a verb in the conditional, third
// person: the mood in which the press reports what it cannot confirm.
func IsConditional(key string) bool {
	stem, ok := strings.CutSuffix(strings.TrimSuffix(key, "ro"), "rebbe")
	return ok && len(stem) > 1 && !strings.HasSuffix(stem, "cc") // not crebbe, accrebbe
}
