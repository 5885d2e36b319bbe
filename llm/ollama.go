package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
)

type ollama struct {
	mu      sync.Mutex
	context int
}

func (*ollama) path(base string) string {
	for _, suffix := range []string{"/api/chat", "/api", "/v1"} {
		base = strings.TrimSuffix(base, suffix)
	}
	return base + "/api/chat"
}

// contextFor returns a context size with room for a text of the given bytes and
// its reply. It doubles and never shrinks, since each change reloads the model.
func (a *ollama) contextFor(bytes, replyTokens int) int {
	const least, most, bytesPerToken, templateTokens = 4 << 10, 128 << 10, 2, 256
	a.mu.Lock()
	defer a.mu.Unlock()
	a.context = max(a.context, least)
	for a.context < min(most, bytes/bytesPerToken+templateTokens+replyTokens) {
		a.context *= 2
	}
	return a.context
}

func (a *ollama) generate(ctx context.Context, c *Client, prompt string) (string, error) {
	settings := c.Settings()
	size := a.contextFor(len(settings.System)+len(prompt), settings.MaxTokens)
	options := merge(settings.sampling(), object{"num_predict": settings.MaxTokens, "num_ctx": size})
	// Left alone, Ollama drops the start of a prompt that does not fit, and tells only its log.
	request := merge(settings.request(prompt), object{"options": options, "truncate": false, "shift": false})
	merge(request, c.extra)
	if chosen, ok := options["num_ctx"].(json.Number); ok {
		if n, err := chosen.Int64(); err == nil && n > 0 {
			size = int(n)
		}
	}

	var answer struct {
		Message    *struct{ Content, Thinking string }
		Done       bool
		DoneReason string `json:"done_reason"`
		Read       int    `json:"prompt_eval_count"`
		Written    int    `json:"eval_count"`
	}
	if err := c.server.post(ctx, request, &answer); err != nil {
		return "", err
	}
	if answer.Message == nil {
		return "", errors.New("the server's answer has no message; is it Ollama?")
	}
	reply := answer.Message.Content
	switch {
	case answer.Read+answer.Written > size || answer.Read >= size || tooFewTokens(answer.Read, prompt):
		return reply, promptCut(answer.Read) // A release from before "truncate".
	case answer.DoneReason == "length" || !answer.Done:
		return reply, errReplyCut
	case !endsWhole(answer.DoneReason):
		return reply, c.server.endedEarly(answer.DoneReason)
	case onlyThinking(reply, answer.Message.Thinking):
		return "", errOnlyThinking
	}
	return reply, nil
}
