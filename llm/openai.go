package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
)

type openAI struct {
	// renamed is set once the server has asked for max_completion_tokens, which older servers ignore.
	renamed atomic.Bool
}

func (*openAI) path(base string) string {
	return strings.TrimSuffix(cmp.Or(base, "/v1"), "/chat/completions") + "/chat/completions"
}

func (a *openAI) generate(ctx context.Context, c *Client, prompt string) (string, error) {
	const oldLimit, newLimit = "max_tokens", "max_completion_tokens"
	limit := oldLimit
	if a.renamed.Load() || c.extra[newLimit] != nil {
		limit = newLimit
	}
	request := merge(c.request(prompt), c.sampling())
	request[limit] = c.settings.MaxTokens

	var answer completion
	err := c.server.post(ctx, merge(request, c.extra), &answer)
	refusal, refused := errors.AsType[*statusError](err)
	if refused && limit == oldLimit && refusal.code == http.StatusBadRequest && !errors.Is(err, ErrCut) && strings.Contains(refusal.message, newLimit) {
		a.renamed.Store(true)
		return a.generate(ctx, c, prompt)
	}
	if err != nil {
		return "", err
	}
	return answer.reply(c, prompt)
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
		PromptTokens int `json:"prompt_tokens"`
	}
	Fingerprint string `json:"system_fingerprint"`
}

func (a completion) reply(c *Client, prompt string) (string, error) {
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
	case choice.FinishReason == "length" || choice.FinishReason == "model_length":
		return reply, errReplyCut
	case choice.FinishReason == "content_filter" || choice.FinishReason == "error" || choice.FinishReason == "abort":
		return reply, fmt.Errorf("the server ended the reply with finish reason %q", choice.FinishReason)
	case choice.Message.Refusal != "":
		return reply, fmt.Errorf("the model refused: %s", c.server.quote(choice.Message.Refusal))
	case onlyThinking(reply, choice.Message.Reasoning, choice.Message.ReasoningContent):
		return "", errOnlyThinking
	case choice.Message.Content == nil:
		return "", fmt.Errorf("the reply has null content (finish reason %q)", c.server.quote(choice.FinishReason))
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
