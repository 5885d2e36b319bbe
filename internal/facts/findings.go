package facts

import (
	"slices"
	"unicode/utf8"

	"gattina/check"
)

const (
	// accomplice is how much lower a neighbour's log-odds may be, for it to be marked with the most suspect word.
	accomplice = 1.2
	// besideRules is the log-odds that a word needs when the rules have found something else, which may be all that is wrong.
	besideRules = 0.5
)

// findings marks the most suspect words, unless a rule already explains them.
func (o Opinion) findings(language check.Language) []check.Finding {
	blame, found := o.blame(), placeFindings(o.Headline, o.Findings)
	explained := func(i int) bool {
		return slices.ContainsFunc(found, func(f ruled) bool { return f.overlaps(o.Suspects[i].extent) })
	}
	worst := slices.Index(blame, slices.Max(blame))
	if explained(worst) || len(found) > 0 && blame[worst] < besideRules {
		return nil
	}
	// joins reports whether word i is marked, given that one of the two words from word left on is.
	joins := func(i, left int) bool {
		a, b := &o.Suspects[left].word, &o.Suspects[left+1].word
		return !explained(i) && b.traits&opensClause == 0 && (continuesName(a, b) || blame[i] > blame[worst]-accomplice)
	}
	first, last := worst, worst
	for first > 0 && joins(first-1, first-1) {
		first--
	}
	for last+1 < len(blame) && joins(last+1, last) {
		last++
	}
	suspect := o.Suspects[worst]
	kind, evidence := suspect.fault(), suspect.evidence.in(o.Article)
	return []check.Finding{{
		Group: check.Doubt, Kind: kind, Message: messages[kind].in(language),
		Span:     extent{o.Suspects[first].start, o.Suspects[last].end}.in(o.Headline),
		Evidence: evidence.Text, EvidenceStart: evidence.Start, EvidenceEnd: evidence.End,
	}}
}

// Contradictions returns the indexes of the rules' doubts that would be facts if they were sure, and whose words the readers blame too.
func (o Opinion) Contradictions() (indexes []int) {
	if len(o.Suspects) == 0 {
		return nil
	}
	blame := o.blame()
	blamed := slices.Max(blame) - accomplice
	for _, f := range placeFindings(o.Headline, o.Findings) {
		for i, s := range o.Suspects {
			if f.Group == check.Doubt && o.isDecisive(f.Kind, s) && f.overlaps(s.extent) && blame[i] > blamed {
				indexes = append(indexes, f.index)
				break
			}
		}
	}
	return indexes
}

// isDecisive reports whether a rule's finding on a word would settle the matter.
// What a short text merely lacks never does, and nor does a matter of degree or of role.
func (o Opinion) isDecisive(kind check.Kind, s Suspect) bool {
	switch kind {
	case check.Negation, check.Opposite:
		return true
	case check.Number: // If the article has the figure, it has it for something else.
		return o.whole || s.present
	case check.Time: // A day or a season is doubted only where the article names another.
		return o.whole || s.kind != number
	case check.Name:
		return o.whole
	}
	return false
}

// fault names what is wrong with a word, if anything is.
func (s Suspect) fault() check.Kind {
	switch {
	case s.traits&temporal != 0:
		return check.Time
	case s.kind == name && s.present:
		return check.Role
	}
	return check.Unsupported
}

// in returns the extent as a span of s.
func (e extent) in(s string) check.Span {
	start, text := utf8.RuneCountInString(s[:e.start]), s[e.start:e.end]
	return check.Span{Text: text, Start: start, End: start + utf8.RuneCountInString(text)}
}

type message struct{ english, italian string }

func (m message) in(language check.Language) string {
	if language == check.Italian {
		return m.italian
	}
	return m.english
}

var messages = map[check.Kind]message{
	check.Time:        {"the article seems to give another time, or none", "l'articolo sembra indicare un altro momento, o nessuno"},
	check.Role:        {"the article has this name, but seemingly in another role", "l'articolo cita questo nome, ma a quanto pare in un altro ruolo"},
	check.Unsupported: {"the article does not seem to say this", "l'articolo non sembra dirlo"},
}
