package facts

import (
	"strings"
	"sync"

	"gattina/internal/italian"
)

// A trait is something that a word's form or its neighbours say of it.
type trait uint16

const (
	negated   trait = 1 << iota // follows non or senza
	denied                      // follows a word such as nega or stop
	hedged                      // follows a hedge or a conditional
	tentative                   // follows a plan, a wish or an accusation
	future
	past // a participle, an imperfect or what follows one
	infinitive
	quoted
	speaker     // stands next to a colon or a verb of saying
	opensClause // follows punctuation or a connective
	coordinated // follows e or o
	temporal    // names a time: ieri, marzo, anni
)

// The traits that a word passes to those after it in its clause, and to how many of them.
var reaches = [...]struct {
	trait trait
	words int
}{{negated, 3}, {denied, 3}, {hedged, 5}, {tentative, 4}, {future, 2}, {past, 1}}

// prepositions are numbered from 1 in this order. The forms of one are on one line.
var prepositions = [...]string{
	"di d del dello della dei degli delle dell",
	"a ad al allo alla ai agli alle all",
	"in nel nello nella nei negli nelle nell",
	"su sul sullo sulla sui sugli sulle sull",
	"con col coi",
	"per",
	"tra fra",
	"da dal dallo dalla dai dagli dalle dall",
}

// A role is what this package knows of a word beyond its [italian.Class].
type role struct {
	preposition uint8
	traits      trait
}

var roles = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for i, forms := range prepositions {
		for key := range italian.Forms(forms) {
			roles[key] = role{preposition: uint8(i + 1)}
		}
	}
	for traits, forms := range map[trait]string{
		coordinated: "e ed o",
		speaker:     "dice detto dichiara dichiarato afferma affermato spiega spiegato aggiunge aggiunto commenta commentato sottolinea sottolineato racconta raccontato scrive scritto conclude prosegue replica precisa osserva",
		past:        "era erano fu furono aveva avevano stato stata stati state gia",
		temporal: "ieri oggi domani dopodomani stasera stamattina stanotte lunedi martedi mercoledi giovedi venerdi sabato domenica weekend " +
			"mattin~ pomeriggio sera serata notte alba estate inverno autunno primavera natale pasqua capodanno ferragosto " +
			"minut~ ora ore giorn~ settiman~ mes~ ann~ decenni secol~ prima dopo durante entro scors~ prossim~ subito",
	} {
		for key := range italian.Forms(forms) {
			roles[key] = role{traits: traits}
		}
	}
	return roles
})

// A scope carries traits from word to word through a text.
type scope struct {
	left        [len(reaches)]int // how many more words each reach covers
	next        trait             // for the next word that asserts something
	preposition uint8
	inQuote     bool
}

func (s *scope) startSentence() { *s = scope{next: opensClause, inQuote: s.inQuote} }

// word describes token i, and reports whether it asserts something. It must see the tokens in order.
func (s *scope) word(tokens []italian.Token, i int) (w word, asserts bool) {
	t := tokens[i]
	if t.Gap != " " {
		s.punctuate(t.Gap)
	}
	if t.Is(italian.Connective) || !t.Joined() {
		s.left, s.next = [len(reaches)]int{}, s.next|opensClause
	}
	role := roles()[t.Key]
	w = word{extent: extent{t.Start, t.End()}, key: hash(t.Key), class: t.Class, traits: s.next | role.traits, preposition: s.preposition}
	if role.preposition != 0 || role.traits == coordinated || t.Is(italian.Article) {
		s.preposition, s.next = max(role.preposition, s.preposition), s.next|role.traits
		return w, false
	}
	s.preposition, s.next = 0, role.traits&speaker
	if !t.Is(italian.Function) {
		w.kind = content
	}
	w.sides = italian.Sides(t.Key)
	if s.inQuote {
		w.traits |= quoted
	}
	if t.Is(italian.Month) {
		w.traits |= temporal
	}
	if next := italian.At(tokens, i+1); strings.Contains(next.Gap, ":") || roles()[next.Key].traits == speaker {
		w.traits |= speaker
	}
	own := role.traits&past | ownTraits(t)
	w.traits |= own &^ (negated | denied)
	for r, reach := range reaches {
		if s.left[r] > 0 {
			w.traits |= reach.trait
			if w.kind != grammar {
				s.left[r]--
			}
		}
		if own&reach.trait != 0 && (reach.trait != past || w.kind == grammar) {
			s.left[r] = reach.words
		}
	}
	return w, true
}

func (s *scope) punctuate(gap string) {
	for _, r := range gap {
		switch r {
		case '«', '“':
			s.inQuote = true
		case '»', '”', '\n':
			s.inQuote = false
		case '"':
			// A straight quote opens when a word follows it at once. Counting them would let one stray mark spoil the rest.
			s.inQuote = strings.HasSuffix(gap, `"`)
		}
	}
}

// ownTraits returns what a word's class and ending say.
func ownTraits(t italian.Token) (traits trait) {
	for _, c := range [...]struct {
		class italian.Class
		trait trait
	}{{italian.Negator, negated}, {italian.Denial, denied}, {italian.Hedge, hedged}, {italian.Tentative, tentative}} {
		if t.Is(c.class) {
			traits |= c.trait
		}
	}
	switch {
	case italian.IsConditional(t.Key):
		traits |= hedged
	case endsIn(t.Text, "rà", "ranno", "remo", "rò"):
		traits |= future
	case endsIn(t.Text, "ato", "ata", "ati", "ate", "uto", "uta", "uti", "ito", "ita", "iti", "ava", "eva", "vano", "ò"):
		traits |= past
	case endsIn(t.Text, "are", "ere", "ire", "rsi"):
		traits |= infinitive
	}
	return traits
}

func endsIn(s string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(s, ending) {
			return true
		}
	}
	return false
}
