package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"gattina/internal/retry"
)

// A statusError is a server's refusal.
type statusError struct {
	from    string
	code    int
	message string // fit to be shown
	whole   string // as it came, to be searched
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s: %s", e.from, e.code, http.StatusText(e.code), e.message)
}

// refused sorts refusals into those that may pass, those of one prompt, and those of all.
func (s *server) refused(code int, message string, header http.Header) error {
	err := &statusError{printable(s.url), code, s.quote(message), message}
	switch {
	case code == http.StatusForbidden && mentions(message, "moderation", "flagged", "guardrail"):
		return err // OpenRouter's verdict on this article.
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%w: %w; put a valid key in GATTINA_API_KEY, or in the variable that you named", ErrUnusable, err)
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed || mentions(message, "unexpected endpoint"):
		return fmt.Errorf("%w: %w; check the model's name, the base URL and the API", ErrUnusable, err)
	case code == http.StatusPaymentRequired || mentions(message, "insufficient_quota"):
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	case saysTooLong(message):
		return fmt.Errorf("the prompt would be %w: %w; use a larger context or a shorter article", ErrCut, err)
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= http.StatusInternalServerError:
		wait := retry.Wait(header)
		if wait > retry.LongestWait {
			return fmt.Errorf("%w: %w; it asks for a wait of %v, so try again then", ErrUnusable, err, wait.Round(time.Second))
		}
		return passingError{retry.After(wait, err)}
	}
	return err
}

// findError reads an answer's error: a string or an object, at the top or in the first choice.
// Gemini puts it in a list, and vLLM and Mistral give a message alone.
// OpenRouter and LM Studio send some with status 200, and OpenRouter's code is then the true status.
func findError(status int, body []byte) (code int, message string, found bool) {
	var answer struct {
		Error, Message any
		Choices        []struct{ Error any }
	}
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	_ = json.Unmarshal(body, &answer) // What is not JSON has no message.
	if words, ok := answer.Message.(string); ok && answer.Error == nil && status != http.StatusOK {
		answer.Error = words
	}
	if answer.Error == nil && len(answer.Choices) > 0 {
		answer.Error = answer.Choices[0].Error
	}
	switch e := answer.Error.(type) {
	case string:
		message = e
	case object:
		message, _ = e["message"].(string)
		metadata, _ := e["metadata"].(object)
		for _, detail := range []any{e["code"], e["type"], e["param"], metadata["raw"]} {
			if detail, ok := detail.(string); ok && !strings.Contains(message, detail) {
				message += " (" + detail + ")"
			}
		}
		if inner, _ := e["code"].(float64); status == http.StatusOK && inner >= 400 && inner < 600 {
			status = int(inner)
		}
	}
	return status, cmp.Or(message, string(body)), message != "" || status != http.StatusOK
}
