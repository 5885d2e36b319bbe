package llm

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// docs/benchmark.md has the commands that start the server.
func TestRealOllamaCutsAreCaught(t *testing.T) {
	address := os.Getenv("GATTINA_TEST_OLLAMA")
	if address == "" {
		t.Skip("set GATTINA_TEST_OLLAMA to the address of an Ollama that has the model smollm2")
	}
	sentence := "Il museo della città riapre dopo tre anni di lavori. "
	for _, c := range []struct {
		name, extra string
		api         API
		sentences   int
		want        string
	}{
		{"past the context that we chose", `{"options":{"num_ctx":512}}`, Ollama, 40, "prompt would be cut"},
		{"past the model's own context", `{}`, Ollama, 600, "prompt would be cut"},
		{"cut silently, as old releases do", `{"options":{"num_ctx":512},"truncate":null,"shift":null}`, Ollama, 40, "prompt was cut"},
		{"cut silently, through the OpenAI API", `{}`, OpenAI, 300, "prompt seems cut"},
	} {
		client, err := New(Options{BaseURL: address, Settings: Settings{API: c.api, Model: "smollm2", MaxTokens: 2, Extra: []byte(c.extra)}})
		require.NoError(t, err)
		_, err = client.Generate(t.Context(), strings.Repeat(sentence, c.sentences))
		assert.ErrorIs(t, err, ErrCut, c.name)
		assert.ErrorContains(t, err, c.want, c.name)
		t.Log(c.name+":", err)
	}
}
