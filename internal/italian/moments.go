package italian

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Scale is a way to tell when something happens. Each is a section of data/moments.txt.
type Scale string

// The scales.
const (
	InWeek    Scale = "week" // lunedì, weekend
	InYear    Scale = "year" // marzo, estate, Natale
	InDay     Scale = "day"  // alba, sera
	FromToday Scale = "near" // ieri, domani
	Rate      Scale = "rate" // al mese, annuale
	Coming    Scale = "next" // la prossima settimana, il mese prossimo
	Past      Scale = "last" // la scorsa settimana, il mese scorso
)

// A Moment is a stretch of time that words name, from step From to step To of a scale.
type Moment struct {
	Scale       Scale
	From, To    int
	First, Last int  // its tokens
	InFigures   bool // it is a date or a time of day, and so an [Amount] too
}

// Overlaps reports whether two moments of one scale share a step.
func (m Moment) Overlaps(other Moment) bool { return m.holds(other.From) || other.holds(m.From) }

func (m Moment) holds(step int) bool {
	if m.From > m.To {
		return step >= m.From || step <= m.To
	}
	return m.From <= step && step <= m.To
}

//go:embed data/moments.txt
var momentsFile string

var momentWords = sync.OnceValue(func() map[string][]Moment {
	words := map[string][]Moment{}
	for section, line := range Lines(momentsFile) {
		fields := strings.SplitN(line, " ", 3)
		from, _ := strconv.Atoi(fields[0])
		to, _ := strconv.Atoi(fields[1])
		for key := range Forms(fields[2]) {
			words[key] = append(words[key], Moment{Scale: Scale(section), From: from, To: to})
		}
	}
	return words
})

// Moments returns the moments that a text names in words, then those that its amounts give.
func Moments(tokens []Token, amounts []Amount) (moments []Moment) {
	dated := map[int]bool{} // the tokens that follow a day of the month
	timed := map[int]bool{} // and those that start a time of day: mezzogiorno e mezzo
	for _, a := range amounts {
		if a.Form == Clock && !a.Weak {
			timed[a.First] = true
		}
		if a.Form == Date {
			dated[a.Last+1] = true
			before := At(tokens, a.First-1)
			if day := weekdayOf(before); day >= 0 && before.Key != weekdays[day] { // lun 5 mag
				moments = append(moments, Moment{Scale: InWeek, From: day, To: day, First: a.First - 1, Last: a.First - 1})
			}
		}
	}
	for i, t := range tokens {
		if m, ok := momentPhrase(tokens, i); ok {
			moments = append(moments, m)
		}
		for _, m := range momentWords()[t.Key] {
			if m.First, m.Last = i, i; !timed[i] && (m.Scale != InYear || !dated[i]) {
				moments = append(moments, m)
			}
		}
	}
	for _, a := range amounts {
		m := Moment{Scale: InDay, From: int(a.Value) % 24, First: a.First, Last: a.Last, InFigures: true}
		switch {
		case a.Form == Date && a.Other > 0:
			m.Scale, m.From = InYear, int(100*a.Other+a.Value)
			if a.UnitEnd > a.End {
				m.Last++
			}
		case a.Form != Clock || a.Weak:
			continue
		}
		m.To = m.From
		moments = append(moments, m)
	}
	return moments
}

// momentPhrase reads the moment of two words that ends at token i: ogni giorno, al mese, fine settimana.
func momentPhrase(tokens []Token, i int) (Moment, bool) {
	t, before := tokens[i], At(tokens, i-1)
	if before.Key == "fine" && t.Key == "settimana" || before.Key == "week" && t.Key == "end" {
		m := momentWords()["weekend"][0]
		m.First, m.Last = i-1, i
		return m, true
	}
	if before.Key == "pieno" && t.Key == "giorno" {
		return Moment{Scale: InDay, From: 8, To: 18, First: i - 1, Last: i}, true
	}
	step := slices.Index([]string{"ora", "giorno", "settimana", "mese", "anno"}, t.Key)
	if step < 0 {
		return Moment{}, false
	}
	next := At(tokens, i+1)
	for stem, scale := range map[string]Scale{"prossim": Coming, "scors": Past} {
		if Root(before.Key) == stem {
			return Moment{Scale: scale, From: step, To: step, First: i - 1, Last: i}, true
		} else if Root(next.Key) == stem && next.Joined() {
			return Moment{Scale: scale, From: step, To: step, First: i, Last: i + 1}, true
		}
	}
	if !before.IsAny("ogni", "al", "all", "alla", "a", "l") {
		return Moment{}, false
	}
	// "Al mese scorso" and "all'ora di cena" are no rates.
	dated := next.Joined() && (next.Numeric() || next.IsAny("di", "del", "della", "dell", "in", "che", "dopo", "prima") || isAdjacent(next))
	return Moment{Scale: Rate, From: step, To: step, First: i - 1, Last: i}, before.Key == "ogni" || !dated
}

func isAdjacent(t Token) bool {
	return slices.ContainsFunc([]string{"precedent", "successiv", "seguent", "nuov", "passat"}, func(stem string) bool {
		return strings.HasPrefix(t.Key, stem)
	})
}
