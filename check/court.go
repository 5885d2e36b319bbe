package check

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"gattina/internal/italian"
)

var courtRule = articleRule("court", "finds a stage of a court case that the article does not give, or gives to someone else", func(p *pair) []fault {
	for h := range p.distinctWords() {
		if stage := stageAt(p.head, h); stage.states && p.head.isAsserted(h) {
			if f, wrong := judgeStage(p, h, stage.stage); wrong {
				return []fault{f}
			}
		}
	}
	return nil
})

// A stage is a step of a court case.
type stage int

const (
	noStage stage = iota
	investigated
	arrested
	tried
	convicted
	acquitted
)

// A stageWord tells of a stage. One that states it, such as "arrestato", can mean nothing else, as "fermato" can.
type stageWord struct {
	stage  stage
	states bool
}

//go:embed data/stages.txt
var stagesFile string

var stageWords = sync.OnceValue(func() map[string]stageWord {
	words, current, last := map[string]stageWord{}, noStage, ""
	for section, line := range italian.Lines(stagesFile) {
		first := section != last
		if last = section; first {
			current++
		}
		for key := range italian.Forms(line) {
			words[key] = stageWord{current, first || words[key].states}
		}
	}
	return words
})

// stageAt returns the stage that token i tells of. It leaves out "arresto cardiaco", "a mio giudizio" and "condanna la violenza".
func stageAt(p *passage, i int) stageWord {
	t, before, next := p.tokens[i], p.at(i-1), p.at(i+1)
	word := stageWords()[t.Key]
	switch t.Key {
	case "arresto":
		if next.IsAny("cardiaco", "cardiocircolatorio", "respiratorio") || p.at(i-2).Key == "battuta" {
			return stageWord{}
		}
	case "giudizio", "processo":
		word.states = before.Key == "a" && next.Key != "di" && !next.Is(italian.Article)
	case "imputato", "imputata", "imputati", "imputate": // as a noun it names anyone whose case is not closed
		word.states = !before.Is(italian.Article)
	case "condanna", "condannano", "condanne":
		word.states = !next.Joined() || next.IsAny("a", "ad", "per", "all") || before.Is(italian.Article)
	}
	return word
}

// isAsserted reports whether token i says that something is so, and does not deny, request, fear or ask it.
func (p *passage) isAsserted(i int) bool {
	_, unreal := p.around(i, 4, 0, true, func(j int) bool {
		request := p.tokens[j].IsAny("chiesto", "chiesta", "chiesti", "chieste", "chiede", "chiedono", "richiesta", "verso", "mandato", "se")
		return j != i && (request || p.negates(j) || p.hedges(j) || p.tokens[j].Is(italian.Denial) && !strings.HasPrefix(p.tokens[j].Key, "rinvi"))
	})
	return !unreal && !p.asks(i)
}

// judgeStage compares the stage at token h of the headline with those of the article.
func judgeStage(p *pair, h int, claimed stage) (fault, bool) {
	var same, others []int
	for i := range p.body.tokens {
		switch word := stageAt(p.body, i); {
		case word.stage == noStage:
		case word.stage == claimed && (!word.states || p.body.isAsserted(i) || claimed == investigated):
			same = append(same, i)
		case word.states && word.stage != claimed && p.body.isAsserted(i), word.states && word.stage == claimed:
			others = append(others, i)
		}
	}
	f := fault{verdict: suspect, kind: Overclaim, at: p.head.extent(h, h), message: stageDiffers}
	person, named := p.head.personNear(h, p.isPersonInHeadline)
	if named {
		key := p.head.tokens[person].Key
		ofSomeoneElse := func(i int) bool { return p.isAboutSomeoneElse(i, key) }
		others = slices.DeleteFunc(others, ofSomeoneElse)
		stated := slices.DeleteFunc(slices.Clone(same), func(i int) bool { return !stageAt(p.body, i).states })
		if len(stated) > 0 && !slices.ContainsFunc(stated, func(i int) bool { return !ofSomeoneElse(i) }) && !p.sharesSentence(same, key, stated) {
			i, _ := p.likeliest(h, stated)
			other, _ := p.body.personNear(i, p.isPersonAt)
			f.kind, f.at, f.evidence = Role, p.head.extent(min(h, person), max(h, person)), p.sentence(i)
			f.message, f.args = stageOfAnother, []any{p.body.tokens[i].Text, p.body.tokens[other].Text, p.head.tokens[person].Text}
			return f, true
		}
	}
	// Words that only hint at an inquiry do not hold against a sentence.
	if len(others) == 0 || slices.ContainsFunc(same, func(i int) bool { return true }) {
		return fault{}, false
	}
	i, likeness := p.likeliest(h, others)
	given := stageAt(p.body, i).stage
	if given == acquitted || claimed == acquitted {
		f.kind = Opposite
	}
	if given != claimed && likeness >= stageLikeness {
		f.verdict = contradicted
	}
	first := i
	if given == claimed || p.body.tokens[i].IsAny("giudizio", "processo") {
		first = max(i-adjectives, 0) // chiesta la condanna, rinviato a giudizio
	}
	f.evidence, f.args = p.sentence(i), []any{p.body.words(first, i), p.head.tokens[h].Text}
	return f, true
}

var stageLikeness = 0.4

// sharesSentence reports whether a person is named beside any of the tokens among, those of except aside.
func (p *pair) sharesSentence(among []int, key string, except []int) bool {
	return slices.ContainsFunc(among, func(i int) bool {
		_, found := p.body.around(i, reach, reach, true, func(j int) bool { return p.body.tokens[j].Key == key })
		_, stated := slices.BinarySearch(except, i)
		return found && !stated
	})
}

// isAboutSomeoneElse reports whether token i of the article is said of a person, and not of the one with that key.
func (p *pair) isAboutSomeoneElse(i int, key string) bool {
	isHim := func(j int) bool { return p.body.tokens[j].Key == key }
	if _, found := p.body.around(i, 2*reach, 2*reach, true, isHim); found {
		return false
	}
	if _, found := p.body.around(i, reach, reach, true, p.isPersonAt); found {
		return true
	}
	_, him := p.body.around(i, 3*reach, 3*reach, false, isHim)
	_, other := p.body.personNear(i, p.isPersonAt)
	return other && !him
}
