package check

import (
	"slices"
	"strings"

	"gattina/internal/italian"
)

var courtRule = articleRule("court", "finds a stage of a court case that the article does not give, or gives to someone else", func(p *pair) []fault {
	for h := range p.distinctWords() {
		if !p.head.stageAt(h).states || !isAsserted(p.head, h) || p.head.asks(h) {
			continue
		}
		r := recordOf(p, h)
		if person, named := p.head.personNear(h, p.isPersonInHeadline); named {
			if f, wrong := r.wrongPerson(person); wrong {
				return []fault{f}
			}
			r.others = slices.DeleteFunc(r.others, func(i int) bool { return r.isAboutSomeoneElse(i, p.head.tokens[person].Key) })
		}
		if f, wrong := r.wrongStage(); wrong {
			return []fault{f}
		}
	}
	return nil
})

// isAsserted reports whether token i says that something is so, and does not deny, request or fear it.
func isAsserted(p *passage, i int) bool {
	_, unreal := p.around(i, verbGroup, 0, true, func(j int) bool {
		t := p.tokens[j]
		denial := t.Is(italian.Denial) && !strings.HasPrefix(t.Key, "rinvi") // rinviato a giudizio
		return j != i && (denial || p.negates(j) || p.hedges(j))
	})
	return !unreal && !isRequested(p, i)
}

// isRequested reports whether token i is only asked for: "ha chiesto il rinvio a giudizio".
func isRequested(p *passage, i int) bool {
	_, found := p.around(i, verbGroup, 0, true, func(j int) bool {
		return p.tokens[j].IsAny("chiesto", "chiesta", "chiesti", "chieste", "chiede", "chiedono", "richiesta", "verso", "mandato")
	})
	return found
}

// A record is what an article says of a stage that token h of the headline claims.
type record struct {
	*pair
	h      int
	stated []int // the tokens that state the stage
	hinted []int // those that may mean it
	others []int // those that state another, or only request or deny this one
}

func recordOf(p *pair, h int) record {
	r, claimed := record{pair: p, h: h}, p.head.stageAt(h).stage
	for i := range p.body.tokens {
		word := p.body.stageAt(i)
		switch same := word.stage == claimed; {
		case !word.states:
			if same && (claimed == investigated || !isRequested(p.body, i)) {
				r.hinted = append(r.hinted, i)
			} else if isSuspicion(p.body, i) {
				r.others = append(r.others, i)
			}
		case same && (claimed == investigated || isAsserted(p.body, i)):
			r.stated = append(r.stated, i)
		case same || isAsserted(p.body, i):
			r.others = append(r.others, i)
		}
	}
	return r
}

// isSuspicion reports whether token i says that someone is accused, which falls short of any later stage.
func isSuspicion(p *passage, i int) bool {
	t := p.tokens[i]
	accused := slices.Contains([]string{"accusat", "denunciat", "sospettat"}, italian.Root(t.Key))
	return accused || t.IsAny("indaga", "indagano") && p.at(i+1).Key == "su" || p.at(i-1).Key == "sotto" && t.IsAny("inchiesta", "indagine", "accusa")
}

// wrongPerson reports a stage that the article states only of people other than the one at token person of the headline.
func (r record) wrongPerson(person int) (fault, bool) {
	name := r.head.tokens[person]
	mayBeHis := func(i int) bool { return !r.isAboutSomeoneElse(i, name.Key) }
	namesHim := func(i int) bool { return r.names(i, name.Key, true) }
	if len(r.stated) == 0 || slices.ContainsFunc(r.stated, mayBeHis) || slices.ContainsFunc(r.hinted, namesHim) {
		return fault{}, false
	}
	i, _ := r.likeliest(r.h, r.stated)
	other, _ := r.body.personNear(i, r.isPersonAt)
	return fault{
		verdict: suspect, kind: Role, at: r.head.extent(min(r.h, person), max(r.h, person)), evidence: r.sentence(i),
		message: stageOfAnother, args: []any{r.body.tokens[i].Text, r.body.tokens[other].Text, name.Text},
	}, true
}

// wrongStage reports a stage that the article never tells of, though it gives another.
func (r record) wrongStage() (fault, bool) {
	i, likeness := r.likeliest(r.h, r.others)
	if len(r.others) == 0 || len(r.stated) > 0 {
		return fault{}, false
	}
	claimed, given := r.head.stageAt(r.h).stage, r.body.stageAt(i).stage
	// A word such as "accusa" fits every stage, and does not undo a verdict.
	if len(r.hinted) > 0 && (claimed != investigated || given < convicted || likeness < closeLikeness) {
		return fault{}, false
	}
	f := fault{verdict: suspect, kind: Overclaim, at: r.head.extent(r.h, r.h), evidence: r.sentence(i), message: stageDiffers}
	if given == acquitted || claimed == acquitted {
		f.kind = Opposite
	}
	if given != claimed && likeness >= someLikeness {
		f.verdict = contradicted
	}
	first := i
	for (given == claimed || given == tried) && first > i-verbGroup && !r.body.breaks(first) && first > 0 {
		first-- // ha chiesto la condanna, è stato rinviato a giudizio
	}
	f.args = []any{r.body.words(first, i), r.head.tokens[r.h].Text}
	return f, true
}

// names reports whether the clause or the sentence of token i of the article has a key.
func (r record) names(i int, key string, inClause bool) bool {
	_, found := r.body.around(i, longestSentence, longestSentence, inClause, func(j int) bool { return r.body.tokens[j].Key == key })
	return found
}

// isAboutSomeoneElse reports whether token i of the article is said of a person, and not of the one with that key.
func (r record) isAboutSomeoneElse(i int, key string) bool {
	other, found := r.body.personNear(i, r.isPersonAt)
	if !found || r.names(i, key, true) {
		return false
	}
	// In "Rossi e Bianchi, entrambi indagati" the nearest name is only one of them.
	return r.names(i, r.body.tokens[other].Key, true) || !r.names(i, key, false)
}
