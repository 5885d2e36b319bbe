package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
)

func kinds(r check.Report) (found []check.Kind) {
	for _, f := range r.Findings {
		found = append(found, f.Kind)
	}
	return found
}

func TestStyle(t *testing.T) {
	for headline, want := range map[string][]check.Kind{
		"":                  {check.Empty},
		"?!":                {check.Empty},
		"Cartiera":          {check.TooShort},
		"Cartiera riaperta": {check.TooShort},
		"Ecco un titolo per l'articolo: **La cartiera riapre**":                                     {check.Preamble, check.Markup},
		"Ecco un titolo per l'articolo: **…**":                                                      {check.Preamble, check.Markup},
		"Certo! Ecco un possibile titolo:\nLa cartiera riapre":                                      {check.Preamble, check.Hype},
		"Ecco un titolo che riassume bene la notizia: la cartiera riapre":                           {check.Preamble},
		"Il titolo mondiale va a Brentani: è il terzo":                                              nil,
		"Ecco il titolo che mancava a Brentani":                                                     nil,
		"# La cartiera riapre":                                                                      {check.Markup},
		"La <b>cartiera</b> riapre":                                                                 {check.Markup},
		"Il rapper: «Un c**** di anno»":                                                             nil,
		"Il museo riapre dopo tre anni di restauri":                                                 nil,
		strings.Repeat("il museo riapre ", 11):                                                      {check.TooLong},
		"Clima: il ghiacciaio arretra ancora":                                                       {check.Colon},
		`Brentani: "Il museo riapre"`:                                                               nil,
		"Brentani: «Il museo riapre»":                                                               nil,
		"Il concerto delle 20:30 è rinviato":                                                        nil,
		"Il museo riapre dopo tre anni: ecco gli orari":                                             nil,
		"La Nuova Scoperta Che Cambia La Medicina":                                                  {check.Capitals},
		"Scoperta Nuova Specie di Rana in Amazzonia":                                                {check.Capitals},
		"Il museo riapre e l'ingresso è GRATIS":                                                     {check.Capitals},
		"IL MUSEO RIAPRE DOPO I RESTAURI":                                                           {check.Capitals},
		"L'ONU e la NATO a Reggio Emilia con Maria Grazia Brentani":                                 nil,
		"Scoperta nuova specie rana foresta pluviale durante spedizione scientifica internazionale": {check.NoArticles},
		"Incredibile scoperta nel lago":                                                             {check.Hype},
		"Il museo riapre!":                                                                          {check.Hype},
		`Il sindaco: "Una giornata incredibile!"`:                                                   nil,
		"Scientists discover a new species of frog":                                                 {check.NotItalian},
		"New Study Reveals Why Cats Sleep So Much":                                                  {check.NotItalian},
		"Museum reopens after three years":                                                          {check.NotItalian},
		"El museo vuelve a abrir tras años de obras":                                                {check.NotItalian},
		"Le musée rouvre après trois ans de travaux":                                                {check.NotItalian},
		"Das Museum öffnet nach drei Jahren wieder":                                                 {check.NotItalian},
		"Музей снова открыт":                                                                        {check.NotItalian},
		"博物馆重新开放":                                                                                   {check.NotItalian},
		"The Last of Us, arriva il trailer della nuova stagione":                                    nil,
		"Black Friday, boom di smartphone e tablet":                                                 nil,
	} {
		report := run(t, check.Options{Ignore: []check.Kind{check.Clickbait}}, headline, "")
		assert.Equal(t, want, kinds(report), headline)
		assert.True(t, report.StyleOnly)
	}
}

func TestLearnThresholds(t *testing.T) {
	const plain, labelled = "Il museo riapre dopo i restauri", "Cultura: il museo riapre"
	const clause = "Il museo riapre oggi a mezzogiorno: gli orari"
	learn := func(titles ...string) check.Options {
		thresholds, err := check.LearnThresholds(slices.Values(slices.Repeat(titles, 20)))
		require.NoError(t, err)
		return check.Options{Thresholds: &thresholds}
	}
	assert.Equal(t, []check.Kind{check.Colon, check.TooLong}, kinds(run(t, learn(plain), clause, "")))
	assert.Empty(t, kinds(run(t, learn(plain, labelled), labelled, "")))
	assert.Empty(t, kinds(run(t, learn("Incredibile, il museo riapre!"), "Clamoroso al museo", "")))

	_, err := check.LearnThresholds(slices.Values([]string{plain, " "}))
	assert.EqualError(t, err, "too few titles to learn a style from: found 1, need 10")
}

func TestEachFieldHasItsOwnStyle(t *testing.T) {
	checker, err := check.New(check.Options{})
	require.NoError(t, err)
	styleOf := func(field check.Field, s string) []check.Kind {
		report, err := checker.Run(t.Context(), check.Input{Text: s, Field: field})
		require.NoError(t, err)
		for _, f := range report.Findings {
			assert.Equal(t, field, f.Field)
		}
		return kinds(report)
	}
	words := strings.Repeat("la città riapre ", 40)
	for field, limit := range map[check.Field]int{check.Headline: 160, check.Kicker: 100, check.Standfirst: 500, check.SEOTitle: 70, check.Push: 180} {
		of := func(characters int) string { return string([]rune(words)[:characters-1]) + "o" }
		assert.Empty(t, styleOf(field, of(limit)), field)
		assert.Equal(t, []check.Kind{check.TooLong}, styleOf(field, of(limit+1)), field)
	}
	assert.Empty(t, styleOf(check.Kicker, "INCHIESTA"))
	assert.Empty(t, styleOf(check.SEOTitle, "Cartiera: la riapertura è a marzo"))
	assert.Equal(t, []check.Kind{check.Hype}, styleOf(check.Standfirst, "La cartiera riapre. Una notizia incredibile per la valle."))

	_, err = checker.Run(t.Context(), check.Input{Text: "La cartiera riapre", Field: "caption"})
	assert.ErrorContains(t, err, `unknown field "caption"`)
}
