package unittest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/gattinatest"
	"gattina/llm"
)

// The builtin profile needs no download. Leave Profile out for the better models.
var judge = gattinatest.Shared(gattina.Options{Profile: gattina.Builtin})

var articles = []string{
	"Dopo tre anni di lavori, sabato riapre il museo del mare di Portolevo. Il nuovo percorso espone 550 reperti " +
		"in dodici sale, tra cui le anfore di un relitto romano. Per il primo mese l'ingresso sarà gratuito.",
	"Una frana ha interrotto nella notte la strada provinciale per Valdrusca, e tre frazioni sono isolate. " +
		"Non ci sono feriti. I tecnici della Provincia contano di riaprire una corsia entro venerdì.",
}

func assertPublishable(t gattinatest.TestingT, item gattina.Item) {
	gattinatest.FactsAtLeast(t, judge, item, 0.5)        // the article supports it
	gattinatest.AtLeast(t, judge, item, gattina.HA, 0.5) // it is about this story
	gattinatest.LengthBetween(t, item, 20, 110)          // it fits the page
	gattinatest.NoStyleFindings(t, item)                 // it is a headline: no bare keyword, chat reply or Markdown
}

func TestHeadlines(t *testing.T) {
	live, err := llm.New(llm.Options{
		BaseURL:  "http://localhost:11434",
		Settings: llm.Settings{API: llm.Ollama, Model: "gemma3"},
	})
	require.NoError(t, err)
	writer := gattinatest.Replay(t, "testdata/replies.json", live) // live is asked only under GATTINA_RECORD=1

	var items []gattina.Item
	for _, article := range articles {
		headline, err := Headline(t.Context(), writer, article)
		require.NoError(t, err)
		item := gattina.Item{Headline: headline, Article: article}
		assertPublishable(t, item)
		items = append(items, item)
	}
	gattinatest.NoWorse(t, judge, items, gattina.NS, "testdata/baseline.json", 0.05)
}
