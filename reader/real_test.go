package reader

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/classifier"
	"gattina/llm"
)

// docs/benchmark.md has the commands that start the servers. Their model is too small to follow the prompt,
// so its own reply must fail the row, and a schema then has the server make it give a usable one.
func TestRealServers(t *testing.T) {
	ollama, llamaServer := os.Getenv("GATTINA_TEST_OLLAMA"), os.Getenv("GATTINA_TEST_LLAMA_SERVER")
	if ollama == "" || llamaServer == "" {
		t.Skip("set GATTINA_TEST_OLLAMA and GATTINA_TEST_LLAMA_SERVER to the addresses of the two servers")
	}
	schema := `{"const":` + objecting(objection{Span: "650", Kind: "number", Verdict: contradicted, Evidence: donation}) + `}`
	for _, server := range []struct {
		api            llm.API
		address, extra string
	}{
		{llm.Ollama, ollama, `{"format":%s}`},
		{llm.OpenAI, llamaServer, `{"response_format":{"type":"json_schema","json_schema":{"name":"answer","schema":%s}}}`},
	} {
		ask := func(extra []byte) classifier.Output {
			client, err := llm.New(llm.Options{BaseURL: server.address, Settings: llm.Settings{API: server.api, Model: "smollm2", MaxTokens: 150, Extra: extra}})
			require.NoError(t, err)
			return read(t, client, Options{Cache: t.TempDir()}, classifier.Input{Headline: headline, Article: article})[0]
		}
		free, held := ask(nil), ask(fmt.Appendf(nil, server.extra, schema))
		t.Log(server.api, free.Err)
		assert.Error(t, free.Err)
		require.NoError(t, held.Err)
		assert.Equal(t, donation, held.Findings[0].Evidence)
	}
}
