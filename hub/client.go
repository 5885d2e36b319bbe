package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"gattina/internal/retry"
)

var (
	errUnreachable = errors.New("the hub is out of reach")
	errNoRevision  = errors.New("the hub has no such revision")
)

// A client asks the hub about one model.
type client struct {
	endpoint                 *url.URL
	id, token                string
	tries                    int
	patience, lookupPatience time.Duration // the longest silence in a download, and in a lookup
	// anonymous says why no token is sent though the user may have one.
	anonymous error
}

func newClient(env environment, id string) (*client, error) {
	endpoint, err := url.Parse(env.endpoint)
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("HF_ENDPOINT is not an address such as https://huggingface.co")
	}
	c := &client{endpoint: endpoint, id: id, token: env.token, tries: 4, patience: env.patience, lookupPatience: env.patience}
	if env.withholdToken && c.token != "" {
		c.token, c.anonymous = "", errors.New("your token was not sent, since HF_HUB_DISABLE_IMPLICIT_TOKEN is set")
	}
	return c, nil
}

// RoundTrip adds the token, hop by hop, so that no redirect takes it elsewhere.
// The hub refuses an expired token even for a public model, so we then do without.
func (c *client) RoundTrip(req *http.Request) (*http.Response, error) {
	if c.token != "" && req.URL.Scheme == c.endpoint.Scheme && req.URL.Host == c.endpoint.Host {
		signed := req.Clone(req.Context())
		signed.Header.Set("Authorization", "Bearer "+c.token)
		resp, err := http.DefaultTransport.RoundTrip(signed)
		if err != nil || resp.StatusCode != http.StatusUnauthorized {
			return resp, err
		}
		resp.Body.Close()
		c.token, c.anonymous = "", errors.New("the hub did not accept your token, which may have expired: renew it with `hf auth login`")
	}
	return http.DefaultTransport.RoundTrip(req)
}

// A remoteFile is what the hub says of a file.
type remoteFile struct {
	exists         bool
	revision, name string
	commit, etag   string
	size           int64  // -1 if unknown
	pinned         string // the SHA-256 that we require, if any
}

func (c *client) lookUp(ctx context.Context, revision, name string) (remoteFile, error) {
	return retry.Do(ctx, c.tries, firstPause, func() (remoteFile, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, c.lookupPatience, silence(c.lookupPatience))
		defer cancel()
		file := remoteFile{revision: revision, name: name, size: -1}
		resp, err := c.send(ctx, http.MethodHead, file, 0)
		if err != nil {
			return file, err
		}
		resp.Body.Close()

		for hop := resp; hop != nil; hop = hop.Request.Response {
			file.commit = cmp.Or(file.commit, hop.Header.Get("X-Repo-Commit"))
		}
		if code := resp.Header.Get("X-Error-Code"); resp.StatusCode == http.StatusNotFound && (code == "" || code == "EntryNotFound") {
			return file, nil
		}
		if resp.StatusCode >= http.StatusBadRequest {
			return file, c.refusal(resp)
		}
		file.exists = true
		file.etag = strings.Trim(strings.TrimPrefix(cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("Etag")), "W/"), `"`)
		if size, err := strconv.ParseInt(resp.Header.Get("X-Linked-Size"), 10, 64); err == nil {
			file.size = size
		} else if resp.StatusCode == http.StatusOK {
			file.size = resp.ContentLength
		}
		if !isPlainName(file.commit) || !isPlainName(file.etag) {
			return file, backoff.Permanent(fmt.Errorf("%w: %s gives no valid commit and ETag; check HF_ENDPOINT", errUnreachable, c.endpoint.Host))
		}
		return file, nil
	})
}

// copyRest adds to f the bytes of the file that it lacks.
func (c *client) copyRest(ctx context.Context, f *os.File, file remoteFile, progress func(done int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.patience, func() { cancel(silence(c.patience)) })
	defer watchdog.Stop()

	done, err := f.Seek(0, io.SeekEnd)
	if err != nil || done >= file.size {
		done = 0
	}
	resp, err := c.send(ctx, http.MethodGet, file, done)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		done = 0
	} else if resp.StatusCode != http.StatusPartialContent {
		return c.refusal(resp)
	}
	if err := f.Truncate(done); err != nil {
		return backoff.Permanent(err)
	}

	for buffer := make([]byte, 256<<10); ; {
		watchdog.Reset(c.patience)
		n, err := resp.Body.Read(buffer)
		watchdog.Stop()
		if _, err := f.WriteAt(buffer[:n], done); err != nil {
			return backoff.Permanent(err)
		}
		done += int64(n)
		if file.size >= 0 && done > file.size {
			return nil // the check of its size follows
		}
		progress(done)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w: the transfer broke off, and will resume next time: %w", errUnreachable, cmp.Or(context.Cause(ctx), err))
		}
	}
}

// send requests a file from an offset on.
func (c *client) send(ctx context.Context, method string, file remoteFile, offset int64) (*http.Response, error) {
	address := c.endpoint.JoinPath(c.id, "resolve", url.PathEscape(file.revision), file.name)
	req, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	req.Header.Set("User-Agent", "gattina")
	req.Header.Set("Accept-Encoding", "identity") // or sizes would be the compressed ones
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := (&http.Client{Transport: c, CheckRedirect: c.checkRedirect}).Do(req)
	if err == nil {
		return resp, nil
	}
	// The outer error holds the address, which a storage host's signature makes a secret.
	err = fmt.Errorf("%w at %s: %w", errUnreachable, c.endpoint.Host, cmp.Or(context.Cause(ctx), errors.Unwrap(err)))
	if op, ok := errors.AsType[*net.OpError](err); ctx.Err() != nil && method == http.MethodHead || ok && op.Op == "dial" {
		return nil, backoff.Permanent(err) // with no network, say so at once
	}
	return nil, err
}

// checkRedirect ends a lookup at the redirect that describes the file: the
// storage host behind it has ETags of its own.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	header := next.Response.Header
	leaving := next.URL.Host != c.endpoint.Host && header.Get("Etag") != ""
	if next.Method == http.MethodHead && (leaving || header.Get("X-Linked-Etag") != "") {
		return http.ErrUseLastResponse
	}
	if len(via) >= 20 {
		return errors.New("too many redirects")
	}
	return nil
}

// refusal explains an error status.
func (c *client) refusal(resp *http.Response) error {
	status := resp.StatusCode
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err := fmt.Errorf("access is refused (HTTP %d): check the id; for a private model, set HF_TOKEN to a token that may read it", status)
		if resp.Header.Get("X-Error-Code") == "GatedRepo" {
			page := url.URL{Scheme: c.endpoint.Scheme, Host: c.endpoint.Host, Path: c.endpoint.JoinPath(c.id).Path}
			err = fmt.Errorf("the model is gated (HTTP %d): accept its terms at %s, and set HF_TOKEN to a token of that account", status, &page)
		}
		if c.anonymous != nil {
			err = fmt.Errorf("%w; %w", err, c.anonymous)
		}
		return backoff.Permanent(err)
	case resp.Header.Get("X-Error-Code") == "RevisionNotFound":
		return backoff.Permanent(errNoRevision)
	case status == http.StatusNotFound:
		return backoff.Permanent(errors.New("the hub does not have it (HTTP 404): check the id; for a private model, set HF_TOKEN"))
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		wait := retry.Wait(resp.Header)
		if wait > retry.LongestWait {
			return backoff.Permanent(fmt.Errorf("%w (HTTP %d); try again in %v", errUnreachable, status, wait.Round(time.Second)))
		}
		return retry.After(wait, fmt.Errorf("%w (HTTP %d); try again later", errUnreachable, status))
	}
	return backoff.Permanent(fmt.Errorf("the hub answers HTTP %d", status))
}

func silence(d time.Duration) error {
	return fmt.Errorf("nothing came for %s (HF_HUB_DOWNLOAD_TIMEOUT allows more)", d)
}

// firstPause is a variable for the tests' sake.
var firstPause = 500 * time.Millisecond
