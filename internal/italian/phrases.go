package italian

import (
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
	return slices.Contains([]Unit{"euro", "dollar", "pound", "lira", "franc", "yen", "yuan", "rouble"}, u)
}

// The Size of an amount in days and in years. Time counts seconds.
const (
	Day  = 86400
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

var months = [...]string{"gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"}

var symbols = map[string]Unit{"%": Percent, "€": "euro", "$": "dollar", "£": "pound"}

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
	switch {
	case !ok || b.Form != Cardinal:
		return
	case link == "e" && a.Value >= 1e3 && b.Value == 0.5: // un milione e mezzo
		scale := scales[r.at(a.Last).Key]
		a.Value, a.Step = a.Value+scale/2, max(scale/10, 1)
	case link == "e" && scales[r.at(a.Last).Key] > b.Value && b.Value >= scales[r.at(a.Last).Key]/1e3 && !b.Weak && !isYear(b): // 2 milioni e 300mila
		a.Value, a.Step = a.Value+b.Value, b.Step
	case (link == "su" || link == "ogni") && a.Value < b.Value && b.Value <= 10 && !b.Weak:
		a.setRatio(b.Value)
	case r.at(at).Gap == "/" && r.at(at+1).Gap == "/" && a.Value <= 31 && b.Value >= 1 && b.Value <= 12: // 04/05/2021
		a.Form, a.Noun = Date, months[int(b.Value)-1]
	case link == "-" && isYear(*a) && b.Value < 100: // 2023/24
		return
	case (link == "-" || link == "a" && r.isScore(*a, b)) && a.Value < 200 && b.Value < 200 && b.Unit == "" && r.at(at).Gap != "/" && !r.measured(b):
		a.Form, a.Other, a.Weak = Pair, b.Value, false
	default:
		return
	}
	a.Last = b.Last
}

// isScore tells "vince 2 a 1" from "da 2 a 5" and from "uno a uno".
func (r reader) isScore(a, b Amount) bool {
	return !strings.HasPrefix(r.at(a.First-1).Key, "da") && !a.Weak && a.Step >= 1 && b.Step >= 1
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
		if a.Value > 1 && strings.HasSuffix(next, "i") || strings.HasSuffix(next, "o") && (!after.Joined() || after.Is(Function)) {
			a.setRatio(part.Value)
			a.Last++
		}
		return
	}
	for at := a.Last + 2; at <= a.Last+3 && r.word(at-1) != "" && !r.at(at-1).Is(Function); at++ {
		if link := r.word(at); link == "su" || link == "ogni" {
			if b, ok := r.number(at + 1); ok && b.Form == Cardinal && !b.Weak && a.Value < b.Value && b.Value <= 100 && !r.measured(b) {
				a.Noun = Root(next)
				a.setRatio(b.Value)
				a.Last = b.Last
			}
			return
		}
	}
}

func (a *Amount) setRatio(of float64) {
	a.Value, a.Other, a.Form, a.Unit, a.Weak = 100*a.Value/of, of, Ratio, Percent, false
}

func isYear(a Amount) bool {
	return a.First == a.Last && a.Form == Cardinal && a.Unit == "" && a.Value >= 1000 && a.Value <= 2100 && a.Value == math.Floor(a.Value)
}

// measure finds the unit or the noun of an amount.
func (r reader) measure(a *Amount) {
	first, last := r.at(a.First), r.at(a.Last)
	a.Start, a.End = first.Start, last.End()
	after := strings.TrimLeft(r.text[a.End:min(a.End+8, len(r.text))], " \u00a0\u202f")
	for _, symbol := range [...]string{"%", "€", "$", "£"} {
		if strings.HasPrefix(after, symbol) {
			a.Unit = symbols[symbol]
			a.End += strings.Index(r.text[a.End:], symbol) + len(symbol)
		} else if symbol != "%" && a.Unit == "" && strings.HasSuffix(strings.TrimSuffix(first.Gap, " "), symbol) && !r.at(a.First-1).Numeric() {
			a.Unit = symbols[symbol]
		}
	}
	at := a.Last + 1
	next := r.at(at)
	if strings.HasPrefix(after, "°") {
		if a.Form = Ordinal; next.Key == "c" || strings.TrimSpace(next.Gap) != "°" || next.Is(Function) {
			a.Form, a.Unit = Cardinal, Degree
		}
		next.Gap = strings.TrimPrefix(next.Gap, "°")
	}
	if a.Unit != "" || a.Form == Date || !next.Joined() {
		r.date(a)
		return
	}
	if (next.Key == "di" || next.Key == "d") && (!last.Numeric() && a.Value >= 10 || a.Value >= 1e6 || last.Key == "paio") { // milioni di euro
		at++
		next = r.at(at)
	}
	switch unit := units()[next.Key]; {
	case next.Key == "per" && r.word(at+1) == "cento", next.Key == "punti" && r.word(at+1) == "percentuali":
		a.Unit, a.Weak = Percent, false
		a.Last, a.End = at+1, r.at(at+1).End()
	case next.Key == "anniversario" || next.Key == "compleanno" || next.Key == "candeline":
		a.Form, a.Unit, a.Size = Cardinal, Time, Year
	case next.Is(Month) && a.Value <= 31:
		a.Form, a.Noun, a.UnitEnd = Date, next.Key, next.End()
	case unit.Unit != "" && a.Form == Cardinal:
		a.Unit, a.Size, a.UnitEnd = unit.Unit, unit.Size, next.End()
		a.Weak = a.Weak && a.Value != 0.5
		if strings.ContainsAny(next.Gap, Apostrophes) && at == a.Last+1 { // vent'anni
			a.End = next.End()
		}
		r.remainder(a, at)
	case !next.Is(Function) && !next.Numeric() && next.Key != "":
		a.Noun = Root(next.Key)
		fallthrough
	default:
		r.date(a)
	}
}

// remainder reads what follows the unit at token i in "un anno e mezzo".
func (r reader) remainder(a *Amount, i int) {
	if r.word(i+1) == "e" && irregulars()[r.word(i+2)].Value == 0.5 {
		a.Value, a.Step, a.Weak = a.Value+0.5, 0.5, false
		a.Last, a.End = i+2, r.at(i+2).End()
	}
}

// date marks a year. Four bare digits are one, unless they count a plural noun.
func (r reader) date(a *Amount) {
	first, before := r.at(a.First), r.at(a.First-1)
	if !isYear(*a) || len(first.Key) != 4 {
		return
	}
	dated := before.Is(Month) || slices.Contains([]string{"nel", "del", "dal", "al", "il", "sul", "anno"}, before.Key)
	if dated || a.Value > 1900 && (a.Value != 2000 || a.Noun == "") {
		a.Form, a.Noun, a.Step = Date, "", 1
	}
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
	if a.Bound != Exact {
		return
	}
	i := a.First - 1
	if t := r.at(i); t.Is(Article) || t.Key == "di" || t.Key == "a" || t.Key == "quota" {
		i--
	}
	a.Bound = bounds[r.at(i).Key]
	if r.word(a.Last+1) == "circa" || r.word(a.Last+2) == "circa" {
		a.Bound = About
	}
}

// shareUnits gives the first figure of "tra 2 e 3 milioni di euro" the scale and unit of the second.
func shareUnits(tokens []Token, amounts []Amount) {
	for i := len(amounts) - 2; i >= 0; i-- {
		a, b := &amounts[i], amounts[i+1]
		link := At(tokens, a.Last+1)
		ranged := b.First == a.Last+1 && slices.Contains([]string{"-", "–", "/"}, link.Gap) ||
			b.First-a.Last <= 3 && b.First > a.Last+1 && link.Joined() && At(tokens, b.First-1).Is(Function) &&
				slices.Contains([]string{"e", "a", "o", "ai", "al", "agli", "alle", "all"}, link.Key)
		if !ranged || a.Weak || b.Weak || a.Form != Cardinal || a.Unit != "" || b.Form != Cardinal && (b.Form != Date || b.Noun == "") {
			continue
		}
		a.Unit, a.Size, a.Noun, a.Form = b.Unit, b.Size, b.Noun, b.Form
		_, glued := splitDigits(tokens[b.Last].Key)
		if scale := scales[glued]; scale > 0 && a.Value < 1000 {
			a.Value, a.Step = a.Value*scale, a.Step*scale
		}
	}
}
