package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

type (
	request = llmtest.Request
	reply   = llmtest.Reply
)

func connect(t *testing.T, opts Options, answer func(request) reply) (*Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.Start(t, answer)
	opts.BaseURL, opts.Model = server.URL, "m"
	c, err := New(opts)
	require.NoError(t, err)
	return c, server
}

func always(r reply) func(request) reply { return func(request) reply { return r } }

// echo replies with the request.
func echo(r request) reply {
	data, _ := json.Marshal(r.Fields)
	return reply{Text: string(data)}
}

func TestRequests(t *testing.T) {
	const shared = `"model":"m","stream":false,"messages":[{"role":"user","content":"p"}],`
	for _, c := range []struct {
		settings Settings
		want     string
	}{
		{Settings{}, shared + `"temperature":0,"seed":0,"max_tokens":8192`},
		{Settings{Temperature: 0.8}, shared + `"temperature":0.8,"max_tokens":8192`},
		{Settings{Extra: []byte(`{"temperature":null,"max_completion_tokens":9,"a":{"b":1}}`)}, shared + `"seed":0,"max_completion_tokens":9,"a":{"b":1}`},
		{Settings{API: Ollama, Extra: []byte(`{"think":false,"options":{"top_k":1}}`)},
			shared + `"think":false,"truncate":false,"shift":false,"options":{"temperature":0,"seed":0,"num_predict":8192,"num_ctx":16384,"top_k":1}`},
		{Settings{System: "s", Seed: 4, MaxTokens: 9},
			`"model":"m","stream":false,"messages":[{"role":"system","content":"s"},{"role":"user","content":"p"}],"temperature":0,"seed":4,"max_tokens":9`},
	} {
		client, _ := connect(t, Options{Settings: c.settings}, echo)
		got, err := client.Generate(t.Context(), "p")
		require.NoError(t, err)
		assert.JSONEq(t, "{"+c.want+"}", got)
	}
}

func TestPaths(t *testing.T) {
	for base, want := range map[string]string{"": "/v1", "/api/v1": "/api/v1", "/v1/chat/completions": "/v1", "/chat/completions": ""} {
		assert.Equal(t, want+"/chat/completions", new(openAI).path(base))
	}
	for base, want := range map[string]string{"": "", "/v1": "", "/api": "", "/api/chat": "", "/ollama": "/ollama"} {
		assert.Equal(t, want+"/api/chat", new(ollama).path(base))
	}
}

func TestFailuresThatAreNotRetried(t *testing.T) {
	for _, c := range []struct {
		api    API
		status int
		body   string
		want   string
		kind   error
	}{
		{OpenAI, 200, `{"choices":[{"message":{"content":null},"finish_reason":"length"}]}`, `"length"`, ErrCut},
		{OpenAI, 200, `{"choices":[{"message":{"content":"Riapre il"},"finish_reason":"length"}]}`, `"length"`, ErrCut},
		{OpenAI, 200, `{"choices":[{"message":{"content":null},"finish_reason":"stop"}]}`, "null content", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":""},"finish_reason":"content_filter"}]}`, "content_filter", nil},
		{OpenAI, 200, `{"choices":[{"message":{"refusal":"No"}}]}`, "refused: No", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":"a"}}],"usage":{"prompt_tokens":512}}`, "only 512 tokens", ErrCut},
		{OpenAI, 200, `{"choices":[{"message":{"content":"a"}}],"usage":{"prompt_tokens":2050},"system_fingerprint":"fp_ollama"}`, "its own API", ErrCut},
		{OpenAI, 200, `{"choices":[{"message":{"content":"Riapre"},"finish_reason":"content_filter: PROHIBITED_CONTENT"}]}`, "PROHIBITED_CONTENT", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":"Riapre"},"finish_reason":"insufficient_system_resource"}]}`, "insufficient_system", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":"Cerco"},"finish_reason":"tool_calls"}]}`, "tool_calls", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":"Riapre"},"finish_reason":null}],"usage":{"completion_tokens":256}}`, `"length"`, ErrCut},
		{Ollama, 200, `{"message":{"content":""},"done":true,"done_reason":"unload"}`, `"unload"`, nil},
		{OpenAI, 400, `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, "Bad Request: API key not valid.", nil},
		{OpenAI, 200, `{"choices":[]}`, "no choices", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":null,"reasoning":"Hm"},"finish_reason":"stop"}]}`, "all thinking", nil},
		{OpenAI, 200, `{"choices":[{"message":{"content":"\n","reasoning_content":"Hm"},"finish_reason":"stop"}]}`, "all thinking", nil},
		{Ollama, 200, `{"message":{"content":"","thinking":"Hm"},"done":true}`, "all thinking", nil},
		{OpenAI, 200, `{"error":{"message":"no credits","code":402}}`, "no credits", ErrUnusable},
		{OpenAI, 200, `{"error":"Unexpected endpoint or method. (POST /chat/completions)"}`, "the base URL", ErrUnusable},
		{OpenAI, 200, `{"error":"the model is loaded with context length of only 4096 tokens"}`, "larger context", ErrCut},
		{OpenAI, 400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"over the context window"}}}`, "larger context", ErrCut},
		{OpenAI, 400, `{"object":"error","message":"'max_tokens' or 'max_completion_tokens' is too large: the maximum context length is 9"}`, "larger context", ErrCut},
		{OpenAI, 400, `{"error":{"message":"Unsupported value: 'temperature' does not support 0 with this model."}}`, `{"temperature":null}`, ErrUnusable},
		{OpenAI, 400, `{"error":{"message":"Unsupported parameter: 'temperature' is not supported with this model."}}`, `{"temperature":null}`, ErrUnusable},
		{OpenAI, 429, `{"error":{"message":"pay","type":"insufficient_quota","code":null}}`, "pay", ErrUnusable},
		{OpenAI, 200, "<html>\x1b[2J\nhello", "<html> [2J hello", nil},
		{OpenAI, 200, strings.Repeat(" ", maxAnswer+1), "1 MiB", nil},
		{OpenAI, 400, `{"error":{"message":"request exceeds the available context size"}}`, "larger context", ErrCut},
		{OpenAI, 401, `{"error":{"message":"bad key"}}`, "GATTINA_API_KEY", ErrUnusable},
		{OpenAI, 403, `{"error":{"message":"Your input was flagged"}}`, "flagged", nil},
		{OpenAI, 429, `{"error":{"message":"pay","code":"insufficient_quota"}}`, "pay", ErrUnusable},
		{Ollama, 404, `{"error":"model 'm' not found"}`, "model 'm' not found", ErrUnusable},
		{Ollama, 500, `{"error":"the input length exceeds the context length"}`, "larger context", ErrCut},
		{Ollama, 200, `{"message":{"content":"a"},"done":true,"prompt_eval_count":4096}`, "only 4096 tokens", ErrCut},
		{Ollama, 200, `{"message":{"content":"a"},"done":true,"prompt_eval_count":512}`, "only 512 tokens", ErrCut},
		{Ollama, 200, `{"message":{"content":""},"done":true,"done_reason":"length"}`, `"length"`, ErrCut},
		{Ollama, 200, `{}`, "no message", nil},
	} {
		client, server := connect(t, Options{Settings: Settings{API: c.api, MaxTokens: 256}, Chosen: map[string]bool{temperature: true}}, always(reply{Status: c.status, Body: c.body}))
		_, err := client.Generate(t.Context(), strings.Repeat("di ", 1000))
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, 1, server.Requests(), c.want)
		if c.kind != nil {
			assert.ErrorIs(t, err, c.kind)
		} else {
			assert.NotErrorIs(t, err, ErrUnusable)
		}
	}
}

func TestPassingErrorsInsideA200AreRetried(t *testing.T) {
	for name, body := range map[string]string{
		"top":    `{"error":{"message":"provider down","code":502}}`,
		"choice": `{"choices":[{"message":{"content":"Ria"},"finish_reason":"error","error":{"message":"slow down","code":429}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, _ := connect(t, Options{}, func(r request) reply {
				if r.N == 1 {
					return reply{Body: body}
				}
				return reply{Body: `{"error":null,"choices":[{"message":{"content":"Sì","reasoning":"Hm","refusal":null},"error":null}]}`}
			})
			got, err := c.Generate(t.Context(), "p")
			require.NoError(t, err)
			assert.Equal(t, "Sì", got)
		})
	}
}

func TestContentInParts(t *testing.T) {
	c, _ := connect(t, Options{}, always(reply{Body: `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"Sì"}]}}]}`}))
	got, err := c.Generate(t.Context(), "p")
	require.NoError(t, err)
	assert.Equal(t, "Sì", got)
}

func TestOllamaContextGrowsAndStays(t *testing.T) {
	c, _ := connect(t, Options{Settings: Settings{API: Ollama, MaxTokens: 256}}, func(r request) reply {
		return reply{Text: fmt.Sprint(r.Fields["options"].(object)["num_ctx"])}
	})
	for _, step := range []struct {
		bytes int
		want  string
	}{{100, "4096"}, {40_000, "32768"}, {100, "32768"}, {1 << 20, "131072"}} {
		got, err := c.Generate(t.Context(), strings.Repeat("a", step.bytes))
		require.NoError(t, err)
		assert.Equal(t, step.want, got)
	}
}

func TestMaxCompletionTokens(t *testing.T) {
	c, server := connect(t, Options{}, func(r request) reply {
		if r.Fields["max_tokens"] != nil {
			return reply{Status: 400, Body: `{"error":{"message":"'max_tokens' is not supported. Use 'max_completion_tokens' instead."}}`}
		}
		return reply{Text: fmt.Sprint(r.Fields["max_completion_tokens"])}
	})
	for range 2 {
		got, err := c.Generate(t.Context(), "p")
		require.NoError(t, err)
		assert.Equal(t, "8192", got)
	}
	assert.Equal(t, 3, server.Requests(), "the old name is tried once")
}

func busy(retryAfter string) reply {
	return reply{Status: 429, Body: "slow down", Header: http.Header{"Retry-After": {retryAfter}}}
}

func TestRetryAfter(t *testing.T) {
	for name, value := range map[string]func() string{
		"seconds": func() string { return "1" },
		"date":    func() string { return time.Now().Add(2 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, _ := connect(t, Options{}, func(r request) reply {
				if r.N == 1 {
					return busy(value())
				}
				return reply{}
			})
			start := time.Now()
			_, err := c.Generate(t.Context(), "p")
			require.NoError(t, err)
			assert.GreaterOrEqual(t, time.Since(start), time.Second)
		})
	}
}

func TestRetryAfterADay(t *testing.T) {
	c, _ := connect(t, Options{}, always(busy("86400")))
	_, err := c.Generate(t.Context(), "p")
	assert.ErrorIs(t, err, ErrUnusable)
	assert.ErrorContains(t, err, "24h")
}

func TestCancellingEndsAWait(t *testing.T) {
	c, _ := connect(t, Options{}, always(busy("290")))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	start := time.Now()
	_, err := c.Generate(ctx, "p")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Less(t, time.Since(start), 290*time.Second)
}

func TestAttemptsRunOut(t *testing.T) {
	t.Parallel()
	c, server := connect(t, Options{Attempts: 2}, always(reply{Status: 503, Body: "loading"}))
	_, err := c.Generate(t.Context(), "p")
	assert.ErrorContains(t, err, "loading (attempt 2 of 2)")
	assert.Equal(t, 2, server.Requests())
}

func TestTimeout(t *testing.T) {
	c, _ := connect(t, Options{Attempts: 1, Timeout: 200 * time.Millisecond}, func(request) reply { <-t.Context().Done(); return reply{} })
	_, err := c.Generate(t.Context(), "p")
	assert.ErrorContains(t, err, "within 200ms")
}

func TestNoServer(t *testing.T) {
	c, server := connect(t, Options{}, nil)
	server.Close()
	_, err := c.Generate(t.Context(), "p")
	assert.ErrorIs(t, err, ErrUnusable)
	assert.NotContains(t, err.Error(), "attempt")
}

func TestConcurrencyIsBounded(t *testing.T) {
	var inFlight atomic.Int32
	c, _ := connect(t, Options{Concurrency: 2}, func(request) reply {
		defer inFlight.Add(-1)
		assert.LessOrEqual(t, inFlight.Add(1), int32(2))
		time.Sleep(time.Millisecond)
		return reply{}
	})
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			_, err := c.Generate(t.Context(), "p")
			assert.NoError(t, err)
		})
	}
	wg.Wait()
}

func TestWhichKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "openai")
	t.Setenv("MINE", "mine\n")
	for _, c := range []struct{ url, gattina, env, want string }{
		{"https://api.openai.com/v1", "", "", "openai"},
		{"http://api.openai.com/v1", "", "", ""},
		{"https://api.openai.com.example/v1", "", "", ""},
		{"https://api.openai.com/v1", "ours", "", "ours"},
		{"http://localhost", "ours", "MINE", "mine"},
	} {
		t.Setenv("GATTINA_API_KEY", c.gattina)
		base, err := url.Parse(c.url)
		require.NoError(t, err)
		key, err := findKey(base, Options{KeyEnv: c.env})
		require.NoError(t, err)
		assert.Equal(t, c.want, key, c.url)
	}
}

func TestKeyDoesNotFollowARedirect(t *testing.T) {
	other := llmtest.Start(t, func(r request) reply { return reply{Text: "got " + r.Header.Get("Authorization") + r.Referer()} })
	c, _ := connect(t, Options{Key: "secret"}, func(r request) reply {
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		to := r.URL.Path
		if r.N == 2 {
			to = other.URL + to
		}
		return reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {to}}}
	})
	got, err := c.Generate(t.Context(), "p")
	require.NoError(t, err)
	assert.Equal(t, "got ", got)
}

func TestErrorsHoldNoSecret(t *testing.T) {
	server := llmtest.Start(t, func(r request) reply {
		assert.Equal(t, "SECRET3", r.URL.Query().Get("token"))
		return reply{Status: 401, Body: r.Header.Get("Authorization") + " " + r.URL.String()}
	})
	c, err := New(Options{BaseURL: strings.Replace(server.URL, "//", "//SECRET1:SECRET2@", 1) + "?token=SECRET3", Key: "SECRET4", Settings: Settings{Model: "m"}})
	require.NoError(t, err)
	c.server.attempts = 1
	for range 2 {
		_, err = c.Generate(t.Context(), "p")
		require.ErrorContains(t, err, server.URL)
		assert.NotContains(t, err.Error(), "SECRET")
		server.Close()
	}
}

func TestNewRefuses(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"http or https":  func(o *Options) { o.BaseURL = "localhost:11434" },
		"unknown API":    func(o *Options) { o.API = "grpc" },
		"no model":       func(o *Options) { o.Model = "" },
		"negative":       func(o *Options) { o.MaxTokens = -1 },
		"from 0 up":      func(o *Options) { o.Temperature = math.Inf(1) },
		"JSON object":    func(o *Options) { o.Extra = []byte(`[1]`) },
		"cannot replace": func(o *Options) { o.Extra = []byte(`{"messages":[]}`) },
		"not its value":  func(o *Options) { o.KeyEnv = "GATTINA_NO_SUCH_VARIABLE" },
		"line break":     func(o *Options) { o.Key = "a\nb" },
	} {
		opts := Options{BaseURL: "http://localhost", Settings: Settings{Model: "m"}}
		change(&opts)
		_, err := New(opts)
		assert.ErrorContains(t, err, want)
	}
}
