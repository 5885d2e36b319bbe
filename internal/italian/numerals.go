package italian

import (
	"strings"
	"sync"
)

// numerals returns the words for 1 to 999, and the clipped forms that they
// take before a suffix or an apostrophe: vent-enne, trent'anni, dodic-esimo.
var numerals = sync.OnceValues(func() (whole, clipped map[string]float64) {
	small := strings.Fields("uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici diciassette diciotto diciannove")
	for _, ten := range strings.Fields("venti trenta quaranta cinquanta sessanta settanta ottanta novanta") {
		small = append(small, ten)
		for _, unit := range small[:9] {
			small = append(small, elide(ten, unit))
		}
	}
	whole, clipped = map[string]float64{}, map[string]float64{}
	add := func(word string, value int) {
		whole[word], clipped[word[:len(word)-1]] = float64(value), float64(value)
		if value%10 == 3 || value%10 == 6 { // ventitre-enne, ventisei-esimo
			clipped[word] = float64(value)
		}
	}
	for i, word := range small {
		add(word, i+1)
	}
	for h, prefix := range append([]string{""}, small[1:9]...) {
		add(prefix+"cento", 100*(h+1))
		for i, word := range small {
			add(prefix+"cento"+word, 100*(h+1)+i+1)
			add(elide(prefix+"cento", word), 100*(h+1)+i+1)
		}
	}
	return whole, clipped
})

// elide joins two numerals, dropping the first of two vowels that meet: venti + otto.
func elide(first, second string) string {
	if second[0] == 'u' || second[0] == 'o' {
		first = first[:len(first)-1]
	}
	return first + second
}

// cardinal reads a number below a million that is written as one word.
func cardinal(key string) (float64, bool) {
	whole, _ := numerals()
	if v, ok := whole[key]; ok || key == "zero" {
		return v, true
	}
	thousands, rest, ok := strings.Cut(key, "mil")
	switch {
	case !ok:
		return 0, false
	case thousands == "" && strings.HasPrefix(rest, "le"):
		thousands = "uno"
	case !strings.HasPrefix(rest, "a"):
		return 0, false
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "le"), "a")
	high, ok := whole[thousands]
	if !ok {
		high, ok = whole[thousands+"o"] // ventunmila
	}
	low, hasLow := whole[rest]
	return 1000*high + low, ok && (hasLow || rest == "")
}

// suffixes turn a numeral, in letters or digits, into an age, a rank or an estimate.
var suffixes = map[string]Amount{
	"enne": {Unit: Time, Size: Year}, "enni": {Unit: Time, Size: Year},
	"ennale": {Unit: Time, Size: Year, Weak: true}, "ennio": {Unit: Time, Size: Year, Weak: true},
	"esimo": {Form: Ordinal}, "esima": {Form: Ordinal}, "esimi": {Form: Ordinal, Weak: true}, "esime": {Form: Ordinal, Weak: true},
	"ina": {Bound: About},
}

// derived reads a word made of a numeral and one of the suffixes.
func derived(key string) (Amount, bool) {
	_, clipped := numerals()
	for _, size := range [...]int{3, 4, 5, 6} {
		if at := len(key) - size; at > 2 {
			if a, ok := suffixes[key[at:]]; ok {
				stem, over := strings.CutPrefix(key[:at], "ultra")
				if over {
					a.Bound = Over
				}
				a.Value = clipped[stem]
				return a, a.Value > 10 || a.Value > 2 && a.Unit == Time
			}
		}
	}
	return Amount{}, false
}

// scales are the words that multiply the number before them.
var scales = map[string]float64{
	"mila": 1e3, "k": 1e3, "milione": 1e6, "milioni": 1e6, "mln": 1e6, "mil": 1e6,
	"miliardo": 1e9, "miliardi": 1e9, "mld": 1e9, "mrd": 1e9, "trilione": 1e12, "trilioni": 1e12,
}

// irregulars returns the words that state or imply a number without a numeral in them.
var irregulars = sync.OnceValue(func() map[string]Amount {
	words := map[string]Amount{}
	add := func(line string, a Amount) {
		for word := range Forms(line) {
			words[word] = a
		}
	}
	for i, root := range strings.Fields("prim second terz quart quint sest settim ottav non decim") {
		// Most have other meanings: prima, secondo me, i quarti di finale.
		add(root+"~", Amount{Value: float64(i + 1), Form: Ordinal, Weak: true})
		if i > 1 {
			add(root+"o "+root+"a", Amount{Value: float64(i + 1), Form: Ordinal})
		}
	}
	add("un uno una unic~", Amount{Value: 1, Weak: true})
	add("paio coppia entrambi entrambe ambedue doppi~ doppio doppia duplice doppietta bis gemell~ duo raddoppi+", Amount{Value: 2, Weak: true})
	add("tripl~ triplice tripletta tris trio terna triplic+", Amount{Value: 3, Weak: true})
	add("poker quartetto quadrupl~ quadruplic+", Amount{Value: 4, Weak: true})
	add("manita cinquina quintetto quintuplic+", Amount{Value: 5, Weak: true})
	add("mezzo mezza mezz", Amount{Value: 0.5, Weak: true})
	add("meta dimezz+", Amount{Value: 50, Unit: Percent, Bound: About, Weak: true})
	add("mezzogiorno", Amount{Value: 12, Form: Clock, Weak: true})
	add("mezzanotte", Amount{Form: Clock, Weak: true})
	add("decina", Amount{Value: 10, Bound: About})
	add("dozzina", Amount{Value: 12, Bound: About})
	add("centinaio", Amount{Value: 100, Bound: About})
	add("migliaio", Amount{Value: 1000, Bound: About})
	add("decine dozzine", Amount{Value: 10, Bound: Several})
	add("centinaia", Amount{Value: 100, Bound: Several})
	add("migliaia", Amount{Value: 1000, Bound: Several})
	add("milioni", Amount{Value: 1e6, Bound: Several})
	add("miliardi", Amount{Value: 1e9, Bound: Several})
	for i, hundreds := range strings.Fields("due tre quattro cinque sei sette otto nove") {
		add(hundreds+"centesc~", Amount{Value: float64(1200 + 100*i), Step: 100, Form: Period})
	}
	for line, years := range map[string]float64{
		"trimestre trimestrale": 0.25, "semestre semestrale": 0.5, "biennio biennale": 2, "triennio triennale": 3, "quadriennio quadriennale": 4,
		"quinquennio quinquennale lustro": 5, "decennale": 10, "centenari~ centenario centenaria": 100, "bicentenario": 200,
	} {
		add(line, Amount{Value: years, Unit: Time, Size: Year, Weak: true})
	}
	return words
})

// IsRoman reports whether a word is a Roman numeral wherever it stands, as a single letter and CV are not.
func IsRoman(word string) bool {
	_, ok := roman(word)
	return ok && len(word) > 1 && (len(word) > 2 || !strings.Contains(word, "C"))
}

// roman reads a Roman numeral as centuries, popes and editions have them: below 400.
func roman(word string) (float64, bool) {
	if len(word) > 8 || strings.Trim(word, "IVXLC") != "" {
		return 0, false
	}
	total, highest := 0.0, 0.0
	for i := len(word) - 1; i >= 0; i-- {
		v := [...]float64{1, 5, 10, 50, 100}[strings.IndexByte("IVXLC", word[i])]
		if highest = max(highest, v); v < highest {
			v = -v
		}
		total += v
	}
	return total, total > 0
}
