package check

import (
	"math"
	"slices"
	"strings"

	"gattina/internal/italian"
)

// The years in which an article that does not date itself may have been written.
const (
	firstRecentYear = 2020
	lastRecentYear  = 2030
)

// fewThings is the most that a reader counts unaided, in an article that lists them one by one.
const fewThings = 3

// isImplied reports whether readers can tell a claim that no figure states: the
// date of publication, an anniversary, or the count of a few things that the article lists.
func (c claim) isImplied(rival *match) bool {
	closeRival := rival != nil && rival.words >= inPhrase
	switch {
	case c.isToday(), c.isListicle() && (rival == nil || !rival.counts):
		return true
	case c.IsBare() && c.Value < 100 && strings.ContainsAny(c.head.tokens[c.First].Gap, "'‘’") && strings.Contains(c.head.tokens[c.First].Gap, " "): // nel '43
		return !closeRival
	case c.Form == italian.Pair:
		return c.countsSets()
	case c.Form == italian.Date:
		return !c.gives(func(f *figure) bool { return f.Form == italian.Date })
	case c.Form == italian.CalendarYear:
		return c.isUnderstoodYear(rival)
	case c.isReckoned():
		return !closeRival
	case rival != nil && (closeRival || rival.counts || !c.isFew()):
		return false
	case c.Form == italian.Ratio:
		return c.noun.isPeople() && c.Other <= fewThings || c.gives(func(f *figure) bool { return f.Value == c.Other })
	}
	return c.Form == italian.Period || c.Form == italian.Cardinal && c.isImpliedCardinal()
}

func (c claim) isFew() bool {
	return c.dimension == italian.Count && c.Value <= fewThings && c.Value == math.Floor(c.Value)
}

func (c claim) isImpliedCardinal() bool {
	switch {
	case !c.fate.isNone() && !c.body.tellsOf(c.fate):
		return false
	case c.isFew():
		return true
	case c.Size == italian.Year:
		return c.spans(italian.CalendarYear, func(f *figure) float64 { return f.Value }) || isDuration(c.head, c.figure) && c.endsRecently()
	case c.Size == italian.Day:
		return c.spans(italian.Date, func(f *figure) float64 { return f.Value + math.Floor(f.Other*italian.Year/12/italian.Day) })
	case c.Size == italian.Hour:
		return c.spans(italian.Clock, func(f *figure) float64 { return f.Value })
	case !c.IsBare() || c.Value >= 100:
		return false
	}
	// Two bare digits may be a label: "puntata 47", "under 30".
	return !c.head.at(c.First-1).Is(italian.Function) && !c.head.at(c.Last+1).Joined()
}

// spans reports whether the claim is the time between two figures of a form, give or take one: "dal 3 al 5 maggio" are three days.
func (c claim) spans(form italian.Form, at func(*figure) float64) bool {
	seen := map[float64]bool{}
	return c.gives(func(f *figure) bool {
		if f.Form != form {
			return false
		}
		found := slices.ContainsFunc([]float64{c.Value - 1, c.Value, c.Value + 1}, func(length float64) bool { return seen[at(f)-length] || seen[at(f)+length] })
		seen[at(f)] = true
		return found
	})
}

// endsRecently reports whether the claim's years lead from a year of the article to one in which it may have been written.
func (c claim) endsRecently() bool {
	return c.gives(func(f *figure) bool {
		return f.Form == italian.CalendarYear && firstRecentYear <= f.Value+c.Value && f.Value+c.Value <= lastRecentYear
	})
}

// gives reports whether the article has a figure of a sort.
func (c claim) gives(is func(*figure) bool) bool {
	figures := c.body.figures()
	for i := range figures {
		if is(&figures[i]) {
			return true
		}
	}
	return false
}

// isUnderstoodYear reports whether the claim is a recent year, which an article rarely names, and no other rules it out.
func (c claim) isUnderstoodYear(rival *match) bool {
	edition := !c.head.at(c.First - 1).Is(italian.Function) // Sanremo 2024
	if c.Value < firstRecentYear && !edition {
		return false
	}
	if rival == nil {
		return !c.gives(func(f *figure) bool { return f.Form == italian.CalendarYear && f.Value > c.Value+1 && f.First < lead })
	}
	return edition && rival.Value < c.Value && rival.words < inPhrase
}

// firstAnniversary is the fewest years that the press reckons from a date. Fewer fit some year of the article by chance.
const firstAnniversary = 10

// isReckoned reports whether the claim follows from a year of the article: as its anniversary, or as its last two digits.
func (c claim) isReckoned() bool {
	if c.Size == italian.Year {
		return c.Value >= firstAnniversary && !isAge(c.head, c.figure) && c.endsRecently()
	}
	return c.IsBare() && c.gives(func(f *figure) bool { return f.Form == italian.CalendarYear && math.Mod(f.Value, 100) == c.Value })
}

// The rules of tennis.
const (
	gamesInSet = 6
	setsToWin  = 3
)

// countsSets reports whether the claim is the score in sets of a match whose games the article gives.
func (c claim) countsSets() bool {
	sets := 0.0
	for _, m := range c.matches {
		if m.Form == italian.Pair && max(m.Value, m.Other) >= gamesInSet {
			sets++
		}
	}
	return max(c.Value, c.Other) <= setsToWin && sets >= max(2, c.Value+c.Other)
}

// isToday reports whether the claim is the day of publication, which the article does not give: "oggi, lunedì 15 gennaio".
func (c claim) isToday() bool {
	today := func(p *passage, f *figure) bool {
		if f.Form != italian.Date && f.Form != italian.CalendarYear {
			return false
		}
		_, found := p.around(f.First, verbGroup, 0, false, func(i int) bool { return p.tokens[i].IsAny("oggi", "domani", "stasera") })
		return found
	}
	return today(c.head, c.figure) && !c.gives(func(f *figure) bool { return today(c.body, f) })
}

// longestList is the most points that an article numbers: "101 cose da fare".
const longestList = 101

// isListicle reports whether the claim counts the article's own points: "5 cose da sapere".
func (c claim) isListicle() bool {
	noun := c.Noun
	if c.head.at(c.Last+1).IsAny("buoni", "buone", "semplici", "grandi", "migliori", "principali", "piccoli", "piccole") {
		noun = c.head.at(c.Last + 2).Key
	}
	next := c.head.at(c.Last + 2)
	toKnow := next.Key == "da" && c.head.at(c.Last+3).IsAny("sapere", "conoscere", "ricordare", "capire", "chiarire", "tenere") || next.Key == "chiave"
	summary := c.head.at(c.First-1).Key == "in" && slices.Contains([]string{"punti", "tappe", "passaggi", "date", "numeri", "parole", "schede"}, noun)
	gallery := (noun == "foto" || noun == "immagini") && (c.First == 0 || c.head.at(c.First-1).Key == "in")
	return c.Form == italian.Cardinal && c.Unit == "" && c.Value <= longestList && (toKnow || summary || gallery || slices.Contains([]string{
		"cose", "motivi", "ragioni", "consigli", "domande", "risposte", "modi", "curiosita", "errori", "regole",
		"idee", "mosse", "passi", "segreti", "trucchi", "suggerimenti", "lezioni", "miti", "dritte", "grafici",
		"novita", "ricette", "mete", "itinerari", "esercizi", "segnali", "dubbi", "spunti", "aspetti", "quesiti", "interrogativi", "nodi", "verita",
		"incognite", "informazioni",
	}, noun))
}

// isBackground reports whether the claim is of a sort that headlines add from general knowledge: a date, a span of time, a label.
func (c claim) isBackground() bool {
	if c.Form != italian.Cardinal && c.Form != italian.Ratio {
		return true
	}
	return c.Unit == italian.Time || c.IsBare() && c.Value < largeSum
}
