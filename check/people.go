package check

import "gattina/internal/italian"

// isPerson reports whether the article uses a key as someone's surname: after a given name or an office, or as a speaker.
func (p *pair) isPerson(key string) bool {
	if p.surnames == nil {
		p.surnames = map[string]bool{}
		for i, t := range p.body.tokens {
			if t.Capitalised() && p.body.isSurname(i) {
				p.surnames[t.Key] = true
			}
		}
	}
	return p.surnames[key]
}

// isPersonAt reports whether token i of the article is a surname.
func (p *pair) isPersonAt(i int) bool {
	return p.body.tokens[i].Capitalised() && p.isPerson(p.body.tokens[i].Key)
}

func (p *passage) isSurname(i int) bool {
	t, before, next := p.tokens[i], p.at(i-1), p.at(i+1)
	last := !next.Joined() || !next.Capitalised()
	if !last || !t.Joined() || t.Is(italian.Function) || italian.IsRoman(t.Text) {
		return false
	}
	if before.Capitalised() && before.Is(italian.Function) && i > 1 { // De Marchi
		i, before = i-1, p.at(i-2)
	}
	switch introduction := p.at(i - 2); {
	case !before.Capitalised():
		return before.Is(italian.Office | italian.Saying)
	case knownNames()[before.Key] == "given" || before.Is(italian.Office) || introduction.Is(italian.Office|italian.Saying):
		return true
	default: // two names in a row, with no article as a firm has and no preposition as a town has
		bare := !introduction.Is(italian.Function) || !before.Joined() || introduction.Key == "e"
		return bare && p.isProper(i-1) && !p.isPlace(i-1)
	}
}

// isSubject reports whether the name that ends at token i can be a subject, as it cannot in "l'assassino di Rossi" or "il caso Rossi".
func (p *passage) isSubject(i int) bool {
	for last := i; i > max(0, last-shortClause) && p.tokens[i].Joined() && (p.isRaised(i-1) || p.tokens[i-1].Is(italian.Office)); {
		i--
	}
	return !p.tokens[i].Joined() || !p.at(i-1).IsAny(
		"di", "del", "della", "dell", "da", "dal", "dalla", "dall", "a", "ad", "al", "alla", "con", "su", "contro",
		"caso", "omicidio", "delitto", "femminicidio", "processo", "inchiesta",
	)
}

// personNear returns the person of whom token i is said: the nearest subject in its clause, or else before it in its sentence.
func (p *passage) personNear(i int, isPerson func(j int) bool) (int, bool) {
	is := func(j int) bool { return isPerson(j) && p.isSubject(j) }
	if j, ok := p.around(i, reach, reach, true, is); ok {
		return j, true
	}
	return p.around(i, reach, 0, false, is)
}

// standsAsSurname reports whether token i comes where a surname does: after a given name, an office, or a word such as "arrestato".
func (p *passage) standsAsSurname(i int) bool {
	before := p.at(i - 1)
	if i == 0 || !p.tokens[i].Joined() || !p.tokens[i].Capitalised() {
		return false
	}
	return knownNames()[before.Key] == "given" || before.Is(italian.Office) || p.followsStage(i)
}

// followsOffice reports whether token i names the person in "il sindaco Pastore".
func (p *passage) followsOffice(i int) bool {
	before := p.at(i - 1)
	return p.tokens[i].Joined() && before.Is(italian.Office) && !before.Capitalised()
}

// isPersonInHeadline reports whether token h of the headline is a surname of the article.
func (p *pair) isPersonInHeadline(h int) bool {
	return p.head.tokens[h].Capitalised() && p.isPerson(p.head.tokens[h].Key)
}

// headlineSpeaker returns the person to whom the headline gives a quote.
func (p *pair) headlineSpeaker(q quote) (int, bool) {
	if q.first == 0 || !p.head.followsColon(q.first) {
		return p.head.speakerAfter(q, p.isPersonInHeadline)
	}
	// The name must stand alone before the colon, unlike those in "Rossi attacca Bianchi:" and "Rossi a Bianchi:".
	h := q.first - 1
	for j := h - 1; j >= 0 && p.head.tokens[j+1].Joined(); j-- {
		if t := p.head.tokens[j]; !t.Is(italian.Office) && !t.IsAny("il", "la", "l", "ex") && knownNames()[t.Key] != "given" {
			return 0, false
		}
	}
	return h, p.isPersonInHeadline(h)
}

// articleSpeaker returns the person to whom the article gives a quote.
func (p *pair) articleSpeaker(q quote) (int, bool) {
	if q.first == 0 || !p.body.followsColon(q.first) {
		return p.body.speakerAfter(q, p.isPersonAt)
	}
	first, _ := p.body.sentenceAround(q.first - 1)
	for j := first; j < q.first; j++ {
		if p.isPersonAt(j) && p.body.isSubject(j) {
			return j, true
		}
	}
	return 0, false
}

// attribution is the most words from a quote to its speaker: "ha commentato il sindaco di Valdoro Giorgio Maltesi".
const attribution = 10

// speakerAfter returns the person named after a quote, by a verb of saying.
func (p *passage) speakerAfter(q quote, isPerson func(int) bool) (int, bool) {
	said := false
	for j := q.last + 1; j <= q.last+attribution && !p.startsSentence(j); j++ {
		if said && isPerson(j) && p.isSubject(j) {
			return j, true
		}
		said = said || p.tokens[j].Is(italian.Saying)
	}
	return 0, false
}
