package check_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/check"
)

func TestClickbait(t *testing.T) {
	checker, err := check.New(check.Options{})
	require.NoError(t, err)
	baits := func(headline string, field check.Field) bool {
		report, err := checker.Run(t.Context(), check.Input{Text: headline, Field: field})
		require.NoError(t, err)
		return slices.ContainsFunc(report.In(check.Style), func(f check.Finding) bool { return f.Kind == check.Clickbait })
	}
	// The model was fitted on none of these.
	for headline, want := range map[string]bool{
		"Non crederai a quello che hanno trovato in questa cartiera":         true,
		"Se hai questo oggetto in cantina, controllalo subito":               true,
		"Ecco cosa succede se mangi tre noci ogni sera":                      true,
		"NON CREDERAI A QUELLO CHE HANNO TROVATO IN QUESTA CARTIERA":         true,
		"La cartiera assume 40 operai entro giugno":                          false,
		"Un farmaco contro l'asma dimezza i ricoveri dei bambini":            false,
		"Il sindaco: «La scuola riaprirà lunedì»":                            false,
		"You will not believe what they found in this old mill in the hills": false,
	} {
		assert.Equal(t, want, baits(headline, check.Headline), headline)
	}
	const tease = "Ecco cosa succede se mangi tre noci ogni sera"
	assert.True(t, baits(tease, check.Push))
	assert.False(t, baits(tease, check.Standfirst))
}
