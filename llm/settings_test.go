package llm

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

// These refusals have the shape and the wording of each service's own.
var refusals = map[string]struct {
	field  string
	status int
	body   string
}{
	"Anthropic": {temperature, 400, "{\"error\":{\"type\":\"invalid_request_error\",\"message\":\"`temperature` is deprecated for this model.\"}}"},
	"OpenAI":    {temperature, 400, `{"error":{"message":"Unsupported value: 'temperature' does not support 0 with this model.","param":"temperature"}}`},
	"Gemini":    {seed, 400, `[{"error":{"code":400,"message":"Invalid JSON payload received. Unknown name \"seed\": Cannot find field."}}]`},
	"Mistral":   {seed, 422, `{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body","seed"],"msg":"Extra inputs are not permitted"}]}}`},
	"vLLM":      {maxTokens, 400, `{"message":"This model's maximum context length is 4096 tokens. However, you requested 9092 tokens (900 in the messages, 8192 in the completion)."}`},
	"GPT-4":     {maxTokens, 400, `{"error":{"message":"max_tokens is too large: 8192. This model supports at most 4096 completion tokens"}}`},
}

func refusing(services ...string) func(request) reply {
	return func(r request) reply {
		for _, service := range services {
			if refusal := refusals[service]; r.Fields[refusal.field] != nil {
				return reply{Status: refusal.status, Body: refusal.body}
			}
		}
		return reply{Text: "Riapre il museo"}
	}
}

func TestARefusedDefaultIsDroppedOnce(t *testing.T) {
	for service, refusal := range refusals {
		c, server := connect(t, Options{}, refusing(service))
		for range 3 {
			_, err := c.Generate(t.Context(), "p")
			require.NoError(t, err, service)
		}
		assert.Equal(t, 4, server.Requests(), service)
		assert.Equal(t, []string{refusal.field}, c.Settings().Dropped, service)
	}
	c, _ := connect(t, Options{Settings: Settings{Temperature: 0.8}, Chosen: map[string]bool{temperature: false}}, refusing("OpenAI", "vLLM"))
	_, err := c.Generate(t.Context(), "p")
	require.NoError(t, err)
	assert.Equal(t, []string{maxTokens, temperature}, c.Settings().Dropped)
}

func TestAChosenSettingIsNeverDropped(t *testing.T) {
	for advice, opts := range map[string]Options{
		`{"temperature":null}`:  {Settings: Settings{Temperature: 0.5}},
		"is deprecated":         {Chosen: map[string]bool{temperature: true}},
		"without the temperatu": {Settings: Settings{Extra: []byte(`{"temperature":0}`)}},
		`{"seed":null}`:         {Settings: Settings{Seed: 3}},
	} {
		c, _ := connect(t, opts, refusing("Anthropic", "Gemini"))
		_, err := c.Generate(t.Context(), "p")
		assert.ErrorIs(t, err, ErrUnusable)
		assert.ErrorContains(t, err, advice)
		assert.Empty(t, c.Settings().Dropped)
	}
}

func TestAnErrorThatQuotesTheArticleDropsNothing(t *testing.T) {
	c, _ := connect(t, Options{}, always(reply{Status: 400, Body: `{"error":"Input not allowed: crollano le temperature"}`}))
	_, err := c.Generate(t.Context(), "p")
	require.ErrorContains(t, err, "not allowed")
	assert.Empty(t, c.Settings().Dropped)
}

func TestOtherWordsForAWholeReply(t *testing.T) {
	for _, reason := range []string{"eos", "eos_token", "stop_sequence", "end_turn", "STOP"} {
		c, _ := connect(t, Options{}, always(reply{Body: `{"choices":[{"message":{"content":"Sì"},"finish_reason":"` + reason + `"}]}`}))
		_, err := c.Generate(t.Context(), "p")
		assert.NoError(t, err, reason)
	}
}

func TestAzureDeployment(t *testing.T) {
	headers := func(r request) reply {
		return reply{Text: r.Header.Get("api-key") + "|" + r.Header.Get("Authorization") + "|" + r.URL.RequestURI()}
	}
	azure := llmtest.Start(t, headers)
	moved := llmtest.Start(t, func(r request) reply {
		return reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {azure.URL + r.URL.Path}}}
	})
	const path = "/openai/deployments/titoli/chat/completions"
	for _, c := range []struct{ base, key, want string }{
		{azure.URL + path + "?api-version=2024-10-21", "key", "key||" + path + "?[hidden]"},
		{azure.URL + "/openai/deployments/titoli", "eyJa.b.c", "|Bearer eyJa.b.c|" + path},
		{moved.URL + path, "key", "||" + path},
	} {
		client, err := New(Options{BaseURL: c.base, Key: c.key, Settings: Settings{Model: "m"}})
		require.NoError(t, err)
		got, err := client.Generate(t.Context(), "p")
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}
