package italian

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// describe writes each amount of s that is surely one as "text=value", with its unit in the base of its dimension.
func describe(s string) string {
	var parts []string
	for _, a := range Amounts(s, Tokens(s)) {
		if !a.Weak {
			form := [...]string{Ordinal: "ordinal", Date: fmt.Sprint("of month ", a.Other), Clock: fmt.Sprint("clock ", a.Other), Pair: fmt.Sprint("to ", a.Other), CalendarYear: "year", Period: fmt.Sprint("for ", a.Step)}[a.Form]
			parts = append(parts, strings.Join(strings.Fields(fmt.Sprintf("%s=%.10g %s %s", s[a.Start:a.End], a.Value, a.Unit, form)), " "))
		}
	}
	return strings.Join(parts, "; ")
}

func TestAmounts(t *testing.T) {
	for s, want := range map[string]string{
		"ventitré, trentotto, centottanta":     "ventitré=23; trentotto=38; centottanta=180",
		"duemilacinquecento, milleduecento":    "duemilacinquecento=2500; milleduecento=1200",
		"novecentonovantanovemila":             "novecentonovantanovemila=999000",
		"1.500.000, 1\u00a0500 e poi 2,5":      "1.500.000=1500000; 1 500=1500; 2,5=2.5",
		"1.234,56 euro":                        "1.234,56=1234.56 euro",
		"1,5 mln, 30mila, 3 mila miliardi":     "1,5 mln=1500000; 30mila=30000; 3 mila miliardi=3e+12",
		"1,5mln":                               "1,5mln=1500000",
		"mezzo milione di dollari":             "mezzo milione=500000 dollar",
		"due miliardi e mezzo":                 "due miliardi e mezzo=2500000000",
		"€ 20 o $30":                           "20=20 euro; 30=30 dollar",
		"40 per cento, 40 %":                   "40 per cento=40 percent; 40 %=40 percent",
		"54enne, diciottenne, trent'anni":      "54enne=54 time; diciottenne=18 time; trent'anni=30 time",
		"una trentina, un centinaio":           "trentina=30; centinaio=100",
		"uno su quattro, tre quarti":           "uno su quattro=25 percent; tre quarti=75 percent",
		"il 3° posto, la 37/a edizione":        "3=3 ordinal; 37/a=37 ordinal",
		"il 4 maggio 2021":                     "4=4 of month 5; 2021=2021 year",
		"il 04/05/2021":                        "04/05=4 of month 5; 2021=2021 year",
		"dal 3 al 5 giugno":                    "3=3 of month 6; 5=5 of month 6",
		"1500 soldati":                         "1500=1500",
		"alle 9.45":                            "9.45=9 clock 45",
		"finisce 3-0":                          "3-0=3 to 0",
		"sconti del 20-30%":                    "20=20 percent; 30%=30 percent",
		"mar 14 set, in 3 set":                 "14=14 of month 9; 3=3",
		"il primo marzo, il 1° aprile":         "primo=1 of month 3; 1=1 of month 4",
		"sabato 7 e domenica 8 ottobre":        "7=7 of month 10; 8=8 of month 10",
		"sabato 7, sabato 7 feriti":            "7=7 of month 0; 7=7",
		"2023 anno d'oro, 2023 anni fa":        "2023=2023 year; 2023=2023 time",
		"alle nove di sera, alle nove aziende": "nove=21 clock 0; nove=9",
		"alle tre meno un quarto":              "tre meno un quarto=2 clock 45",
		"verso le otto e mezza":                "otto e mezza=8 clock 30",
		"il Trecento, il '900, trecento case":  "Trecento=1300 for 100; 900=1900 for 100; trecento=300",
		"XIV secolo, ottocentesco":             "XIV secolo=1300 for 100; ottocentesco=1800 for 100",
		"gli anni Ottanta, gli anni '90":       "Ottanta=1980 for 10; 90=1990 for 10",
		"tre quarti d'ora":                     "tre quarti d'ora=0.75 time",
		"un quarto di milione":                 "un quarto di milione=250000",
		"7 anni e sei mesi":                    "7 anni e sei mesi=7.5 time",
		"25 punti base":                        "25 punti base=25 percent",
		"sei feriti":                           "sei=6",
		"tu sei qui, tra i venti del nord":     "",
		"una volta, prima, secondo lui, non":   "",
		"mattina, cantina, Milano, la ventina": "ventina=20",
		"la cucina trentina":                   "",
	} {
		assert.Equal(t, want, describe(s), s)
	}
}

func TestMoments(t *testing.T) {
	first := func(s string) Moment {
		tokens := Tokens(s)
		return Moments(tokens, Amounts(s, tokens))[0]
	}
	for _, c := range []struct{ moment, inside, outside string }{
		{"in inverno", "a gennaio", "a maggio"},
		{"a Capodanno", "il 31 dicembre", "a Natale"},
		{"nel fine settimana", "sabato", "martedì"},
		{"di notte", "alle 2.30", "alle 15"},
		{"al mese", "mensile", "ogni anno"},
	} {
		assert.True(t, first(c.moment).Overlaps(first(c.inside)), c)
		assert.False(t, first(c.moment).Overlaps(first(c.outside)), c)
	}
	assert.Empty(t, Moments(Tokens("rispetto al mese precedente, all'ora di punta"), nil))
}

func TestWords(t *testing.T) {
	assert.Equal(t, []string{"perche", "è", "erdogan", "lodz"}, []string{Key("Perché"), Key("È"), Key("Erdoğan"), Key("Łódź")})
	assert.Equal(t, Root("banca"), Root("banche"))
	assert.True(t, IsFunctionWord("Della"))
	assert.False(t, IsFunctionWord("museo"))
	assert.True(t, IsConditional("avrebbero"))
	assert.False(t, IsConditional("crebbe"))
	assert.True(t, Derives("sanremese", "sanremo"))
	assert.False(t, Derives("romantico", "roma"))
}

func FuzzAmounts(f *testing.F) {
	f.Add("tra 1.500,5 € e due milioni e mezzo, 1 su 3, 2-1, alle 20.30, +4°C, vent'anni, XXI")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for _, a := range Amounts(s, Tokens(s)) {
			assert.True(t, end <= a.Start && a.Start < a.End && a.End <= len(s), "%+v", a)
			assert.False(t, math.IsNaN(a.Base()) || math.IsInf(a.Base(), 0), "%+v", a)
			end = a.End
		}
	})
}
