package train

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASpanIsFoundAsWholeWords(t *testing.T) {
	const headline = "Museo, 550 reperti in 5 sale dell’Arsenale"
	for span, want := range map[string]string{
		"5": "5", "museo 550": "Museo, 550", "dell'arsenale.": "dell’Arsenale", "": headline, "sei sale": headline,
	} {
		at := placeOf(span, headline)
		assert.Equal(t, want, headline[at.Start:at.End], span)
	}
	assert.Equal(t, len("Museo, 550 reperti in "), placeOf("5", headline).Start)
}
