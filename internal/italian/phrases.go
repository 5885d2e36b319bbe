package italian

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Unit is a dimension in which amounts can be compared. data/units.txt lists them all.
type Unit string

// The units that have rules of their own.
const (
	Percent Unit = "percent"
	Time    Unit = "time"
	Degree  Unit = "degree"
)

// IsMoney reports whether the unit is a currency.
func (u Unit) IsMoney() bool {
	switch u {
	case "euro", "dollar", "pound", "lira", "franc", "yen", "yuan", "rouble":
		return true
	}
	return false
}

// The Size of an amount in hours, days and years. Time counts seconds.
const (
	Hour = 3600
	Day  = 24 * Hour
	Year = 365.25 * Day
)

//go:embed data/units.txt
var unitsFile string

var units = sync.OnceValue(func() map[string]Amount {
	units := map[string]Amount{}
	for _, line := range Lines(unitsFile) {
		fields := strings.Fields(line)
		size, _ := strconv.ParseFloat(fields[1], 64)
		for _, spelling := range fields[2:] {
			units[spelling] = Amount{Unit: Unit(fields[0]), Size: size}
		}
	}
	return units
})

func isUnit(key string) bool { return units()[key].Unit != "" }

var symbols = [...]struct {
	sign string
	unit Unit
}{{"%", Percent}, {"€", "euro"}, {"$", "dollar"}, {"£", "pound"}}

// combine joins a number with the one after it, where the two state one amount.
func (r reader) combine(a *Amount) {
	if a.Form != Cardinal || a.Unit != "" {
		return
	}
	link, at := r.word(a.Last+1), a.Last+2
	if gap := r.at(a.Last + 1).Gap; gap == "-" || gap == "–" || gap == "/" {
		link, at = "-", a.Last+1
	} else if r.word(at) == "" {
		link = ""
	}
	if !slices.Contains([]string{"e", "su", "ogni", "-", "a"}, link) {
		r.fraction(a)
		return
	}
	b, ok := r.number(at)
	scale := scales[r.at(a.Last).Key]
	switch {
	case !ok || b.Form != Cardinal:
		return
	case link == "e" && a.Value >= 1e3 && b.Value == 0.5: // un milione e mezzo
		a.Value, a.Step = a.Value+scale/2, max(scale/10, 1)
	case link == "e" && isRemainder(b, scale): // 2 milioni e 300mila
		a.Value, a.Step = a.Value+b.Value, b.Step
	case (link == "su" || link == "ogni") && isSmallRatio(*a, b):
		a.setRatio(b.Value)
	case r.isNumericDate(*a, b):
		a.Form, a.Other = Date, b.Value
	case (link == "-" || link == "a") && r.isScore(*a, b):
		a.Form, a.Other, a.Weak = Pair, b.Value, false
	default:
		return
	}
	a.Last = b.Last
}

// isRemainder reports whether b fills the three places below a scale such as a million.
func isRemainder(b Amount, scale float64) bool {
	return scale/1e3 <= b.Value && b.Value < scale && !b.Weak && !isYear(b)
}

// isSmallRatio tells "uno su tre" from "30 su 120", whose figures are both counts.
func isSmallRatio(a, b Amount) bool { return a.Value < b.Value && b.Value <= 10 && !b.Weak }

// highestScore is above what any team scores in a match, at basketball too.
const highestScore = 200

// isScore tells "2-1" and "vince 2 a 1" from "da 2 a 5", "uno a uno", "6/9" and "2-3 anni".
func (r reader) isScore(a, b Amount) bool {
	if max(a.Value, b.Value) >= highestScore || b.Unit != "" || r.at(b.First).Gap == "/" || r.measured(b) {
		return false
	}
	dashed, whole := b.First == a.Last+1, a.Step >= 1 && b.Step >= 1
	meant := !a.Weak || r.at(a.First).IsAny("uno", "zero") && a.Value != b.Value && !r.counts(b) // uno a tre
	return dashed || whole && meant && !strings.HasPrefix(r.at(a.First-1).Key, "da")
}

// measured reports whether a unit, a month or a percent sign follows a.
func (r reader) measured(a Amount) bool {
	r.measure(&a)
	return a.Unit != "" || a.Form == Date
}

// fraction reads "due terzi" and "un italiano su tre".
func (r reader) fraction(a *Amount) {
	if a.Value < 1 || a.Value > 9 {
		return
	}
	next := r.word(a.Last + 1)
	if part := irregulars()[next]; part.Form == Ordinal && part.Value > max(a.Value, 2) {
		after := r.at(a.Last + 2)
		plural, standsAlone := a.Value > 1 && strings.HasSuffix(next, "i"), !after.Joined() || after.Is(Function)
		if plural || strings.HasSuffix(next, "o") && standsAlone {
			a.setRatio(part.Value)
			a.Last++
			r.partOfUnit(a)
		}
		return
	}
	for at := a.Last + 2; at <= a.Last+3 && r.word(at-1) != "" && !r.at(at-1).Is(Function); at++ {
		if link := r.word(at); link == "su" || link == "ogni" {
			if b, ok := r.number(at + 1); ok && r.isWhole(b, *a) {
				a.Noun = next
				a.setRatio(b.Value)
				a.Last = b.Last
			}
			return
		}
	}
}

// isWhole reports whether b is the whole of which a is a share.
func (r reader) isWhole(b, a Amount) bool {
	return b.Form == Cardinal && !b.Weak && a.Value < b.Value && b.Value <= 100 && !r.measured(b)
}

// partOfUnit turns the ratio in "un quarto d'ora" or "tre quarti di milione" into a plain amount.
func (r reader) partOfUnit(a *Amount) {
	if !r.at(a.Last+1).IsAny("di", "d") {
		return
	}
	share, whole := a.Value/100, r.word(a.Last+2)
	if unit := units()[whole]; unit.Unit != "" {
		*a = Amount{Value: share, Step: share, Unit: unit.Unit, Size: unit.Size, First: a.First, Last: a.Last + 2}
	} else if whole == "punto" {
		*a = Amount{Value: share, Step: share, Unit: Percent, Size: 1, First: a.First, Last: a.Last + 2}
	} else if scale := scales[whole]; scale > 0 {
		*a = Amount{Value: share * scale, Step: scale / 10, Size: 1, Bound: About, First: a.First, Last: a.Last + 2}
	}
}

func (a *Amount) setRatio(of float64) {
	a.Value, a.Other, a.Form, a.Unit, a.Weak = 100*a.Value/of, of, Ratio, Percent, false
}

// percentPhrases are the units of two words, with their size in percent.
var percentPhrases = map[string]float64{
	"per cento": 1, "punti percentuali": 1, "punto percentuale": 1,
	"punti base": 0.01, "punto base": 0.01, "basis point": 0.01, "basis points": 0.01,
}

// measure finds the unit or the noun of an amount.
func (r reader) measure(a *Amount) {
	a.End = r.at(a.Last).End()
	at := a.Last + 1
	next := r.at(at)
	if r.symbol(a) == "°" {
		next.Gap = strings.TrimPrefix(next.Gap, "°")
	}
	if a.Unit != "" || a.Form == Date || r.date(a, next) || !next.Joined() {
		return
	}
	if next.IsAny("di", "d") && r.takesOf(*a) {
		at++
		next = r.at(at)
	}
	switch unit, words := units()[next.Key], next.Key+" "+r.word(at+1); {
	case percentPhrases[words] > 0:
		a.Unit, a.Size, a.Weak, a.Last, a.End = Percent, percentPhrases[words], false, at+1, r.at(at+1).End()
	case next.IsAny("punto", "punti") && a.Value != math.Floor(a.Value): // no game gives half points
		a.Unit, a.Weak, a.UnitEnd = Percent, false, next.End()
	case next.IsAny("anniversario", "compleanno", "candeline"):
		a.Form, a.Unit, a.Size = Cardinal, Time, Year
	case unit.Unit != "" && a.Form == Cardinal:
		a.Unit, a.Size, a.UnitEnd = unit.Unit, unit.Size, next.End()
		a.Weak = a.Weak && a.Value != 0.5 || r.word(at+1) == "su" // 24 ore su 24
		if elides(next) && at == a.Last+1 {                       // vent'anni
			a.End = next.End()
		}
		r.remainder(a, at)
	case r.isNoun(*a, at):
		a.Noun = next.Key
	}
}

// symbol reads a sign such as % or € on either side of an amount, and returns the one after it.
func (r reader) symbol(a *Amount) string {
	next, before := r.at(a.Last+1), strings.TrimSuffix(r.at(a.First).Gap, " ")
	after := strings.TrimLeft(r.text[a.End:min(a.End+8, len(r.text))], " \u00a0\u202f")
	if strings.HasPrefix(after, "°") {
		first := a.Value == 1 && monthOf(next) > 0
		if a.Form = Ordinal; !first && (next.Key == "c" || strings.TrimSpace(next.Gap) != "°" || next.Is(Function)) {
			a.Form, a.Unit = Cardinal, Degree
		}
		return "°"
	}
	for _, s := range symbols {
		if strings.HasPrefix(after, s.sign) {
			a.Unit = s.unit
			a.End += strings.Index(r.text[a.End:], s.sign) + len(s.sign)
			return s.sign
		}
		if s.unit != Percent && a.Unit == "" && strings.HasSuffix(before, s.sign) && !r.at(a.First-1).Numeric() {
			a.Unit = s.unit
		}
	}
	return ""
}

// takesOf reports whether "di" stands between an amount and what it counts: milioni di euro, una decina di case.
func (r reader) takesOf(a Amount) bool {
	last := r.at(a.Last)
	return scales[last.Key] > 0 || a.Bound != Exact || last.Key == "paio"
}

// isNoun reports whether token i can be what an amount counts.
func (r reader) isNoun(a Amount, i int) bool {
	t := r.at(i)
	switch {
	case t.Key == "" || t.Is(Function) || t.Numeric():
		return false
	case a.Form == Ordinal || a.Value <= 1 || a.Weak:
		return true
	case i == a.Last+1 && scales[r.at(a.Last).Key] >= 1e6: // 12 milioni investiti
		return false
	}
	return looksPlural(t)
}

// looksPlural reports whether a word can be a plural noun. Loan words and those with a final accent never change.
func looksPlural(t Token) bool {
	return !strings.HasSuffix(t.Lower, "a") && !strings.HasSuffix(t.Lower, "o") ||
		t.IsAny("auto", "moto", "foto", "video", "radio", "cinema", "paia", "uova", "dita", "braccia", "ossa", "mura", "ultra", "kilo")
}

// remainder reads what follows the unit at token i in "un anno e mezzo" and "due anni e sei mesi".
func (r reader) remainder(a *Amount, i int) {
	if r.word(i+1) != "e" {
		return
	}
	rest, ok := r.number(i + 2)
	switch unit := units()[r.word(rest.Last+1)]; {
	case !ok:
		return
	case rest.Value == 0.5:
		a.Value, a.Step, a.Last = a.Value+0.5, 0.5, rest.Last
	case a.Size == Hour && r.at(rest.Last+1).IsAny("quarto", "quarti"):
		a.Value, a.Step, a.Last = a.Value+rest.Value/4, 0.25, rest.Last+1
	case a.Size == Hour && inRange(rest.Value, 5, 59) && !r.counts(rest): // un'ora e venti
		a.Value, a.Step, a.Last = a.Value+rest.Value/60, 1.0/60, rest.Last
	case a.Unit == Time && unit.Unit == Time && rest.Value*unit.Size < a.Size:
		a.Value, a.Step, a.Last = a.Value+rest.Value*unit.Size/a.Size, unit.Size/a.Size, rest.Last+1
	default:
		return
	}
	a.Weak, a.End = false, r.at(a.Last).End()
}

var bounds = map[string]Bound{
	"circa": About, "intorno": About, "attorno": About, "sui": About, "verso": About,
	"oltre": Over, "almeno": Over, "piu": Over, "sopra": Over, "supera": Over, "superano": Over, "superato": Over, "superati": Over, "superiore": Over, "over": Over, "sfonda": Over,
	"quasi": Under, "meno": Under, "sotto": Under, "sfiora": Under, "sfiorano": Under, "inferiore": Under, "under": Under, "vicino": Under,
}

// qualify reads the sign of an amount, and the words before it that make it inexact.
func (r reader) qualify(a *Amount) {
	first := r.at(a.First)
	if lead := strings.TrimRight(first.Gap, "+-−–"); first.Numeric() && lead != first.Gap && (lead != "" || a.First == 0) {
		if a.Sign = -1; strings.HasSuffix(first.Gap, "+") {
			a.Sign = 1
		}
	}
	if word := r.at(a.First - 1); word.IsAny("piu", "meno") && r.at(a.First-2).Key == "un" { // segna un più 8%
		if a.Sign = -1; word.Key == "piu" {
			a.Sign = 1
		}
		return
	}
	if a.Bound != Exact && first.Key != "meta" || a.Form == Clock {
		return
	}
	i := a.First - 1
	if t := r.at(i); t.Is(Article) || t.Key == "di" || t.Key == "a" || t.Key == "quota" {
		i--
	}
	a.Bound = cmp.Or(bounds[r.at(i).Key], a.Bound)
	if r.word(a.Last+1) == "circa" || r.word(a.Last+2) == "circa" {
		a.Bound = About
	}
}

// shareUnits gives the first figure of "tra 2 e 3 milioni di euro" the scale and unit of the second.
func shareUnits(tokens []Token, amounts []Amount) {
	for i := len(amounts) - 2; i >= 0; i-- {
		a, b := &amounts[i], &amounts[i+1]
		if a.Weak && a.Value != 6 || b.Weak || !isRange(tokens, a, b) {
			continue
		}
		if b.Form == Date && (a.IsBare() || a.Form == Date && a.Other == 0) {
			a.Form, a.Other = Date, b.Other
		}
		if !a.IsBare() || b.Form != Cardinal {
			continue
		}
		a.Unit, a.Size, a.Noun = b.Unit, b.Size, b.Noun
		_, glued := splitDigits(tokens[b.Last].Key)
		if scale := scales[glued]; scale > 0 && a.Value < 1000 {
			a.Value, a.Step = a.Value*scale, a.Step*scale
		}
	}
}

// isRange reports whether only a dash, or words such as "e", "ai" and "e domenica", stand between two amounts.
func isRange(tokens []Token, a, b *Amount) bool {
	link, last := At(tokens, a.Last+1), At(tokens, b.First-1)
	switch between := b.First - a.Last - 1; {
	case between == 0:
		return slices.Contains([]string{"-", "–", "/"}, link.Gap)
	case between > 2 || !link.Joined():
		return false
	}
	return link.IsAny("e", "ed", "a", "o", "ai", "al", "agli", "alle", "all") && (last.Is(Function) || IsWeekday(last))
}
