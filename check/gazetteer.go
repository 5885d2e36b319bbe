package check

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"gattina/internal/italian"
)

// An entity is a place, person or body that has several names.
type entity struct {
	place  bool
	within []*entity // the places that it implies
}

// A phrase is one way to mention an entity.
type phrase struct {
	keys    []string
	capital bool // its first word must have one, to tell Potenza from potenza
	implies bool // it does not name the entity, but lies inside it
	entity  *entity
}

// A gazetteer holds phrases by their first word.
type gazetteer struct{ phrases map[string][]phrase }

func newGazetteer() *gazetteer { return &gazetteer{map[string][]phrase{}} }

var (
	//go:embed data/places.txt
	placesFile string
	//go:embed data/aliases.txt
	aliasesFile string
	//go:embed data/names.txt
	namesFile string
)

var builtin = sync.OnceValue(func() *gazetteer {
	g := newGazetteer()
	read := func(line string) (*entity, string) {
		names, parts, _ := strings.Cut(line, ">")
		list := strings.Split(names, ",")
		return g.add(list, strings.Split(parts, ",")), list[0]
	}
	places := map[string]*entity{}
	for section, line := range italian.Lines(placesFile) {
		e, name := read(line)
		if e.place = true; places[section] != nil {
			e.within = append([]*entity{places[section]}, places[section].within...)
		}
		places[name] = e
	}
	for _, line := range italian.Lines(aliasesFile) {
		read(line)
	}
	return g
})

// knownNames gives the section of data/names.txt that each key is in.
var knownNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for section, line := range italian.Lines(namesFile) {
		for key := range italian.Forms(line) {
			names[key] = section
		}
	}
	return names
})

// add records an entity by its names, and by the names of its parts.
func (g *gazetteer) add(names, parts []string) *entity {
	e := &entity{}
	for i, name := range slices.Concat(names, parts) {
		spellings := []string{name}
		if name = strings.TrimSpace(name); strings.HasSuffix(name, "~") && !strings.Contains(name, " ") {
			spellings = slices.Collect(italian.Forms(name))
		}
		for _, spelling := range spellings {
			p := phrase{implies: i >= len(names), entity: e}
			words := italian.Tokens(spelling)
			if len(words) > 1 && words[0].Is(italian.Article) && !words[0].Capitalised() && words[1].Capitalised() {
				words = words[1:] // "il Cav" is "del Cav" too
			}
			for j, t := range words {
				p.keys = append(p.keys, t.Key)
				p.capital = p.capital || j == 0 && t.Capitalised() && !t.Is(italian.Article)
			}
			if len(p.keys) > 0 {
				g.phrases[p.keys[0]] = append(g.phrases[p.keys[0]], p)
			}
		}
	}
	return e
}

// at yields the phrases that start at token i.
func (g *gazetteer) at(p *passage, i int) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		for _, ph := range g.phrases[p.tokens[i].Key] {
			words := p.tokens[i:min(i+len(ph.keys), len(p.tokens))]
			if ph.capital && len(ph.keys) == 1 && !words[0].Capitalised() {
				continue
			}
			if slices.EqualFunc(words, ph.keys, func(t italian.Token, key string) bool { return t.Key == key }) && !yield(ph) {
				return
			}
		}
	}
}

// mentioned returns the entities that a passage names or implies.
func (g *gazetteer) mentioned(p *passage) map[*entity]bool {
	found := map[*entity]bool{}
	for i := range p.tokens {
		for ph := range g.at(p, i) {
			found[ph.entity] = true
			for _, e := range ph.entity.within {
				found[e] = true
			}
		}
	}
	return found
}

// mentions reports whether the article names or implies an entity of g.
func (p *pair) mentions(g *gazetteer, e *entity) bool {
	if p.mentioned[g] == nil {
		p.mentioned[g] = g.mentioned(p.body)
	}
	return p.mentioned[g][e]
}

// placeAt returns the place that token h of the headline names, or that holds it and is in the article.
func (p *pair) placeAt(h int) (place *entity) {
	for ph := range builtin().at(p.head, h) {
		if ph.entity.place && (!ph.implies || p.mentions(builtin(), ph.entity)) {
			place = ph.entity
		}
	}
	return place
}

// isPlace reports whether the built-in lists have token i as the name or the demonym of a place.
func (p *passage) isPlace(i int) bool {
	for ph := range builtin().at(p, i) {
		if ph.entity.place {
			return true
		}
	}
	return false
}
