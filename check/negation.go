package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// breaks reports whether a new clause starts at token i.
func (p *passage) breaks(i int) bool {
	t := p.at(i)
	return t.Is(italian.Connective) || !t.Joined() && strings.ContainsAny(t.Gap, ".…,;:!?()–—|\n") && (!t.Numeric() || len(t.Gap) > 1) || t.Gap == " - "
}

// around returns the nearest token of a class within reach of token i and, if
// inClause, in its clause; else in its sentence. It looks back, then ahead.
func (p *passage) around(i, back, ahead int, inClause bool, is func(j int) bool) (int, bool) {
	stops := func(j int) bool {
		return inClause && p.breaks(j) || p.at(j).Gap != " " && strings.ContainsAny(p.at(j).Gap, ".…!?\n") && !p.at(j).Numeric()
	}
	for j := i; j >= max(0, i-back); j-- {
		if is(j) {
			return j, true
		}
		if stops(j) {
			break
		}
	}
	for j := i + 1; j <= i+ahead && !stops(j); j++ {
		if is(j) {
			return j, true
		}
	}
	return 0, false
}

// idioms follow a negator without denying anything: non solo, senza dubbio.
var idioms = []string{"solo", "soltanto", "solamente", "appena", "dubbio", "dubbi", "caso", "meno", "poco", "pochi", "poche", "ultimo", "altro", "contare", "dimenticare", "profit", "stop", "vax", "precedenti", "sosta", "vita", "fine", "freni", "confini", "limiti", "tempo", "parole", "scampo"}

// lightVerbs say too little for their negation to be checked.
var lightVerbs = []string{"va", "vanno", "serve", "servono", "basta", "bastano", "sa", "sanno", "sappiamo", "dire", "dice", "bisogna", "riesce", "riescono", "esiste", "significa"}

// negates reports whether token i is a negator in earnest.
func (p *passage) negates(i int) bool {
	t := p.at(i)
	if !t.Is(italian.Negator) || t.Key == "ne" && t.Text != "né" && t.Text != "Né" && t.Text != "nè" {
		return false
	}
	next := i + 1
	for next < i+3 && (p.at(next).Is(italian.Auxiliary) || p.at(next).Key == "a" || p.at(next).Key == "un") {
		next++
	}
	before := p.at(i - 1).Key
	return !slices.Contains(idioms, p.at(next).Key) && !slices.Contains([]string{"finche", "se", "da"}, before) && (t.Key != "mai" || before != "come" && before != "che")
}

// negatorOf returns the negator that governs token i: one with only auxiliaries, articles and the like between them.
func (p *passage) negatorOf(i int) (int, bool) {
	for j := i - 1; j >= max(0, i-5) && !p.breaks(j+1); j-- {
		if t := p.tokens[j]; p.negates(j) {
			// In "il più grande mai visto", mai means ever.
			_, superlative := p.around(j, 6, 0, true, func(k int) bool { return slices.Contains([]string{"piu", "primo", "prima", "record"}, p.tokens[k].Key) })
			return j, t.Key != "no" && t.Key != "not" && (t.Key != "mai" || !superlative)
		} else if !t.Is(italian.Auxiliary|italian.Article) && t.Key != "in" && !strings.HasSuffix(t.Key, "mente") {
			break
		}
	}
	return 0, false
}

// isNegative reports whether token i negates, or denies by its meaning.
func (p *passage) isNegative(i int) bool { return p.negates(i) || p.at(i).Is(italian.Denial) }

// negations finds a word that one text negates and the other affirms.
// Of several it gives the last: the verb rather than its subject.
func (p *pair) negations() (faults []fault) {
	for h := range p.distinctWords() {
		var f fault
		var ok bool
		if negator, negated := p.head.negatorOf(h); negated {
			f, ok = p.addedNegation(negator, h)
		} else {
			f, ok = p.droppedNegation(h)
		}
		if ok && !p.head.asks(h) {
			faults = []fault{f}
		}
	}
	return faults
}

// longestQuestion is in bytes.
const longestQuestion = 300

// asks reports whether token i is in a question, which asserts nothing.
func (p *passage) asks(i int) bool {
	rest := prefix(p.text[p.tokens[i].Start:], longestQuestion)
	at := strings.IndexAny(rest, "?.:!")
	return at >= 0 && rest[at] == '?'
}

// addedNegation reports a negated word of the headline that the article only ever affirms.
func (p *pair) addedNegation(negator, h int) (fault, bool) {
	places, opposite := p.bySide(h)
	i, score := p.against(h, places)
	if _, other := p.likeliest(h, opposite); other > score || !p.head.denies(negator, h) || slices.Contains(lightVerbs, p.head.tokens[h].Key) || p.head.tokens[h].Capitalised() || p.head.tokens[h].Is(italian.Denial) {
		return fault{}, false // "non scende" for "sale"; "senza Rossi" for any way to leave him out
	}
	if len(places) == 0 {
		return p.unfoundedNegation(negator, h)
	}
	if slices.ContainsFunc(places, func(i int) bool {
		_, negative := p.body.around(i, 12, 4, false, p.body.isNegative)
		return negative && p.likeness(h, i) >= score-closeLikeness
	}) {
		return fault{}, false
	}
	// "Senza X" and "non un X" set something aside, which an article does in many ways.
	if !slices.Contains([]string{"non", "mai"}, p.head.tokens[negator].Key) && score < closeLikeness || score < 0.4*closeLikeness && (i >= lead || !p.followsClosely(h)) || score <= 0 || !p.body.asserts(i) && score < closeLikeness {
		return fault{}, false
	}
	first := i
	for first > i-3 && p.body.at(first-1).Is(italian.Auxiliary) && !p.body.breaks(first) {
		first--
	}
	return fault{kind: Negation, at: p.head.extent(negator, h), evidence: p.sentence(i), message: negationAdded, args: []any{p.head.words(negator, h), p.body.words(first, i)}}, true
}

// droppedNegation reports a word that the headline affirms, and the article negates where it speaks of the same thing.
func (p *pair) droppedNegation(h int) (fault, bool) {
	_, negative := p.head.around(h, 10, 10, true, p.head.isNegative)
	_, soft := p.head.around(h, 4, 0, true, func(j int) bool { return j != h && p.head.softens(j) })
	if negative || soft || p.head.tokens[h].Capitalised() && !p.head.opens(h) {
		return fault{}, false
	}
	var negated, affirmed []int
	for _, i := range p.echoes(h) {
		if j, ok := p.body.governed(i); ok {
			if p.body.denies(j, i) {
				negated = append(negated, i)
			}
		} else if _, loosely := p.body.around(i, 6, 0, true, p.body.isNegative); !loosely && isDerivedNoun(p.body.tokens[i].Key) == isDerivedNoun(p.head.tokens[h].Key) {
			affirmed = append(affirmed, i)
		}
	}
	i, score := p.against(h, negated)
	if _, other := p.likeliest(h, affirmed); score <= 0 || score < 0.4*closeLikeness && (i >= lead || !p.followsClosely(h)) || len(affirmed) > 0 && score < other+closeLikeness {
		return fault{}, false
	}
	negator, _ := p.body.governed(i)
	if first, ok := p.body.negatorOf(negator); ok { // non ha mai
		negator = first
	}
	return fault{kind: Negation, at: p.head.extent(h, h), evidence: p.sentence(i), message: negationDropped, args: []any{p.body.words(negator, i)}}, true
}

// asserts reports whether token i can assert something, as an infinitive or a noun after its article does not.
func (p *passage) asserts(i int) bool {
	before := p.at(i - 1)
	return !before.Is(italian.Article) && !slices.Contains([]string{"di", "a", "da", "per"}, before.Key) && !isDerivedNoun(p.tokens[i].Key)
}

// denies reports whether the negator at token j says that what token i names is not so. It does
// not in a purpose ("per non"), a wish ("non vuole"), a contrast ("non è il primo") or a concession ("nemmeno sul").
func (p *passage) denies(j, i int) bool {
	negator := p.tokens[j].Key
	if p.at(j-1).Key == "per" || slices.Contains([]string{"nemmeno", "neppure", "neanche"}, negator) {
		return false
	}
	for _, t := range p.tokens[j:i] {
		if strings.HasPrefix(t.Key, "vo") && t.Is(italian.Auxiliary) || t.Key == "vuole" {
			return false
		}
	}
	copula := p.at(i-2).Key == "è" || p.at(i-2).Key == "era" || i-2 == j
	return !copula || !p.at(i-1).Is(italian.Article) || p.at(i-1).Is(italian.Auxiliary) && i-2 == j || p.at(i-3).Key == "c"
}

// isDerivedNoun tells "convocazione", which asserts nothing, from the verb that shares its stem.
func isDerivedNoun(key string) bool {
	root := italian.Root(key)
	return strings.HasSuffix(root, "zion") || strings.HasSuffix(root, "ment")
}

// unfoundedNegation reports a negated verb that the article words otherwise, if it denies nothing where it speaks of the same thing.
func (p *pair) unfoundedNegation(negator, h int) (fault, bool) {
	if p.head.tokens[negator].Key != "non" || p.quoted[h] || p.head.opens(negator) || !p.followsClosely(h) {
		return fault{}, false
	}
	for i := range p.body.tokens {
		if p.body.isNegative(i) && p.likeness(h, i) >= 0.5*closeLikeness {
			return fault{}, false
		}
	}
	return fault{kind: Negation, at: p.head.extent(negator, h), evidence: p.closest(h), message: negationUnfounded, args: []any{p.head.words(negator, h)}}, true
}

// governed is negatorOf, and also finds a negative subject: "nessun crimine resterà impunito".
func (p *passage) governed(i int) (int, bool) {
	if j, ok := p.negatorOf(i); ok {
		return j, true
	}
	return p.around(i, 6, 0, true, func(j int) bool {
		return strings.HasPrefix(p.tokens[j].Key, "nessun") && (j == 0 || p.breaks(j) || p.at(j-1).Is(italian.Connective)) && p.negates(j)
	})
}
