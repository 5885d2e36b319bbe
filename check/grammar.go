package check

import (
	"slices"
	"strings"

	"gattina/check/internal/proper"
	"gattina/internal/italian"
)

// startsSentence reports whether a new sentence starts at token i.
func (p *passage) startsSentence(i int) bool {
	t := p.at(i)
	if t.Gap == " " || t.Numeric() && t.Gap == "." { // 1.500
		return false
	}
	return strings.ContainsAny(t.Gap, ".…!?\n")
}

// breaks reports whether a new clause starts at token i.
func (p *passage) breaks(i int) bool {
	switch t := p.at(i); {
	case t.Is(italian.Connective) || t.Gap == " - ":
		return true
	case t.Gap == " " || t.Numeric() && len(t.Gap) == 1 && t.Gap != "\n": // 2,5
		return false
	default:
		return strings.ContainsAny(t.Gap, ".…,;:!?()–—|\n")
	}
}

// longestSentence is how many words on either side of a token can be in its sentence, since a text may have no stops.
const longestSentence = 60

// sentenceAround returns the first and the last token of the sentence that holds token i.
func (p *passage) sentenceAround(i int) (first, last int) {
	for first = i; first > max(0, i-longestSentence) && !p.startsSentence(first); {
		first--
	}
	for last = i; last < i+longestSentence && !p.startsSentence(last+1); {
		last++
	}
	return first, last
}

// around returns the nearest token to token i that passes a test, in its clause if
// inClause and else in its sentence. It looks so many words back, then ahead.
func (p *passage) around(i, back, ahead int, inClause bool, is func(j int) bool) (int, bool) {
	stops := p.startsSentence
	if inClause {
		stops = p.breaks
	}
	for j := i; j >= max(0, i-back); j-- {
		if is(j) {
			return j, true
		}
		if stops(j) {
			break
		}
	}
	for j := i + 1; j <= i+ahead && j < len(p.tokens) && !stops(j); j++ {
		if is(j) {
			return j, true
		}
	}
	return 0, false
}

// longestQuestion is how many bytes ahead a question mark is sought.
const longestQuestion = 300

// asks reports whether token i is in a question, which asserts nothing.
func (p *passage) asks(i int) bool {
	rest := prefix(p.text[p.tokens[i].Start:], longestQuestion)
	at := strings.IndexAny(rest, "?.:!")
	return at >= 0 && rest[at] == '?'
}

// idioms follow a negator without denying anything: non solo, senza dubbio.
var idioms = []string{
	"solo", "soltanto", "solamente", "appena", "dubbio", "dubbi", "caso", "meno", "poco", "pochi", "poche", "ultimo", "altro", "contare", "dimenticare",
	"profit", "stop", "vax", "precedenti", "sosta", "vita", "fine", "freni", "confini", "limiti", "tempo", "parole", "scampo",
}

// negates reports whether token i is a negator in earnest.
func (p *passage) negates(i int) bool {
	t, before := p.at(i), p.at(i-1)
	if !t.Is(italian.Negator) || t.Lower == "ne" || before.IsAny("finche", "se", "da") {
		return false
	}
	next := i + 1
	for next <= i+2 && (p.at(next).Is(italian.Auxiliary) || p.at(next).IsAny("a", "un")) {
		next++
	}
	return !p.at(next).IsAny(idioms...) && (t.Key != "mai" || !before.IsAny("come", "che"))
}

// negatorOf returns the negator that governs token i: one with only auxiliaries, articles and the like between them.
func (p *passage) negatorOf(i int) (int, bool) {
	for j := i - 1; j >= max(0, i-verbGroup-1) && !p.breaks(j+1); j-- {
		if t := p.tokens[j]; p.negates(j) {
			// In "il più grande mai visto", mai means ever.
			_, superlative := p.around(j, shortClause, 0, true, func(k int) bool { return p.tokens[k].IsAny("piu", "primo", "prima", "record") })
			return j, !t.IsAny("no", "not") && (t.Key != "mai" || !superlative)
		} else if !t.Is(italian.Auxiliary|italian.Article) && !t.IsAny("in", "sa", "sanno", "davvero", "proprio", "mica") && !strings.HasSuffix(t.Key, "mente") {
			break
		}
	}
	return 0, false
}

// Lengths, in words.
const (
	verbGroup   = 4 // the little words before a verb: "non si è mai più"
	shortClause = 6 // a subject with its verb: "nessuno dei passeggeri è rimasto"
)

// negationOf is negatorOf, and also finds a negative subject: "nessun crimine resterà impunito".
func (p *passage) negationOf(i int) (int, bool) {
	if j, ok := p.negatorOf(i); ok {
		return j, true
	}
	return p.around(i, shortClause, 0, true, func(j int) bool {
		opensClause := j == 0 || p.breaks(j) || p.at(j-1).Is(italian.Connective)
		return strings.HasPrefix(p.tokens[j].Key, "nessun") && opensClause && p.negates(j)
	})
}

// isNegative reports whether token i negates, or denies by its meaning.
func (p *passage) isNegative(i int) bool { return p.negates(i) || p.at(i).Is(italian.Denial) }

// advising verbs give a wish or advice in the conditional, not a rumour.
var advising = []string{"dovr", "vorr", "bisogner", "baster", "servir", "occorrer", "piacer", "converr"}

// hedges reports whether token i puts what follows in doubt.
func (p *passage) hedges(i int) bool {
	switch t, before := p.at(i), p.at(i-1); {
	case t.Key == "possibile": // "è possibile prenotare" is no doubt
		return p.at(i+1).Key == "che" || before.Is(italian.Article)
	case t.Key == "rischio":
		return before.Key != "a"
	case italian.IsConditional(t.Key):
		return !slices.ContainsFunc(advising, func(verb string) bool { return strings.HasPrefix(t.Key, verb) })
	default:
		return t.Is(italian.Hedge)
	}
}

// softens reports whether token i hedges, or puts a claim in someone else's mouth or in the future.
func (p *passage) softens(i int) bool {
	return p.at(i).Is(italian.Hedge|italian.Tentative) || italian.IsConditional(p.at(i).Key)
}

// isBefore tells "prima del voto" from "prima in classifica".
func (p *passage) isBefore(i int) bool {
	next := p.at(i + 1)
	return p.tokens[i].Key == "prima" && !p.at(i-1).Is(italian.Article) && (next.Key == "che" || next.Is(italian.Function) && next.Key[0] == 'd')
}

// isRaised reports whether token i has a capital that its place does not call for.
func (p *passage) isRaised(i int) bool { return p.tokens[i].Capitalised() && !p.opens(i) }

// isProper reports whether token i looks like a name.
func (p *passage) isProper(i int) bool {
	t := p.tokens[i]
	if !t.Capitalised() || t.Is(italian.Function) {
		return false
	}
	return !italian.IsCommon(t.Key) && (!p.opens(i) || proper.Chance(t.Key) > likelyName)
}

// An end is where a date or a level stands in a range.
type end int

const (
	neitherEnd end = 0
	startEnd   end = -1 // dal 3 maggio, da 200 euro
	finalEnd   end = +1 // fino al 5 maggio, a 250 euro
)

// endAt returns the end of a range that the words before token i make of it.
func (p *passage) endAt(i int) end {
	for j := i - 1; j >= max(0, i-verbGroup) && p.tokens[j+1].Joined(); j-- {
		switch t := p.tokens[j]; {
		case t.IsAny("da", "dal", "dall", "dalle", "dallo", "dai", "dagli"):
			return startEnd
		case t.IsAny("fino", "sino", "entro", "al", "all", "ai", "agli"):
			return finalEnd
		case t.IsAny("a", "ad", "alle"): // "a maggio" is a point in time, unless a range has started
			if italian.Trend(p.at(j-1).Key) != 0 { // sale a 3 euro
				return finalEnd
			}
			if _, ranged := p.around(j, shortClause, 0, true, func(k int) bool { return p.tokens[k].IsAny("da", "dal", "dalle", "fino") }); ranged {
				return finalEnd
			}
			return neitherEnd
		case !t.Is(italian.Article) && !t.IsAny("fine", "meta", "inizio", "prossimo", "circa", "ore") && !t.Is(italian.Month) && !italian.IsWeekday(t):
			return neitherEnd
		}
	}
	return neitherEnd
}

// isDateline reports whether token i starts the date in "ROMA, 30 DIC - ", which tells when the story was filed and nothing else.
func (p *passage) isDateline(i int) bool {
	if i > verbGroup || !p.tokens[i].Numeric() || !strings.Contains(p.tokens[i].Gap, ",") {
		return false
	}
	return strings.ContainsAny(p.at(i+2).Gap+p.at(i+3).Gap, "-–—")
}

// followsArticle reports whether token i is a word after a definite article, as a subject is.
func (p *passage) followsArticle(i int) bool {
	return !p.tokens[i].Is(italian.Function) && p.at(i-1).IsAny("il", "lo", "la", "l", "i", "gli", "le")
}
