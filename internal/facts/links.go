package facts

import "slices"

// A Relation says what became of a headline when one word took another's place.
type Relation uint8

// The relations.
const (
	Synonym  Relation = iota // it stayed true
	Opposite                 // it said the opposite
	Distinct                 // it became false in another way
	Stronger                 // it claimed too much: the first word says more than the second
	Weaker                   // the same, seen from the other word
	relations
)

// A Link joins two stems of a [Vocabulary], by their indexes.
type Link struct {
	From, To uint16
	Relation Relation
	Count    uint8 // of the headlines that showed it
}

// A bond says how strongly each relation holds between two words.
type bond struct {
	direct [relations]float32
	// through sums the paths of two links: a synonym's synonym adds, and a synonym's opposite takes away.
	through float32
}

func (v *Vocabulary) linksOf(from uint16) []Link {
	first, _ := slices.BinarySearchFunc(v.Links, from, func(l Link, from uint16) int { return int(l.From) - int(from) })
	end := first
	for end < len(v.Links) && v.Links[end].From == from {
		end++
	}
	return v.Links[first:end]
}

// strength rises from a half, for a link that was seen once, towards 1.
func (l Link) strength() float32 { return float32(l.Count) / (float32(l.Count) + 1) }

// bonds relates a term to those of the evidence. slots has the place, from 1, of each of those by its index in the vocabulary.
func (v *Vocabulary) bonds(t *term, slots []uint16, into []bond) {
	clear(into)
	if t.meaning == nil {
		return
	}
	signs := [relations]float32{Synonym: 1, Opposite: -1}
	for _, first := range v.linksOf(t.index) {
		into[slots[first.To]].direct[first.Relation] = first.strength()
		if first.Relation > Opposite {
			continue
		}
		for _, second := range v.linksOf(first.To) {
			into[slots[second.To]].through += signs[first.Relation] * first.strength() * signs[second.Relation] * second.strength()
		}
	}
}
