package check

import (
	"slices"
	"strings"
	"sync"

	"gattina/internal/italian"
)

// A figure is an amount in its place: what it measures, what it counts, and which way it goes.
type figure struct {
	*italian.Amount
	dimension italian.Dimension

	// The rest is set by [passage.describe].
	described bool
	from, to  int     // the first and last token of its phrase
	previous  *figure // the like figure just before it
	next      *figure // and the one just after
	listed    bool    // it continues a list, and shares the list's verb: "30 bar e 12 forni"
	noun      noun    // what it counts
	fate      noun    // dead, injured or missing, if it counts such people
	sign      int     // +1 for a rise, -1 for a fall
}

// figures returns the passage's figures in order.
func (p *passage) figures() []figure {
	if p.figureAt == nil {
		p.amounts = italian.Amounts(p.text, p.tokens)
		p.allFigures, p.figureAt = make([]figure, len(p.amounts)), make([]*figure, len(p.tokens))
		for i := range p.amounts {
			a := &p.amounts[i]
			p.allFigures[i] = figure{Amount: a, dimension: a.Dimension()}
			for j := a.First; j <= a.Last; j++ {
				p.figureAt[j] = &p.allFigures[i]
			}
		}
	}
	return p.allFigures
}

// longestPhrase is how many words on either side of a figure can say what it is about.
const longestPhrase = 10

// describe finds the words that belong to a figure, and from them what it counts.
func (p *passage) describe(f *figure) *figure {
	if f.described {
		return f
	}
	f.described = true
	f.previous, f.next = p.neighbour(f, f.First, -1), p.neighbour(f, f.Last, +1)
	first, last := max(0, f.First-longestPhrase), min(len(p.tokens)-1, f.Last+longestPhrase)
	if f.previous != nil {
		first = max(first, p.divide(f.previous, f))
	}
	if f.next != nil {
		last = min(last, p.divide(f, f.next)-1)
	}
	for f.to = f.Last; f.to < last && !p.endsPhrase(f.to+1); {
		f.to++
	}
	f.from = f.First
	if f.to == f.Last && f.from > first && p.endsPhrase(f.from) && !p.startsSentence(f.from) { // i contagi (9.172)
		f.from--
	}
	for f.from > first && !p.endsPhrase(f.from) {
		f.from--
	}
	f.listed = f.previous != nil && !p.startsSentence(f.from) && p.continuesList(f)
	f.noun, f.sign = p.counted(f), p.direction(f)
	f.fate = p.fateOf(f)
	return f
}

// endsPhrase is [passage.breaks], but a relative clause stays with its noun: "550 operai che tornano al lavoro".
func (p *passage) endsPhrase(i int) bool {
	t := p.at(i)
	stays := t.IsAny("che", "cui") || t.Key == "invece" && i > 0 && p.figureAt[i-1] != nil // nove invece restano
	return p.breaks(i) && (!t.Joined() || !stays)
}

// neighbour returns the nearest figure like f, going from token i by step: in its sentence, or in the next as "Altri 12".
func (p *passage) neighbour(f *figure, i, step int) *figure {
	crossed := false
	for j := i + step; 0 <= j && j < len(p.tokens) && (j-i)*step <= 2*longestPhrase; j += step {
		crossed = crossed || p.startsSentence(max(j, j-step))
		if other := p.figureAt[j]; other != nil && isComparable(other, f) && (!p.isArticle(other) || p.isVictim(other)) {
			if crossed && !p.isFurther(max(f.First, other.First)) {
				return nil
			}
			return other
		}
	}
	return nil
}

// isLabel reports whether a figure names something, and counts nothing: statale 16, via Roma 18.
func (p *passage) isLabel(f *figure) bool {
	before := p.at(f.First - 1)
	address := before.Capitalised() && p.at(f.First-2).IsAny("via", "viale", "piazza", "corso")
	return p.tokens[f.First].Numeric() && p.tokens[f.First].Joined() && (address || before.IsAny(
		"statale", "provinciale", "linea", "binario", "chilometro", "km", "civico", "magnitudo", "volo", "articolo", "comma", "padiglione", "zona", "fase",
	))
}

// isFurther reports whether the figure at token i counts more of what the one before it does: "altri 40".
func (p *passage) isFurther(i int) bool { return p.at(i-1).IsAny("altri", "altre", "ulteriori") }

// isArticle reports whether a figure is more likely the word "un" than a count, as it is not in "un morto".
func (p *passage) isArticle(f *figure) bool {
	return f.Weak && f.dimension == italian.Count && !nounOf(f.Noun).isFate()
}

// isVictim reports whether a figure counts people right after the word for their fate: "ha ucciso un uomo".
func (p *passage) isVictim(f *figure) bool {
	return nounOf(f.Noun).isPeople() && p.tokens[f.First].Joined() && p.fateAt(f.First-1).isFate()
}

// divide returns the token at which the phrase of figure a gives way to that of b.
func (p *passage) divide(a, b *figure) int {
	for j := b.First; j > a.Last; j-- {
		if p.endsPhrase(j) || p.tokens[j].IsAny("e", "ed") {
			return j
		}
	}
	j := b.First
	for j-1 > a.Last && p.tokens[j-1].Is(italian.Function) {
		j--
	}
	return j
}

// continuesList reports whether a figure opens its phrase, and the phrase has no verb of its own.
func (p *passage) continuesList(f *figure) bool {
	for j := f.from; j <= f.to; j++ {
		t := p.tokens[j]
		isVerb := t.Is(italian.Auxiliary) && !t.Is(italian.Article) || italian.LooksConjugated(t)
		if isVerb || j < f.First && (!t.Is(italian.Function) || t.Is(italian.Connective)) {
			return false
		}
	}
	return true
}

// counted returns a figure's noun. In "550 operai, e altri 40" and "ma 40 sono a casa" the second figure takes that of the first.
func (p *passage) counted(f *figure) noun {
	next := p.at(f.Last + 1)
	contrasted := !f.Weak && next.Joined() && (next.Key == "invece" || next.Is(italian.Auxiliary) && p.at(f.First-1).IsAny("ma", "mentre"))
	if f.Noun == "" && f.previous != nil && (contrasted || p.isFurther(f.First)) {
		return nounOf(f.previous.Noun)
	}
	return nounOf(f.Noun)
}

// fateOf returns what became of the people whom a figure counts, by the nearest word of its phrase that says so.
func (p *passage) fateOf(f *figure) noun {
	if f.dimension != italian.Count || f.noun.section == "things" {
		return noun{}
	}
	// A noun that we do not know may be people, unless a preposition parts it from the word: "12 reparti per i feriti".
	known := f.noun.isNone() || f.noun.isPeople()
	for d := 1; d <= longestPhrase; d++ {
		for _, j := range [...]int{f.Last + d, f.First - d} {
			if j < f.from || j > f.to || !p.fateAt(j).isFate() {
				continue
			}
			if p.at(j-1).IsAny("tra", "fra") && p.at(j+1).Key == "e" { // 37 tra morti e feriti
				return noun{}
			}
			if known || d <= adjectives || !p.hasPreposition(min(j, f.Last), max(j, f.First)) {
				return p.fateAt(j)
			}
		}
	}
	return noun{}
}

// hasPreposition reports whether a preposition or an article stands between two tokens.
func (p *passage) hasPreposition(first, last int) bool {
	return slices.ContainsFunc(p.tokens[first+1:last], func(t italian.Token) bool {
		return t.Is(italian.Function) && !t.Is(italian.Auxiliary|italian.Connective)
	})
}

// adjectives is how far from its figure a noun may stand: "tre nuovi casi".
const adjectives = 2

// fateAt returns the noun at token i, reading "perdere la vita", "costare la vita" and "senza vita" as death.
func (p *passage) fateAt(i int) noun {
	if p.at(i).Key == "vita" && (p.at(i-1).Key == "senza" || strings.HasPrefix(p.at(i-2).Key, "per") || strings.HasPrefix(p.at(i-2).Key, "cost")) {
		return nounOf("morto")
	}
	return nounOf(p.at(i).Key)
}

// tellsOf reports whether the passage has any word for a fate.
func (p *passage) tellsOf(fate noun) bool {
	if p.fates == nil {
		p.fates = map[noun]bool{}
		for i := range p.tokens {
			if n := p.fateAt(i); n.isFate() {
				p.fates[n] = true
			}
		}
	}
	return p.fates[fate]
}

// direction returns the sign of a figure: written, or told as in "sceso del 18%" and "il 18% in più".
func (p *passage) direction(f *figure) int {
	if f.Sign != 0 || f.Form != italian.Cardinal {
		return f.Sign
	}
	for j := f.Last + 1; j < f.to && j <= f.Last+adjectives+1; j++ {
		if f.Unit == italian.Degree && p.tokens[j].IsAny("sopra", "sotto") && (p.at(j+1).Key == "zero" || p.at(j+2).Key == "zero") {
			return signOf(p.tokens[j].Key == "sopra")
		}
		if p.tokens[j].Key == "in" && p.tokens[j+1].IsAny("piu", "meno") {
			return signOf(p.tokens[j+1].Key == "piu")
		}
	}
	of := f.First - 1
	for of > f.from && p.tokens[of].IsAny("il", "l", "lo", "un", "quasi", "oltre", "circa", "ben") {
		of--
	}
	if move := moves()[p.at(of).Key]; move != 0 && f.Unit == italian.Percent && !p.at(f.Last+1).IsAny("dei", "degli", "delle") { // ha perso il 4%
		return move
	}
	if !p.at(of).IsAny("del", "dell", "dello", "di") {
		return 0 // "sceso al 18%" is a level
	}
	if p.at(of-1).Key == "su" {
		return +1
	}
	for j := of - 1; j >= f.from; j-- {
		if trend := italian.Trend(p.tokens[j].Key); trend != 0 {
			return trend
		} else if move := moves()[p.tokens[j].Key]; move != 0 && j == of-1 && f.Unit == italian.Percent {
			return move
		}
	}
	return 0
}

// moves are the words that tell of a rise or a fall only right before a percentage.
var moves = sync.OnceValue(func() map[string]int {
	signs := map[string]int{}
	for sign, line := range map[int]string{
		+1: "guadagn+ recuper+ rimbalz+ rimbalzo avanz+ progresso espansione vol+ rivalut+ superiore superiori",
		-1: "perd^ pers~ perdita ced^ contratt~ contrae contraggono flette flettono precipit+ sprofond+ affond+ tonfo tracollo svalut+ assottigli+ eros~ fren+ inferiore inferiori",
	} {
		for key := range italian.Forms(line) {
			signs[key] = sign
		}
	}
	return signs
})

func signOf(positive bool) int {
	if positive {
		return +1
	}
	return -1
}

// counts reports whether figure f of the passage counts a noun.
func (p *passage) counts(f *figure, n noun) bool {
	if n.isNone() || p.describe(f).noun == n || f.fate == n {
		return !n.isNone()
	}
	if n.isFate() && !f.fate.isNone() || f.Unit != "" {
		return false
	}
	if before := p.at(f.First - 1); isParticiple(before) && p.tokens[f.First].Joined() && nounOf(before.Key) == n { // rimasti intossicati sei clienti
		return true
	}
	first, last := f.Last+1, min(f.Last+adjectives, f.to)
	if f.Form != italian.Ordinal && (f.noun.isNone() || f.noun.isPeople() && n.isPeople()) {
		first, last = f.from, f.to // "i feriti sono tre", "tre persone sono state arrestate"
	}
	return slices.ContainsFunc(p.tokens[first:max(first, last+1)], func(t italian.Token) bool { return nounOf(t.Key) == n })
}

// isParticiple reports whether a word has the ending of a regular past participle in the plural.
func isParticiple(t italian.Token) bool {
	return slices.ContainsFunc([]string{"ati", "ate", "iti", "ite", "uti", "ute"}, func(ending string) bool { return strings.HasSuffix(t.Key, ending) })
}

// wording returns a figure as the passage has it, with its sign.
func (p *passage) wording(f *figure, withUnit bool) string {
	e := extent{f.Start, f.End}
	if withUnit {
		e.end = f.UnitEnd
	}
	if f.Weak && f.Form == italian.Cardinal && f.Unit == "" { // "un" alone says little
		e.end = max(e.end, p.at(f.Last+1).End())
	}
	return [...]string{"-", "", "+"}[f.Sign+1] + strings.Join(strings.Fields(p.slice(e)), " ")
}
