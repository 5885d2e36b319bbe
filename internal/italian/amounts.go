package italian

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Amount is a number as a text states it.
type Amount struct {
	Value   float64 // in the unit that the text uses
	Step    float64 // the place of its last digit that is not a trailing zero: 100,000 for "1,5 milioni"
	Unit    Unit    // empty for a plain count
	Size    float64 // the size of the text's unit in its dimension: 1000 for km; else 1
	Noun    string  // the key of what is counted, if a noun follows
	Form    Form
	Bound   Bound
	Sign    int     // +1 or -1, if one is written
	Other   float64 // the second figure of a Pair or Ratio, the minutes of a Clock, the month of a Date
	Weak    bool    // the word may mean no number at all: una, prima, sei
	HalfDay bool    // a Clock that may be before or after noon: alle nove

	First, Last int // its tokens, without the unit
	Start, End  int // its bytes, with a percent sign
	UnitEnd     int // the end of its unit or month, if that is a word of its own; else End
}

// Base returns the value in the base unit of its dimension, so that 2 km equal 2,000 m.
func (a *Amount) Base() float64 { return a.Value * a.Size }

// A Form is a way to use a number.
type Form uint8

// The forms of an [Amount].
const (
	Cardinal     Form = iota
	Ordinal           // terzo, 3°, XXI
	Date              // a day of the month; Other is 0 if the month is not given
	Clock             // 20:30, alle nove
	Pair              // 2-1: a score, or a range
	Ratio             // uno su tre, due terzi: Value is the percentage, Other the denominator
	CalendarYear      // 2024
	Period            // il Trecento, gli anni Ottanta: Value is the first year, Step the length
)

// A Dimension is what an amount measures. Only amounts of one dimension can be compared.
// The units of length, mass and the like each make one more.
type Dimension string

// The dimensions that are not a [Unit].
const (
	Count     Dimension = "count"
	Money     Dimension = "money"
	Rank      Dimension = "rank"
	Score     Dimension = "score"
	DayOfYear Dimension = "date"
	TimeOfDay Dimension = "clock"
	Years     Dimension = "year"
)

// Dimension returns what the amount measures.
func (a *Amount) Dimension() Dimension {
	switch {
	case a.Unit.IsMoney():
		return Money
	case a.Unit != "":
		return Dimension(a.Unit)
	}
	return [...]Dimension{
		Cardinal: Count, Ordinal: Rank, Date: DayOfYear, Clock: TimeOfDay, Pair: Score, CalendarYear: Years, Period: Years,
	}[a.Form]
}

// IsBare reports whether nothing says what the amount measures, as in "Rossi, 54, ha detto".
func (a *Amount) IsBare() bool { return a.Form == Cardinal && a.Unit == "" && a.Noun == "" }

// A Bound says how an amount relates to the true figure.
type Bound uint8

// The bounds of an [Amount].
const (
	Exact   Bound = iota
	About         // circa 30, una trentina
	Over          // oltre 30
	Under         // quasi 30
	Several       // centinaia: some multiple of Value
)

// Amounts returns the amounts of a text in order, given its tokens.
func Amounts(s string, tokens []Token) []Amount {
	r := reader{s, tokens}
	numeric := 0
	for i := range tokens {
		if tokens[i].Numeric() {
			numeric++
		}
	}
	amounts := make([]Amount, 0, numeric+len(tokens)/32) // about one word in 32 is "un" or "una"
	for i := 0; i < len(tokens); i++ {
		a, ok := r.number(i)
		if !ok || len(amounts) > 0 && tokens[i].Start < amounts[len(amounts)-1].End { // a unit that reads as a number
			continue
		}
		if !r.clock(&a) && !r.period(&a) {
			r.combine(&a)
			r.measure(&a)
		}
		a.Start, a.End = tokens[a.First].Start, max(a.End, tokens[a.Last].End())
		r.qualify(&a)
		a.UnitEnd = max(a.UnitEnd, a.End)
		amounts = append(amounts, a)
		i = a.Last
	}
	shareUnits(tokens, amounts)
	return amounts
}

type reader struct {
	text   string
	tokens []Token
}

func (r reader) at(i int) Token { return At(r.tokens, i) }

// word returns the key of token i if no punctuation comes before it.
func (r reader) word(i int) string {
	if t := r.at(i); t.Joined() {
		return t.Key
	}
	return ""
}

// number reads the number that starts at token i, with the word that scales it.
func (r reader) number(i int) (a Amount, ok bool) {
	if r.at(i).Numeric() {
		a, ok = r.digits(i)
	} else {
		a, ok = r.spelled(i)
	}
	if !ok {
		return a, false
	}
	if a.Size == 0 {
		a.Size = 1
	}
	if a.Step == 0 {
		a.Step = roundness(a.Value)
	}
	for range 2 { // 3 mila miliardi
		if scale := scales[r.word(a.Last+1)]; scale > 0 && a.Form == Cardinal && a.Unit == "" {
			a.Value, a.Step, a.Weak = a.Value*scale, a.Step*scale, false
			a.Last++
		}
	}
	return a, true
}

// roundness returns the highest power of ten that divides v.
func roundness(v float64) float64 {
	step := 1.0
	for v >= 10*step && math.Mod(v, 10*step) == 0 {
		step *= 10
	}
	return step
}

// isSomeTime reports whether token i is a unit of time with no number: "da anni", "in poche ore".
func (r reader) isSomeTime(i int) bool {
	return r.at(i).IsAny("minuti", "ore", "giorni", "settimane", "mesi", "anni", "decenni", "secoli") && !r.at(i+1).Numeric() &&
		r.at(i-1).IsAny("da", "dopo", "per", "pochi", "poche", "alcuni", "alcune", "diversi", "diverse", "molti", "molte")
}

// placings are the verbs that give a place in a race.
var placings = []string{
	"arriva", "arrivato", "arrivata", "giunge", "giunto", "giunta", "chiude", "chiuso", "finisce", "finito", "finita", "termina", "terminato",
	"conclude", "concluso", "classifica", "classificato", "classificata", "piazza", "piazzato", "piazzata",
}

// EndsPlacing reports whether a token can follow a place in a race, as it cannot in "prima di" and "secondo gli esperti".
func EndsPlacing(t Token) bool {
	return !t.Joined() || t.IsAny("a", "al", "allo", "alla", "ai", "agli", "alle", "in", "nel", "nello", "nella", "nei", "dietro")
}

// numbered are the things whose Roman numeral is surely one, even a single letter: la V edizione.
var numbered = []string{
	"edizione", "secolo", "sec", "congresso", "convegno", "anniversario", "centenario", "legislatura", "municipio", "giornata",
	"rassegna", "festival", "premio", "trofeo", "torneo", "raduno", "concorso", "rapporto", "mostra", "fiera", "sagra", "stagione",
}

// elides reports whether an apostrophe joins a token to the word before it.
func elides(t Token) bool { return t.Joined() && strings.ContainsAny(t.Gap, Apostrophes) }

func (r reader) spelled(i int) (Amount, bool) {
	t, next := r.at(i), r.at(i+1)
	a, ok := irregulars()[t.Key]
	if !ok && !t.Is(Function) || t.Key == "sei" {
		if a.Value, ok = cardinal(t.Key); !ok {
			a, ok = derived(t.Key)
		}
	}
	if !ok && elides(next) || strings.HasSuffix(t.Key, "tun") { // vent'anni, ventun anni
		_, clipped := numerals()
		a = Amount{Value: clipped[t.Key]}
		ok = a.Value > 6
	}
	if !ok && t.Capitalised() {
		a = Amount{Form: Ordinal, Weak: !r.at(i-1).Is(Article) || !next.IsAny(numbered...)}
		a.Value, ok = roman(t.Text)
		ok = ok && (!a.Weak || IsRoman(t.Text))
	}
	if !ok && r.isSomeTime(i) {
		a, ok = Amount{Value: 1, Unit: Time, Size: units()[t.Key].Size, Bound: Several, Weak: true}, true
	}
	switch t.Key {
	case "sei": // or "you are", unless a plural follows
		a.Weak = !isUnit(r.word(i+1)) && (next.Is(Function) || !looksPlural(next))
	case "venti": // or "winds"
		a.Weak = next.Is(Function) || r.word(i+1) == "" || next.Key == "forti" || r.at(i-1).Key == "forti"
	case "trentina": // or "of Trento"
		a.Weak = !r.at(i - 1).Is(Function)
	case "primo", "prima", "secondo", "seconda": // or "before" and "according to", unless they give a placing
		placed := r.at(i-1).IsAny(placings...) || t.Key != "prima" && r.at(i-1).Capitalised() && t.Joined() && next.Joined()
		a.Weak = !placed || !EndsPlacing(next)
	case "zero":
		a.Weak = true
	case "decine", "centinaia", "migliaia": // decine di migliaia
		if of := irregulars()[r.word(i+2)]; r.word(i+1) == "di" && of.Bound == Several {
			a.Value *= of.Value
			a.First, a.Last = i, i+2
			return a, true
		}
	}
	a.First, a.Last = i, i
	return a, ok
}

// digits reads a number in figures, with its separators and whatever is glued to it.
func (r reader) digits(i int) (Amount, bool) {
	a := Amount{First: i, Last: i}
	whole, suffix := splitDigits(r.at(i).Key)
	grouped := len(whole) <= 3 && whole != "0"
	decimals := ""
	for suffix == "" && decimals == "" && r.at(a.Last+1).Numeric() {
		gap := r.at(a.Last + 1).Gap
		group, rest := splitDigits(r.at(a.Last + 1).Key)
		switch {
		case grouped && len(group) == 3 && len(whole) < maxDigits && groupsThousands(gap, group):
			whole += group
		case len(group) == 2 && len(whole) <= 2 && r.partsHours(i, gap):
			a.Form, decimals = Clock, group
		case gap == "," || gap == ".":
			decimals = group
		default:
			return r.figure(a, whole, "", "")
		}
		a.Last, suffix = a.Last+1, rest
	}
	return r.figure(a, whole, decimals, suffix)
}

func groupsThousands(gap, group string) bool {
	return slices.Contains([]string{".", "'", "’", "\u00a0", "\u202f", "\u2009"}, gap) || gap == " " && group[2] == '0' || gap == "," && group == "000"
}

// partsHours reports whether gap stands between the hours at token i and their minutes.
func (r reader) partsHours(i int, gap string) bool {
	switch before := r.at(i - 1); gap {
	case ".": // "all'1.15" is a time, and "all'1,15" a share
		return before.IsAny("ore", "alle", "dalle", "le", "delle") || before.IsAny("all", "dall") && !strings.Contains(r.at(i+2).Gap, "%")
	case ",":
		return before.IsAny("ore", "alle", "dalle", "le", "delle")
	}
	return gap == ":"
}

// maxDigits is the length past which digits are a code, not a quantity.
const maxDigits = 18

func (r reader) figure(a Amount, whole, decimals, suffix string) (Amount, bool) {
	if len(whole)+len(decimals) > maxDigits {
		return a, false
	}
	a.Value, _ = strconv.ParseFloat(whole+"."+decimals, 64)
	switch {
	case a.Form == Clock:
		a.Value, a.Step = math.Floor(a.Value), 1
		a.Other, _ = strconv.ParseFloat(decimals, 64)
	case decimals != "":
		a.Step = math.Pow10(-len(decimals))
	}
	if t := r.at(a.First); t.Gap == "-" && a.First > 0 && !r.at(a.First-1).Numeric() && !r.at(a.First-1).Is(Function) {
		a.Weak = true // Covid-19
	}
	kind, isSuffix := suffixes[suffix]
	if next, ok := suffixes[r.at(a.Last+1).Key]; ok && suffix == "" && next.Bound == Exact { // 54 enne, 54-enne
		kind, isSuffix = next, true
		a.Last++
	}
	if next := r.at(a.Last + 1); suffix == "" && next.Gap == "/" && slices.Contains([]string{"o", "a", "mo", "ma"}, next.Key) { // the agencies' 37/a
		suffix = next.Key
		a.Last++
	}
	switch unit, isUnit := units()[suffix]; {
	case isSuffix:
		a.Unit, a.Size, a.Form, a.Bound = kind.Unit, kind.Size, kind.Form, kind.Bound
	case scales[suffix] > 0 && (suffix != "k" || a.Value > 8): // 4K is a screen
		a.Step *= scales[suffix]
		a.Value *= scales[suffix]
	case isUnit:
		a.Unit, a.Size = unit.Unit, unit.Size
	case slices.Contains([]string{"º", "ª", "o", "a", "mo", "ma"}, suffix):
		a.Form = Ordinal
	case suffix != "" && !IsFunctionWord(suffix) || len(suffix) == 1: // a lost space leaves a figure whole
		a.Weak = true // 5G, 3D
	}
	return a, true
}

func splitDigits(key string) (digits, rest string) {
	rest = strings.TrimLeft(key, "0123456789")
	return key[:len(key)-len(rest)], rest
}
