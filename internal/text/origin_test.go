package text

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rawOf returns the raw text of the last place where part stands in the prepared text, and all that comes before it.
func rawOf(t *testing.T, raw, prepared, part string) (before, found string) {
	t.Helper()
	at := strings.LastIndex(prepared, part)
	require.GreaterOrEqual(t, at, 0, prepared)
	start := utf8.RuneCountInString(prepared[:at])
	start, end := NewOrigin(raw, prepared).Raw(start, start+utf8.RuneCountInString(part))
	return string([]rune(raw)[:start]), string([]rune(raw)[start:end])
}

func TestOriginFindsThePartAsItWasWritten(t *testing.T) {
	for _, c := range []struct {
		prepare                    func(string) string
		before, written, after, as string
	}{
		{Headline, "Mare &amp; storia, 550 reperti in ", "5", " sale", "5"},
		{Headline, "  👩\u200d🔬 Citta\u0300: ", "perche\u0301", " no", "perché"},
		{Headline, "Oggi ", "👩\u200d🔬", " al museo", "👩🔬"},
		{Headline, "Citt&amp;agrave; &egrave; ", "<b>", "aperta</b>", "<b>"},
		{Headline, "\ufffd\r\nLa ", "cit\u00adt&#224;", "", "città"},
		{Article, "<p>Apre.</p><p>Espone <b>", "550</b>&nbsp;<a href=\"/550\">reperti</a>.", "</p>", "550\u00a0reperti."},
		{Article, "&lt;p&gt;Apre.&lt;/p&gt;&lt;p&gt;", "Citt&amp;agrave; in festa.", "&lt;/p&gt;", "Città in festa."},
		{Article, "<title>Apre oggi.</title><script>'Apre oggi.'</script><p>Apre oggi.</p><p>", "Apre oggi.", "</p>", "Apre oggi."},
		{Article, "<noscript>Apre oggi.</noscript><p>Il museo.</p><p>", "Apre oggi.", "</p>", "Apre oggi."},
		{Article, "<p>", "Il museo <noscript>menu</noscript>apre oggi.", "</p>", "Il museo apre oggi."},
	} {
		raw := c.before + c.written + c.after
		before, found := rawOf(t, raw, c.prepare(raw), c.as)
		assert.Equal(t, c.before, before)
		assert.Equal(t, c.written, found)
	}
}
