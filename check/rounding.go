package check

import (
	"math"

	"gattina/internal/italian"
)

// How far a headline's figure may stray from the article's, as a share of its value.
const (
	roundRoom     = 0.08 // 2.000 for 1.880. A round figure may be meant as exact, so it gets little.
	smallRoom     = 0.04 // 50 for 49. Readers take 20 people for 20, not for 21.
	unitRoom      = 0.25 // 2 milioni for 1,6 milioni: rounding to the last digit that is written
	estimateRoom  = 0.15 // circa 120 for 105
	boundRoom     = 0.2  // quasi 100 for 85
	shareRoom     = 0.1  // 30% for un terzo
	truncatedRoom = 0.06 // 1,2 milioni for 1,27 milioni
)

const (
	ratioPoints  = 8.0  // the most percentage points that "uno su due" may be off; a small ratio gets half as many
	severalUpTo  = 20.0 // how many times its unit a word such as "centinaia" can mean: 1.500 are still hundreds
	clockMinutes = 30.0 // how far "alle 8" may be from the time that the article gives
)

func isClose(x, y float64) bool { return math.Abs(x-y) <= 1e-9*math.Abs(x) }

// agrees reports whether the headline's c states the article's f, exactly or honestly rounded. They have one dimension.
func agrees(c, f *italian.Amount) bool {
	switch c.Form {
	case italian.Pair:
		return c.Value == f.Value && c.Other == f.Other || c.Value == f.Other && c.Other == f.Value
	case italian.Date:
		return c.Value == f.Value && (c.Other == f.Other || c.Other == 0 || f.Other == 0)
	case italian.Clock:
		return agreeInTime(c, f)
	case italian.CalendarYear, italian.Period:
		return holdsYear(c, f) || holdsYear(f, c)
	case italian.Ordinal:
		return c.Value == f.Value
	}
	if c.Unit != f.Unit && c.Unit != "" && f.Unit != "" { // dollars for euros
		return false
	}
	fortnight := min(c.Base(), f.Base()) == 14*italian.Day && max(c.Base(), f.Base()) == 15*italian.Day && c.Size != f.Size // "15 giorni" are two weeks
	return fortnight || isClose(c.Base(), f.Base()) || isRounded(c, f)
}

func agreeInTime(c, f *italian.Amount) bool {
	day := 24.0 * 60
	if c.HalfDay || f.HalfDay {
		day /= 2
	}
	apart := math.Abs(math.Remainder(60*(c.Value-f.Value)+c.Other-f.Other, day))
	return apart == 0 || c.Other == 0 && apart <= clockMinutes
}

// holdsYear reports whether a year or a period lies in period. A decade may be of any century.
func holdsYear(period, year *italian.Amount) bool {
	after := year.Value - period.Value
	if period.Step == 10 && year.Step < 100 {
		after = math.Mod(math.Mod(after, 100)+100, 100)
	}
	return 0 <= after && after < period.Step
}

// isRounded reports whether c is an honest way to say f, given the words that make either inexact.
func isRounded(c, f *italian.Amount) bool {
	x, y, step := c.Base(), f.Base(), c.Step*c.Size
	apart := math.Abs(x - y)
	switch {
	case c.Bound == italian.Several:
		return isSeveral(c, f)
	case f.Bound == italian.Several:
		return false
	case c.Form == italian.Ratio:
		return apart <= min(ratioPoints, max(ratioPoints/2, unitRoom*x))
	case f.Form == italian.Ratio || f.Unit == italian.Percent && f.Weak:
		return apart <= shareRoom*y
	case c.Bound == italian.About:
		return apart <= max(estimateRoom*x, min(step/2, unitRoom*x))
	case c.Bound == italian.Over:
		return y > x && apart < min(max(step, roundRoom*x), x/2)
	case c.Bound == italian.Under && y < x:
		return apart <= min(max(step, roundRoom*x), boundRoom*x)
	case isWithinBound(c, f):
		return true
	case c.Size == italian.Year && f.Size == italian.Year && x < 100*italian.Year:
		return f.Step < 1 && x < y && apart < italian.Year // nobody rounds an age, but 7 years and 4 months are 7 years
	}
	room := roundRoom
	if c.Step >= 1e6 || c.Step == 1 && c.Size >= f.Size {
		room = unitRoom
	} else if c.Value < 100 && f.Step == 1 {
		room = smallRoom
	}
	return apart <= min(step/2, room*x) || y > x && apart < min(step, truncatedRoom*x)
}

// isSeveral reports whether f is as many as a word such as "centinaia" says. Millions go up to a billion.
func isSeveral(c, f *italian.Amount) bool {
	times, most := f.Base()/c.Base(), severalUpTo
	if c.Value == 1e6 || c.Value == 1e9 {
		most = 1e3
	} else if f.Bound == italian.Several && c.Unit != italian.Time {
		return false // tens are not hundreds
	}
	return 1 <= times && times < most
}

// isWithinBound reports whether c is a fair reading of an f that is itself inexact: 520 of "oltre 500".
func isWithinBound(c, f *italian.Amount) bool {
	x, y := c.Base(), f.Base()
	switch f.Bound {
	case italian.Over:
		return x > y && x-y < min(f.Step*f.Size, shareRoom*y)
	case italian.Under:
		return x < y && y-x < smallRoom*y
	case italian.About:
		return c.Step >= f.Step && math.Abs(x-y) <= shareRoom*y
	}
	return false
}
