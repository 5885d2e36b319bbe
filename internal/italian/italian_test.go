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
			form := [...]string{Ordinal: "ordinal", Date: "date", Clock: fmt.Sprint("clock ", a.Other), Pair: fmt.Sprint("to ", a.Other), Ratio: ""}[a.Form]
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
		"il 4 maggio 2021":                     "4=4 date; 2021=2021 date",
		"il 04/05/2021":                        "04/05=4 date; 2021=2021 date",
		"dal 3 al 5 giugno":                    "3=3 date; 5=5 date",
		"1500 soldati":                         "1500=1500",
		"alle 9.45":                            "9.45=9 clock 45",
		"finisce 3-0":                          "3-0=3 to 0",
		"sconti del 20-30%":                    "20=20 percent; 30%=30 percent",
		"sei feriti":                           "sei=6",
		"tu sei qui, tra i venti del nord":     "",
		"una volta, prima, secondo lui, non":   "",
		"mattina, cantina, Milano, la ventina": "ventina=20",
		"la cucina trentina":                   "",
	} {
		assert.Equal(t, want, describe(s), s)
	}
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
