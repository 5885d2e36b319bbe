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
func (c claim) isImplied(rival match, rivalled bool) bool {
	if c.isToday() || c.isListicle() && !rival.counts {
		return true
	}
	if c.isReckoned() && (c.Form == italian.Pair || rival.words < inPhrase) {
		return true
	}
	switch c.Form {
	case italian.Ordinal:
		return false
	case italian.Period:
		return !rivalled
	case italian.Date:
		return !c.gives(func(f *figure) bool { return f.Form == italian.Date })
	case italian.CalendarYear:
		return c.isUnderstoodYear(rival, rivalled)
	case italian.Ratio:
		return !rivalled && (c.noun.isPeople() && c.Other <= fewThings || c.gives(func(f *figure) bool { return f.Value == c.Other }))
	case italian.Cardinal:
		return c.isImpliedCardinal(rival, rivalled)
	}
	return false
}

func (c claim) isImpliedCardinal(rival match, rivalled bool) bool {
	switch {
	case !c.fate.isNone() && !c.tellsOf(c.fate):
		return false
	case c.dimension == italian.Count && c.Value <= fewThings && c.Value == math.Floor(c.Value):
		return !rivalled
	case rivalled:
		return false
	case c.Size == italian.Year:
		return c.spans(italian.CalendarYear, func(f *figure) float64 { return f.Value }) || c.head.isDuration(c.figure) && c.endsRecently()
	case c.Size == italian.Day:
		return c.spans(italian.Date, func(f *figure) float64 { return f.Value + math.Floor(f.Other*italian.Year/12/italian.Day) })
	case c.Size == italian.Hour:
		return c.spans(italian.Clock, func(f *figure) float64 { return f.Value })
	}
	if c.IsBare() && strings.ContainsAny(c.head.tokens[c.First].Gap, italian.Apostrophes) && c.Value > 31 { // nel '43
		return true
	}
	// A label, as in "puntata 47".
	return c.IsBare() && c.Value < 100 && !c.head.at(c.First-1).Is(italian.Function) && !c.head.at(c.Last+1).Joined()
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
func (c claim) isUnderstoodYear(rival match, rivalled bool) bool {
	edition := !c.head.at(c.First - 1).Is(italian.Function) // Sanremo 2024
	if c.Value < firstRecentYear && !edition {
		return false
	}
	later := c.gives(func(f *figure) bool { return f.Form == italian.CalendarYear && f.Value > c.Value+1 && f.First < lead })
	return !later && (!rivalled || edition && rival.Value < c.Value && rival.words < inPhrase)
}

// isReckoned reports whether the claim follows from other figures by a convention of
// the news: an anniversary from a year, a year by its last digits, the sets of a match from their games.
func (c claim) isReckoned() bool {
	const gamesInSet = 6
	sets := 0.0
	found := c.gives(func(f *figure) bool {
		if f.Form == italian.Pair && max(f.Value, f.Other) >= gamesInSet {
			sets++
		}
		return f.Form == italian.CalendarYear && c.IsBare() && math.Mod(f.Value, 100) == c.Value
	})
	anniversary := c.Size == italian.Year && c.Value >= 10 && !c.head.isAge(c.figure) && c.endsRecently()
	return found || anniversary || c.Form == italian.Pair && max(c.Value, c.Other) <= 3 && sets >= max(2, c.Value+c.Other)
}

// isToday reports whether the claim is the day of publication, which the article does not give: "oggi, lunedì 15 gennaio".
func (c claim) isToday() bool {
	today := func(p *passage, f *figure) bool {
		if f.Form != italian.Date && f.Form != italian.CalendarYear {
			return false
		}
		_, found := p.around(f.First, 4, 0, false, func(i int) bool { return p.tokens[i].IsAny("oggi", "domani", "stasera") })
		return found
	}
	return today(c.head, c.figure) && !c.gives(func(f *figure) bool { return today(c.body, f) })
}

// isListicle reports whether the claim counts the article's own points: "5 cose da sapere".
func (c claim) isListicle() bool {
	return c.Form == italian.Cardinal && slices.Contains([]string{
		"cose", "motivi", "ragioni", "consigli", "domande", "risposte", "modi", "curiosita", "errori", "regole",
		"idee", "mosse", "passi", "segreti", "trucchi", "suggerimenti", "lezioni", "miti", "dritte", "grafici",
	}, c.Noun) || c.Noun == "punti" && c.head.at(c.First-1).Key == "in"
}

// isBackground reports whether the claim is of a sort that headlines add from general knowledge: a date, a span of time, a label.
func (c claim) isBackground() bool {
	if c.Form != italian.Cardinal && c.Form != italian.Ratio {
		return true
	}
	return c.Unit == italian.Time || c.IsBare() && c.Value < 1e3
}
