// Package llmtest is a chat server on loopback, for tests. It speaks both the
// OpenAI-compatible API and Ollama's.
package llmtest

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// A Request is one that the server got.
type Request struct {
	*http.Request
	// N counts the requests from 1.
	N      int
	Fields map[string]any
	// Prompt is the last message.
	Prompt string
}

// A Reply is the server's answer: Text as a model's reply, or else Body as it is.
type Reply struct {
	Text   string
	Body   string
	Status int
	Header http.Header
}

// A Server listens at URL, which is the base URL of both APIs.
type Server struct {
	*httptest.Server
	requests atomic.Int64
}

// Start starts a server for the length of a test. answer may be called concurrently; nil means [Headline].
func Start(t testing.TB, answer func(Request) Reply) *Server {
	s := New(answer)
	t.Cleanup(s.Close)
	return s
}

// New is [Start] for an Example, which must close the server.
func New(answer func(Request) Reply) *Server {
	if answer == nil {
		answer = Headline
	}
	s := new(Server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := Request{Request: r, N: int(s.requests.Add(1))}
		wrap := wrappers[azureDeployment.ReplaceAllString(r.URL.Path, "/v1")]
		if wrap == nil {
			http.NotFound(w, r)
			return
		}
		_ = json.NewDecoder(r.Body).Decode(&request.Fields) // The next check covers it.
		messages, _ := request.Fields["messages"].([]any)
		if len(messages) == 0 {
			http.Error(w, "no messages", http.StatusBadRequest)
			return
		}
		last, _ := messages[len(messages)-1].(object)
		request.Prompt, _ = last["content"].(string)

		reply := answer(request)
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(max(reply.Status, http.StatusOK))
		if reply.Body != "" {
			_, _ = w.Write([]byte(reply.Body))
			return
		}
		_ = json.NewEncoder(w).Encode(wrap(object{"role": "assistant", "content": reply.Text})) // The client may have left.
	}))
	return s
}

type object = map[string]any

var azureDeployment = regexp.MustCompile(`^/openai/deployments/[^/]+`)

var wrappers = map[string]func(message object) object{
	"/v1/chat/completions": func(m object) object { return object{"choices": []object{{"message": m, "finish_reason": "stop"}}} },
	"/api/chat":            func(m object) object { return object{"message": m, "done": true, "done_reason": "stop"} },
}

// Requests returns how many requests have come.
func (s *Server) Requests() int { return int(s.requests.Load()) }

// Headline answers with the opening words of the article, which follows the
// prompt's first blank line. How many depends on the prompt and the model, and on nothing else.
func Headline(r Request) Reply {
	article := r.Prompt
	if _, after, found := strings.Cut(r.Prompt, "\n\n"); found {
		article = after
	}
	model, _ := r.Fields["model"].(string)
	words := strings.Fields(article)
	n := 5 + int(crc32.ChecksumIEEE([]byte(model+r.Prompt))%8)
	return Reply{Text: "Titolo: " + strings.TrimRight(strings.Join(words[:min(n, len(words))], " "), ".,;:")}
}
