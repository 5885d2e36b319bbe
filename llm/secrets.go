package llm

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"
)

func findKey(base *url.URL, opts Options) (string, error) {
	key := opts.Key
	if key == "" && opts.KeyEnv != "" {
		if key = os.Getenv(opts.KeyEnv); key == "" {
			// The name is not quoted: people give the key itself by mistake.
			return "", errors.New("the environment variable named for the API key is empty; give its name, not its value, and export it")
		}
	}
	key = cmp.Or(key, os.Getenv("GATTINA_API_KEY"))
	if key == "" && base.Scheme == "https" && strings.EqualFold(strings.TrimSuffix(base.Host, ":443"), "api.openai.com") {
		key = os.Getenv("OPENAI_API_KEY")
	}
	key = strings.TrimSpace(key)
	if strings.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("the API key has a line break or a control character in it; copy it again")
	}
	return key, nil
}

const azureKeyHeader = "Api-Key"

// keyHeader returns the header that carries the key. At a deployment's URL, Azure takes a
// bearer token for one of Microsoft Entra, which is a JSON Web Token, and wants a key elsewhere.
func keyHeader(address *url.URL, key string) (name, value string) {
	isWebToken := strings.HasPrefix(key, "eyJ") && strings.Count(key, ".") == 2
	if strings.Contains(address.Path, "/openai/deployments/") && !isWebToken {
		return azureKeyHeader, key
	}
	return "Authorization", "Bearer " + key
}

// keepKeyHome is the redirect policy. net/http's own would send the key to a
// subdomain or another port, and the URL's query in the Referer.
func keepKeyHome(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer")
	if home := via[0].URL; next.URL.Scheme != home.Scheme || next.URL.Host != home.Host {
		next.Header.Del("Authorization")
		next.Header.Del(azureKeyHeader)
	}
	if next.Method != http.MethodPost || len(via) >= 10 {
		return fmt.Errorf("%w: it redirects to %s; use its final address as the base URL", ErrUnusable, printable(next.URL))
	}
	return nil
}

// printable returns u without its user and query.
func printable(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// secrets are what a server might echo and we must not repeat, longest first.
type secrets []string

func findSecrets(base *url.URL, key string) secrets {
	password, _ := base.User.Password()
	all := secrets{key, base.RawQuery, base.User.Username(), password}
	if base.User != nil {
		all = append(all, base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)))
	}
	for name, values := range base.Query() {
		if name != "api-version" { // Azure's errors about it are no use without it.
			all = append(all, values...)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// hide blanks the secrets in a server's message.
func (s secrets) hide(text string) string { return s.hideFrom(4, text) }

// hideLong is for replies, where a placeholder key such as "ollama" may be an honest word.
func (s secrets) hideLong(text string) string { return s.hideFrom(12, text) }

func (s secrets) hideFrom(length int, text string) string {
	for _, secret := range s {
		if len(secret) >= length {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
