package check

import (
	_ "embed"
	"sync"

	"gattina/internal/italian"
)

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

// followsStage reports whether token i names the person in "indagato Rossi" or "manette per Rossi".
func (p *passage) followsStage(i int) bool {
	if p.at(i-1).Key == "per" || p.at(i-1).Key == "a" && p.at(i-2).Key == "garanzia" {
		i--
	}
	return i > 0 && p.tokens[i].Joined() && p.stageAt(i-1).states
}

// stageAt returns the stage that token i tells of. It leaves out "arresto cardiaco", "a mio giudizio" and "condanna la violenza".
func (p *passage) stageAt(i int) stageWord {
	t, before, next := p.tokens[i], p.at(i-1), p.at(i+1)
	word := stageWords()[t.Key]
	switch t.Key {
	case "arresto":
		if next.IsAny("cardiaco", "cardiocircolatorio", "respiratorio") || p.at(i-2).Key == "battuta" {
			return stageWord{}
		}
	case "giudizio", "processo":
		word.states = before.IsAny("a", "sotto") && next.Key != "di" && !next.Is(italian.Article)
	case "imputato", "imputata", "imputati", "imputate": // as a noun it names anyone whose case is not closed
		word.states = !before.Is(italian.Article)
	case "inchiesta", "indagine":
		word.states = before.Key == "sotto" && next.Joined() && next.Capitalised()
	case "sbarra", "sbarre":
		word.states = before.Key == "alla" || p.at(i-2).Key == "dietro"
	case "fermato", "fermata", "catturato", "catturata": // before a name or by the police, and not "la fermata Duomo"
		byPolice := next.IsAny("dai", "dalla", "dagli") && p.at(i+2).IsAny("carabinieri", "polizia", "agenti", "finanza", "finanzieri")
		word.states = next.Joined() && next.Capitalised() && p.breaks(i) || before.Capitalised() && byPolice
	case "garanzia":
		word.states = p.at(i-2).IsAny("avviso", "avvisi", "informazione")
	case "patteggia", "patteggiano", "patteggiato":
		word.states = true
	case "carcere", "domiciliari", "cella", "prigione", "galera":
		word.states = before.IsAny("in", "ai") && (p.at(i-2).Capitalised() || p.at(i-2).IsAny("finisce", "finito", "finita", "va") || p.breaks(i-1)) ||
			p.breaks(i) && next.Key == "per" && p.at(i+2).Capitalised() // carcere per Rossi
	case "colpevole":
		word.states = before.Capitalised() && t.Joined() || before.IsAny("dichiarato", "dichiarata", "riconosciuto", "riconosciuta", "giudicato", "giudicata")
	case "condanna", "condannano", "condanne":
		word.states = !next.Joined() || next.IsAny("a", "ad", "per", "all") || before.Is(italian.Article)
	}
	return word
}
