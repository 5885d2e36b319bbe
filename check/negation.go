package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

// Of several negated words it gives the last: the verb rather than its subject.
var negationRule = articleRule("negation", "finds a word that one text negates and the other affirms", func(p *pair) (faults []fault) {
	for h := range p.distinctWords() {
		var f fault
		var ok bool
		if negator, negated := p.head.negatorOf(h); negated {
			f, ok = addedNegation(p, negator, h)
		} else {
			f, ok = droppedNegation(p, h)
		}
		if ok && !p.head.asks(h) {
			f.verdict, f.kind = suspect, Negation
			faults = []fault{f}
		}
	}
	return faults
})

// lightVerbs say too little for their negation to be checked.
var lightVerbs = []string{"va", "vanno", "serve", "servono", "basta", "bastano", "sa", "sanno", "sappiamo", "dire", "dice", "bisogna", "riesce", "riescono", "esiste", "significa"}

// addedNegation reports a negated word of the headline that the article only ever affirms.
func addedNegation(p *pair, negator, h int) (fault, bool) {
	t := p.head.tokens[h]
	// An article has many ways to say "senza controlli" or "non esclude".
	vague := t.IsAny(lightVerbs...) || t.Capitalised() || t.Is(italian.Denial) || p.head.tokens[negator].IsAny("senza", "senz", "niente")
	if vague || !denies(p.head, negator, h) || modalOf(p.head, h) == wish || p.refutes() {
		return fault{}, false
	}
	same, opposite := p.bySide(h)
	i, score := p.against(h, same)
	if _, other := p.likeliest(h, opposite); other > score { // "non scende" for "sale"
		return fault{}, false
	}
	agreed := slices.ContainsFunc(same, func(i int) bool {
		_, negative := p.body.around(i, reach, verbGroup, false, p.body.isNegative)
		return negative && p.likeness(h, i) >= score-closeLikeness
	})
	// "Nessun X" and "non un X" set something aside, which an article does in many ways.
	ofVerb := p.head.tokens[negator].IsAny("non", "mai") && asserts(p.body, i)
	if agreed || !p.isSameMatter(h, i, score, someLikeness) || !ofVerb && score < closeLikeness {
		return fault{}, false
	}
	first := i
	for first > i-verbGroup && p.body.at(first-1).Is(italian.Auxiliary) && !p.body.breaks(first) {
		first--
	}
	return fault{at: p.head.extent(negator, h), evidence: p.sentence(i), message: negationAdded, args: []any{p.head.words(negator, h), p.body.words(first, i)}}, true
}

// droppedNegation reports a word that the headline affirms, and the article negates where it speaks of the same thing.
func droppedNegation(p *pair, h int) (fault, bool) {
	_, negative := p.head.around(h, reach, reach, true, p.head.isNegative)
	_, soft := p.head.around(h, verbGroup, 0, true, func(j int) bool { return j != h && p.head.softens(j) })
	own := modalOf(p.head, h)
	label := h == 0 && len(p.head.tokens) > 1 && p.head.breaks(1) // "Covid, un solo caso"
	unfit := label || p.head.isRaised(h) || p.head.tokens[h].Numeric()
	if unfit || negative || soft && own == noModal {
		return fault{}, false
	}
	var negated, affirmed []int
	for _, i := range p.occurrences(h) {
		if italian.IsDerivedNoun(p.body.tokens[i].Key) != italian.IsDerivedNoun(p.head.tokens[h].Key) {
			continue
		}
		if j, ok := p.body.negationOf(i); ok {
			given := modalOf(p.body, i)
			sameModal := given == own || own == noModal && given == ability
			// To name a thing, as in "contro le differenze", is not to say that it is there.
			mentioned := isNoun(p.head, h) && p.body.tokens[j].Key == "non"
			if sameModal && !mentioned && denies(p.body, j, i) && !takesCorrection(p, h, i) {
				negated = append(negated, i)
			}
		} else if _, loosely := p.body.around(i, shortClause, 0, true, p.body.isNegative); !loosely {
			affirmed = append(affirmed, i)
		}
	}
	i, score := p.against(h, negated)
	if _, other := p.likeliest(h, affirmed); !p.isSameMatter(h, i, score, someLikeness) || len(affirmed) > 0 && score < other+closeLikeness {
		return fault{}, false
	}
	negator, _ := p.body.negationOf(i)
	if first, ok := p.body.negatorOf(negator); ok { // non ha mai
		negator = first
	}
	return fault{at: p.head.extent(h, h), evidence: p.sentence(i), message: negationDropped, args: []any{p.body.words(negator, i)}}, true
}

// takesCorrection reports whether the headline goes on from its token h as the article does after
// the "ma" that corrects token i: "cerca lo scontro" for "non cerca il dialogo ma lo scontro".
func takesCorrection(p *pair, h, i int) bool {
	but, found := p.body.around(i, 0, shortClause, false, func(j int) bool { return p.body.tokens[j].IsAny("ma", "bensi") })
	if !found {
		return false
	}
	own := p.headStems[h+1 : min(len(p.headStems), h+1+verbGroup)]
	taken := func(stem int) bool { return stem != 0 && slices.Contains(own, stem) }
	denied, offered := p.bodyStems[i+1:max(i+1, but)], p.bodyStems[but:min(len(p.bodyStems), but+1+verbGroup)]
	return len(denied) > 0 && !slices.ContainsFunc(denied, taken) && slices.ContainsFunc(offered, taken)
}

// asserts reports whether token i can assert something, as an infinitive or a noun after its article does not.
func asserts(p *passage, i int) bool {
	before := p.at(i - 1)
	return !before.Is(italian.Article) && !before.IsAny("di", "a", "da", "per") && !italian.IsDerivedNoun(p.tokens[i].Key)
}

func isNoun(p *passage, i int) bool {
	return p.at(i-1).Is(italian.Article) && p.tokens[i].Joined() && !italian.LooksConjugated(p.tokens[i]) && !p.at(i-2).Is(italian.Auxiliary)
}

// A modal is a verb that takes a negation to itself: "non vuole partire" denies the wish, not the leaving.
type modal int

const (
	noModal modal = iota
	wish
	ability
)

// modalOf returns the modal verb that token i follows.
func modalOf(p *passage, i int) modal {
	if p.at(i-1).IsAny("piu", "mai", "affatto", "ancora", "davvero", "proprio") { // non può più restare
		i--
	}
	switch before := p.at(i - 1); {
	case !before.Is(italian.Auxiliary):
		return noModal
	case strings.HasPrefix(before.Key, "vo") || strings.HasPrefix(before.Key, "vuol"):
		return wish
	case before.IsAny("puo", "possono"):
		return ability
	}
	return noModal
}

// denies reports whether the negator at token j says that what token i names is not so.
// It does not in a purpose ("per non"), a contrast ("non è il primo") or a concession ("nemmeno sul").
func denies(p *passage, j, i int) bool {
	if p.at(j-1).Key == "per" || p.tokens[j].IsAny("nemmeno", "neppure", "neanche") {
		return false
	}
	before := p.at(i - 1)
	if i-2 == j { // "non lo firma", but not "non un caso"
		return !before.Is(italian.Article) || before.Is(italian.Auxiliary)
	}
	corrected := before.IsAny("un", "uno", "una") && (p.at(i+1).IsAny("ma", "bensi") || p.at(i+1).Key == "è" && p.breaks(i+1)) // non è una riforma ma un condono
	return corrected || !before.Is(italian.Article) || !p.at(i-2).IsAny("è", "era") || p.at(i-3).Key == "c"
}
