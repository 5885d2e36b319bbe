package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// longestWait is the longest Retry-After that we sit out.
const longestWait = 5 * time.Minute

// A statusError is a server's refusal.
type statusError struct {
	from    string
	code    int
	message string
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s: %s", e.from, e.code, http.StatusText(e.code), e.message)
}

// refused sorts refusals into those that may pass, those of one prompt, and those of all.
func (s *server) refused(code int, message string, header http.Header) error {
	err := &statusError{printable(s.url), code, s.quote(message)}
	switch {
	case code == http.StatusForbidden && mentions(message, "moderation", "flagged", "guardrail"):
		return err // OpenRouter's verdict on this article.
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%w: %w; put a valid key in GATTINA_API_KEY, or in the variable that you named", ErrUnusable, err)
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed || mentions(message, "unexpected endpoint"):
		return fmt.Errorf("%w: %w; check the model's name, the base URL and the API", ErrUnusable, err)
	case code == http.StatusPaymentRequired || mentions(message, "insufficient_quota"):
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	case code == http.StatusBadRequest && mentions(message, "unsupported value: 'temperature'", "unsupported parameter: 'temperature'"):
		// To drop it unasked would make the stored settings untrue.
		return fmt.Errorf(`%w: %w; to use the model's own temperature, give the extra fields {"temperature":null}`, ErrUnusable, err)
	case saysTooLong(message):
		return fmt.Errorf("the prompt would be %w: %w; use a larger context or a shorter article", ErrCut, err)
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= http.StatusInternalServerError:
		wait := retryAfter(header)
		if wait > longestWait {
			return fmt.Errorf("%w: %w; its Retry-After asks for a wait of %v, so try again then", ErrUnusable, err, wait.Round(time.Second))
		}
		return &passingError{err, wait}
	}
	return err
}

// retryAfter reads a wait given in seconds or as a date, which is by the server's clock.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); (err == nil || errors.Is(err, strconv.ErrRange)) && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

// findError reads an answer's error: a string or an object, at the top or in the first choice.
// OpenRouter and LM Studio send some with status 200, and OpenRouter's code is then the true status.
func findError(status int, body []byte) (code int, message string, found bool) {
	var answer struct {
		Error   any
		Choices []struct{ Error any }
	}
	_ = json.Unmarshal(body, &answer) // What is not JSON has no message.
	if answer.Error == nil && len(answer.Choices) > 0 {
		answer.Error = answer.Choices[0].Error
	}
	switch e := answer.Error.(type) {
	case string:
		message = e
	case object:
		message, _ = e["message"].(string)
		metadata, _ := e["metadata"].(object)
		for _, detail := range []any{e["code"], e["type"], metadata["raw"]} {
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
