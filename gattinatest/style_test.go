package gattinatest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina"
	"gattina/check"
)

func TestLength(t *testing.T) {
	item := gattina.Item{Headline: " La citt&agrave; è viva "} // 15 characters, as it is read
	assert.True(t, LengthBetween(t, item, 15, 15))
	fails(t, "has 15 characters, want 16 to 60", func(t TestingT) bool { return LengthBetween(t, item, 16, 60) })
	fails(t, "has 15 characters, want 0 to 14", func(t TestingT) bool { return LengthBetween(t, item, 0, 14) })
	fails(t, "no words", func(t TestingT) bool { return LengthBetween(t, gattina.Item{Headline: "?!"}, 0, 60) })
}

func TestStyle(t *testing.T) {
	assert.True(t, NoStyleFindings(t, gattina.Item{Headline: "La fabbrica assume 550 operai"}))
	for headline, want := range map[string]string{
		"Cartiera": "too_short", "Ecco un titolo per l'articolo: **La fabbrica assume**": "preamble", "LA FABBRICA ASSUME OPERAI": "capitals", "": "no words",
	} {
		fails(t, want, func(t TestingT) bool { return NoStyleFindings(t, gattina.Item{Headline: headline}) })
	}
	loud := Style{check.Options{Ignore: []check.Kind{check.Capitals}}}
	assert.True(t, loud.NoFindings(t, gattina.Item{Headline: "LA FABBRICA ASSUME OPERAI"}))
}
