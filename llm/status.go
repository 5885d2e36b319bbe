package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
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
func (s *server) refused(response *http.Response, message string) error {
	code := response.StatusCode
	err := &statusError{printable(s.url), code, s.quote(message)}
	switch {
	case code == http.StatusForbidden && mentions(message, "moderation", "flagged"):
		return err // OpenRouter's verdict on this article.
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%w: %w; put a valid key in GATTINA_API_KEY, or in the variable that you named", ErrUnusable, err)
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed:
		return fmt.Errorf("%w: %w; check the model's name, the base URL and the API", ErrUnusable, err)
	case code == http.StatusPaymentRequired || mentions(message, "insufficient_quota"):
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	case saysTooLong(message):
		return fmt.Errorf("the prompt would be %w: %w; use a larger context or a shorter article", ErrCut, err)
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= http.StatusInternalServerError:
		wait := retryAfter(response.Header)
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

// errorMessage finds the message of {"error": "…"} or {"error": {"message": "…"}}.
func errorMessage(body []byte) string {
	var answer struct{ Error any }
	_ = json.Unmarshal(body, &answer) // What is not JSON has no message.
	switch e := answer.Error.(type) {
	case string:
		return e
	case object:
		message, _ := e["message"].(string)
		if code, ok := e["code"].(string); ok {
			message += " (" + code + ")"
		}
		return message
	}
	return ""
}
