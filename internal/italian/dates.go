package italian

import (
	"math"
	"slices"
	"strings"
)

var (
	months   = []string{"gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"}
	weekdays = []string{"lunedi", "martedi", "mercoledi", "giovedi", "venerdi", "sabato", "domenica"}
)

// abbreviates reports whether a word is name, or its first three or four letters: set, sett.
func abbreviates(t Token, name string) bool {
	return t.Key == name || (len(t.Lower) == 3 || len(t.Lower) == 4) && strings.HasPrefix(name, t.Lower)
}

// monthOf returns the month, from 1, that a word names or abbreviates, or 0.
func monthOf(t Token) int {
	if len(t.Key) < 3 {
		return 0
	}
	return 1 + slices.IndexFunc(months, func(month string) bool { return abbreviates(t, month) })
}

// IsWeekday reports whether a word names or abbreviates a day of the week.
func IsWeekday(t Token) bool { return len(t.Key) >= 3 && weekdayOf(t) >= 0 }

// weekdayOf returns the day, from 0 for Monday, that a word names or abbreviates, or -1.
func weekdayOf(t Token) int {
	return slices.IndexFunc(weekdays, func(day string) bool { return abbreviates(t, day) })
}

func isDay(a Amount) bool { return 1 <= a.Value && a.Value <= 31 && a.Value == math.Floor(a.Value) }

func isYear(a Amount) bool {
	return a.First == a.Last && a.Form == Cardinal && a.Unit == "" && inRange(a.Value, 1000, 2100)
}

// inRange reports whether v is a whole number from low to high.
func inRange(v, low, high float64) bool { return low <= v && v <= high && v == math.Floor(v) }

// isNumericDate reports whether a and b are the day and the month of 04/05/2021.
func (r reader) isNumericDate(a, b Amount) bool {
	return r.at(b.First).Gap == "/" && r.at(b.First+1).Gap == "/" && isDay(a) && inRange(b.Value, 1, 12)
}

// date marks a day of the month or a year, given the word after it, and reports whether it did.
func (r reader) date(a *Amount, next Token) bool {
	before := r.at(a.First - 1)
	afterWeekday := IsWeekday(before) && r.at(a.First).Numeric() && r.at(a.First).Joined()
	counts := next.Joined() && (isUnit(next.Key) || r.isNoun(*a, a.Last+1))
	switch {
	case isYear(*a) && len(r.at(a.First).Key) == 4:
		return r.year(a, next)
	case !isDay(*a) || a.Form == Pair:
		return false
	case next.Key == "di" && r.at(a.Last+2).Is(Month) && r.at(a.First).Numeric() && (afterWeekday || before.Is(Article)): // il 15 di dicembre
		a.Form, a.Other, a.UnitEnd = Date, float64(monthOf(r.at(a.Last+2))), r.at(a.Last+2).End()
	case next.Joined() && monthOf(next) > 0 && (next.Key != "set" || afterWeekday || before.Is(Article)): // not "in tre set"
		if a.Weak && a.Form == Cardinal { // un marzo piovoso
			return false
		}
		a.Form, a.Other, a.Weak, a.UnitEnd = Date, float64(monthOf(next)), false, next.End()
	case afterWeekday && !counts && r.word(a.Last+1)+r.word(a.Last+2) != "percento":
		a.Form = Date
	}
	return a.Form == Date
}

// year marks four bare digits as a year, unless they count something.
func (r reader) year(a *Amount, next Token) bool {
	before := r.at(a.First - 1)
	dated := before.Is(Month) || before.IsAny("nel", "del", "dal", "al", "il", "sul", "anno")
	measured := next.Joined() && isUnit(next.Key) && next.Key != "anno"
	counts := next.Joined() && r.isNoun(*a, a.Last+1)
	if measured || !dated && (a.Value <= 1900 || a.Value == 2000 && counts) {
		return false
	}
	a.Form, a.Step = CalendarYear, 1
	return true
}

// period reads a century or a decade, and reports whether a is one.
func (r reader) period(a *Amount) bool {
	t, before := r.at(a.First), r.at(a.First-1)
	named := t.Capitalised() || strings.ContainsAny(t.Gap, Apostrophes) // il Trecento, il '300
	named = named || !t.Numeric() && before.IsAny("del", "dell", "nel", "nell")
	hundreds := a.Form == Cardinal && a.Step == 100 && inRange(a.Value, 200, 900)
	switch {
	case a.Form == Period:
	case a.Form == Ordinal && r.at(a.Last+1).IsAny("secolo", "sec"):
		a.Value, a.Step = 100*(a.Value-1), 100
		a.Last++
	case a.Form == Ordinal && before.IsAny("secolo", "sec") && t.AllCapitals():
		a.Value, a.Step = 100*(a.Value-1), 100
	case hundreds && named && a.First > 0 && !r.counts(*a):
		a.Value += 1000
	case before.Key == "anni" && t.Joined() && a.Step == 10 && a.Value < 100:
		a.Value += 1900
	default:
		return false
	}
	a.Form, a.Weak = Period, false
	return true
}

// counts reports whether a unit or a noun follows an amount.
func (r reader) counts(a Amount) bool {
	return r.measured(a) || r.at(a.Last+1).Joined() && r.isNoun(a, a.Last+1)
}

// clock reads a time of day, in figures or in words, and reports whether a is one.
func (r reader) clock(a *Amount) bool {
	if r.quarterTo(a) {
		return true
	}
	if a.Form != Clock {
		if !r.isHour(*a) {
			return false
		}
		a.Form, a.Weak, a.HalfDay = Clock, false, a.Value <= 12
	}
	if a.First == a.Last {
		r.minutes(a)
		a.Weak = a.Weak && a.First == a.Last // mezzogiorno meno un quarto
	}
	if !r.at(a.Last+1).IsAny("di", "del", "della") {
		return true
	}
	switch part := r.word(a.Last + 2); {
	case part == "sera" || part == "pomeriggio" || part == "notte" && a.Value > 6:
		a.Value, a.HalfDay = math.Mod(a.Value, 12)+12, false
	case part == "mattina" || part == "mattino" || part == "notte":
		a.HalfDay = false
	}
	return true
}

// quarterTo reads "a un quarto alle sei", and reports whether a starts it.
func (r reader) quarterTo(a *Amount) bool {
	if r.word(a.Last+1) != "quarto" || r.word(a.Last+2) != "alle" || !r.at(a.First-1).IsAny("a", "ad", "mancava", "manca") {
		return false
	}
	hour, ok := r.number(a.Last + 3)
	if !ok || !r.isHour(hour) {
		return false
	}
	*a = Amount{Form: Clock, Value: hour.Value - 1, Other: 45, Step: 1, Size: 1, HalfDay: true, First: a.First, Last: hour.Last}
	return true
}

// isHour tells "alle nove" and "verso le 21" from "alle nove aziende" and "una delle tre".
func (r reader) isHour(a Amount) bool {
	before, earlier := r.at(a.First-1), r.at(a.First-2)
	introduced := before.IsAny("alle", "dalle", "ore") || before.IsAny("all", "dall") && r.at(a.First).Key == "una" ||
		before.IsAny("le", "delle") && earlier.IsAny("verso", "entro", "dopo", "prima", "tra", "fra", "e", "oltre", "per")
	if !introduced || !r.at(a.First).Joined() || a.Unit != "" {
		return false
	}
	sure := before.Key == "ore" || before.Key == "alle" && r.at(a.First-2).Numeric() || earlier.Key == "e" && r.at(a.First-3).Numeric()
	feminine := strings.HasSuffix(r.word(a.Last+1), "e") || strings.HasSuffix(r.word(a.Last+1), "i") || r.word(a.Last+1) == "auto"
	counted := !sure && feminine && r.counts(a)
	return a.Form == Cardinal && inRange(a.Value, 0, 24) && !r.measured(a) && !counted
}

// minutes reads "e mezza", "e un quarto", "e venti" and "meno dieci" after an hour.
func (r reader) minutes(a *Amount) {
	link := r.word(a.Last + 1)
	if link != "e" && link != "meno" {
		return
	}
	m, ok := r.number(a.Last + 2)
	switch {
	case !ok:
		return
	case m.Value == 0.5:
		m.Value = 30
	case r.at(m.Last+1).IsAny("quarto", "quarti"):
		m.Value *= 15
		m.Last++
	case !inRange(m.Value, 5, 59) || r.counts(m):
		return
	}
	if a.Other, a.Last = m.Value, m.Last; link == "meno" {
		a.Value, a.Other = a.Value-1, 60-m.Value
	}
}
