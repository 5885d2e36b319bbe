// Package retry repeats a request to a busy server, as soon as the server allows.
package retry

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// LongestWait is the longest wait that is worth sitting out. It is the hub's whole rate-limit window.
const LongestWait = 5 * time.Minute

// Do calls attempt up to tries times, with pauses that start at firstPause and double.
// An error from [backoff.Permanent] ends it, and one from [After] sets the next pause.
func Do[T any](ctx context.Context, tries int, firstPause time.Duration, attempt func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = firstPause, 2
	return backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithMaxTries(uint(tries)), backoff.WithMaxElapsedTime(0))
}

// After marks err as worth another attempt after wait, or after the usual pause if that is zero.
func After(wait time.Duration, err error) error {
	if wait <= 0 {
		return err
	}
	return waiting{err, &backoff.RetryAfterError{Duration: wait}}
}

// waiting carries a wait without changing its error's words.
type waiting struct {
	error
	wait *backoff.RetryAfterError
}

func (w waiting) Unwrap() []error { return []error{w.error, w.wait} }

// spentQuota matches an item of the RateLimit header with no requests left, as in "resolvers";r=0;t=20.
var spentQuota = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

// Wait returns how long a response asks us to wait, in its Retry-After or RateLimit header.
func Wait(header http.Header) time.Duration {
	wait := seconds(header.Get("Retry-After"))
	if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		now, err := http.ParseTime(header.Get("Date")) // The date is by the server's clock.
		if err != nil {
			now = time.Now()
		}
		wait = until.Sub(now)
	}
	for _, quota := range spentQuota.FindAllStringSubmatch(header.Get("RateLimit"), -1) {
		wait = max(wait, seconds(quota[1]))
	}
	return max(wait, 0)
}

func seconds(value string) time.Duration {
	const most = 1e9 // More would overflow a Duration.
	if n, err := strconv.ParseFloat(value, 64); (err == nil || errors.Is(err, strconv.ErrRange)) && n > 0 {
		return time.Duration(min(n, most) * float64(time.Second))
	}
	return 0
}
