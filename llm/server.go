package llm

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/cenkalti/backoff/v5"

	"gattina/internal/retry"
)

const (
	maxAnswer  = 1 << 20
	firstPause = 500 * time.Millisecond
)

// A server is one endpoint that takes and gives JSON.
type server struct {
	url      *url.URL
	key      string
	secrets  secrets
	http     *http.Client
	attempts int
	// answered tells a server that is restarting from one that was never there.
	answered atomic.Bool
}

func newServer(base *url.URL, api adapter, opts Options) (*server, error) {
	key, err := findKey(base, opts)
	if err != nil {
		return nil, err
	}
	base.Path, base.RawPath = api.path(strings.TrimRight(base.Path, "/")), ""
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: opts.Concurrency,
		IdleConnTimeout:     90 * time.Second,
	}
	client := &http.Client{Transport: transport, Timeout: opts.Timeout, CheckRedirect: keepKeyHome}
	return &server{url: base, key: key, secrets: findSecrets(base, key), http: client, attempts: opts.Attempts}, nil
}

// post sends request, again after each failure that may pass, and decodes the answer.
func (s *server) post(ctx context.Context, request object, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	attempt := 0
	_, err = retry.Do(ctx, s.attempts, firstPause, func() (any, error) {
		attempt++
		err := s.send(ctx, body, answer)
		if _, mayPass := errors.AsType[passingError](err); mayPass {
			return nil, fmt.Errorf("%w (attempt %d of %d)", err, attempt, s.attempts)
		}
		return nil, backoff.Permanent(err)
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// A passingError is worth another attempt.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

func (s *server) send(ctx context.Context, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url.String(), bytes.NewReader(body))
	if err != nil {
		return s.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set(keyHeader(s.url, s.key))
	}
	response, err := s.http.Do(request)
	if err != nil {
		return s.unreachable(err)
	}
	defer response.Body.Close()
	s.answered.Store(true)
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if err != nil {
		return s.unreachable(err)
	}
	if len(data) > maxAnswer {
		return fmt.Errorf("the answer of %s is over the limit of 1 MiB", printable(s.url))
	}
	if code, message, found := findError(response.StatusCode, data); found {
		return s.refused(code, message, response.Header)
	}
	if json.Unmarshal(data, answer) != nil {
		return fmt.Errorf("%s did not answer with a chat reply in JSON, but with: %s; check the base URL and the API", printable(s.url), s.quote(string(data)))
	}
	return nil
}

// unreachable explains a request that got no whole answer.
func (s *server) unreachable(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if errors.Is(err, ErrUnusable) {
		return err
	}
	cause := s.quote(err.Error())
	op, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"), untrusted, errors.Is(err, http.ErrSchemeMismatch):
		err = fmt.Errorf("%w: cannot connect to %s (%s); start the server or check the base URL", ErrUnusable, printable(s.url), cause)
		if !s.answered.Load() {
			return err
		}
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer from %s within %v; allow more time or send fewer requests at once", printable(s.url), s.http.Timeout)
	default:
		err = fmt.Errorf("lost the connection to %s: %s", printable(s.url), cause)
	}
	return passingError{err}
}

// quote makes a server's words fit for an error: one short line, with no secret and no escape code.
func (s *server) quote(words string) string {
	line := strings.FieldsFunc(s.secrets.hide(words), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(line, " "))
}
