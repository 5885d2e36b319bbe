package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// maxCompletionTokens is OpenAI's newer name for max_tokens.
const maxCompletionTokens = "max_completion_tokens"

type openAI struct {
	// renamed is set once the server has asked for max_completion_tokens, which older servers ignore.
	renamed atomic.Bool
}

func (*openAI) path(base string) string {
	return strings.TrimSuffix(cmp.Or(base, "/v1"), "/chat/completions") + "/chat/completions"
}

// generate sends the request again, without the setting, whenever the server refuses one that it may do without.
func (a *openAI) generate(ctx context.Context, c *Client, prompt string) (string, error) {
	settings := c.Settings()
	for {
		limit := maxTokens
		if a.renamed.Load() || c.extra[maxCompletionTokens] != nil {
			limit = maxCompletionTokens
		}
		request := merge(settings.request(prompt), settings.sampling())
		for _, name := range settings.Dropped {
			delete(request, name)
		}
		if !slices.Contains(settings.Dropped, maxTokens) {
			request[limit] = settings.MaxTokens
		}
		var answer completion
		err := c.server.post(ctx, merge(request, c.extra), &answer)
		if err == nil {
			c.drop(settings.Dropped) // Only an answer proves that those settings were the trouble.
			return answer.reply(c.server, prompt, settings.MaxTokens)
		}
		switch name := refusedSetting(err, request, limit); {
		case name == maxCompletionTokens:
			a.renamed.Store(true)
		case name == "" || c.chosen[name] && name == maxTokens: // Whether a limit fits depends on the prompt.
			return "", err
		case c.chosen[name]:
			return "", fmt.Errorf(`%w: %w; to do without the %s, give the extra fields {%[3]q:null}`, ErrUnusable, err, name)
		default:
			settings.Dropped = append(slices.Clip(settings.Dropped), name)
		}
	}
}

// refusedSetting returns the setting of a request that err blames, if any. It returns
// max_completion_tokens when the server wants the limit under that name.
func refusedSetting(err error, request object, limit string) string {
	refusal, ok := errors.AsType[*statusError](err)
	if !ok || !slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, refusal.code) {
		return ""
	}
	// The name alone is not enough: an error may quote the article, and "temperature" is Italian too.
	objects := mentions(refusal.whole, "support", "deprecated", "unknown", "unrecognized", "unexpected", "permitted", "allowed", "invalid ", "must be", "cannot")
	for _, name := range []string{temperature, seed} {
		if request[name] != nil && objects && mentions(refusal.whole, name) {
			return name
		}
	}
	switch {
	case request[limit] == nil:
		return ""
	case limit == maxTokens && mentions(refusal.whole, maxCompletionTokens) && !errors.Is(err, ErrCut):
		return maxCompletionTokens
	case refusal.code == http.StatusRequestEntityTooLarge, // Groq counts the limit against a quota.
		mentions(refusal.whole, maxTokens, maxCompletionTokens, "max_new_tokens", "the completion", "the output", "output tokens"):
		return maxTokens
	}
	return ""
}

type completion struct {
	Choices []struct {
		Message struct {
			Content *content
			Refusal string
			// Servers that take the thinking out of the content give it one of these names.
			Reasoning        any
			ReasoningContent any `json:"reasoning_content"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
	}
	Fingerprint string `json:"system_fingerprint"`
}

func (a completion) reply(s *server, prompt string, limit int) (string, error) {
	if len(a.Choices) == 0 {
		return "", errors.New("the server's answer has no choices")
	}
	choice, reply := a.Choices[0], ""
	if choice.Message.Content != nil {
		reply = string(*choice.Message.Content)
	}
	switch read := a.Usage.PromptTokens; {
	case tooFewTokens(read, prompt):
		return reply, promptCut(read)
	case a.Fingerprint == "fp_ollama" && looksLikeAContextSize(read):
		return reply, fmt.Errorf("the prompt seems %w: Ollama read %d tokens, as it does when its context is full; use its own API, which sets the context size", ErrCut, read)
	case choice.FinishReason == "length" || choice.FinishReason == "model_length" || choice.FinishReason == "" && a.Usage.CompletionTokens >= limit:
		return reply, errReplyCut
	case !endsWhole(choice.FinishReason):
		return reply, s.endedEarly(choice.FinishReason)
	case choice.Message.Refusal != "":
		return reply, fmt.Errorf("the model refused: %s", s.quote(choice.Message.Refusal))
	case onlyThinking(reply, choice.Message.Reasoning, choice.Message.ReasoningContent):
		return "", errOnlyThinking
	case choice.Message.Content == nil:
		return "", fmt.Errorf("the reply has null content (finish reason %q)", s.quote(choice.FinishReason))
	}
	return reply, nil
}

// content is a string, or a list of parts of which those with text count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var joined strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			joined.WriteString(part.Text)
		}
	}
	*c = content(joined.String())
	return nil
}
