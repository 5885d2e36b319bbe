// Package llm asks a chat model over HTTP: any OpenAI-compatible server (OpenAI,
// Azure, vLLM, llama.cpp, LM Studio, OpenRouter), or Ollama through its own API.
//
// A [Client] is a gattina.Generator. It retries what may pass, and never returns
// as a success a reply that was cut, or whose prompt was.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// An API is the protocol that a server speaks.
type API string

// The APIs. Prefer Ollama for Ollama: its OpenAI-compatible API cannot set the context size.
const (
	OpenAI API = "openai"
	Ollama API = "ollama"
)

// An adapter speaks one API.
type adapter interface {
	// path completes the path of a base URL, which has no final slash.
	path(base string) string
	generate(ctx context.Context, c *Client, prompt string) (string, error)
}

var adapters = map[API]func() adapter{
	OpenAI: func() adapter { return new(openAI) },
	Ollama: func() adapter { return new(ollama) },
}

var (
	// ErrUnusable marks a failure that every other prompt would meet too, such as
	// a wrong key or no server. A caller with more prompts should stop.
	ErrUnusable = errors.New("the LLM cannot be used")
	// ErrCut marks a prompt that did not fit the context, or a reply that ran out of tokens.
	ErrCut = errors.New("cut short")
)

// Options configure a [Client]. BaseURL and Model are required.
type Options struct {
	Settings
	// BaseURL is the server's address, such as https://api.openai.com/v1 or http://localhost:11434.
	BaseURL string
	// Key is the API key. If it is empty, the key is in the variable that KeyEnv
	// names; failing that in GATTINA_API_KEY; failing that, for OpenAI's own
	// address only, in OPENAI_API_KEY.
	Key, KeyEnv string
	// Timeout bounds one attempt. Zero means 5 minutes.
	Timeout time.Duration
	// Attempts is how often a request is sent before its failure stands. Zero means 5.
	Attempts int
	// Concurrency bounds the requests in flight, over all callers. Zero means 64.
	Concurrency int
	// Chosen says whether the user chose "temperature", "seed" and "max_tokens". A setting that is not
	// listed counts as chosen unless it is zero. If the server refuses a chosen setting, that is an
	// [ErrUnusable]; any other is dropped.
	Chosen map[string]bool
}

// A Client asks one model, with one set of settings. It is safe for concurrent use.
type Client struct {
	chosen  map[string]bool
	extra   object
	adapter adapter
	server  *server
	slots   *semaphore.Weighted

	mu       sync.Mutex
	settings Settings
}

type object = map[string]any

// New checks opts and returns a Client. It does not contact the server.
func New(opts Options) (*Client, error) {
	opts.API = cmp.Or(opts.API, OpenAI)
	opts.Timeout = cmp.Or(opts.Timeout, 5*time.Minute)
	opts.Attempts = cmp.Or(opts.Attempts, 5)
	opts.Concurrency = cmp.Or(opts.Concurrency, 64)
	base, err := url.Parse(opts.BaseURL)
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		// The URL is not quoted: if it does not parse, we cannot take its password out.
		return nil, errors.New("the base URL must be an http or https address, such as http://localhost:11434")
	case adapters[opts.API] == nil:
		return nil, fmt.Errorf("unknown API %q; use one of %q", opts.API, slices.Sorted(maps.Keys(adapters)))
	case opts.Model == "":
		return nil, errors.New("no model is named; give the server's name for it")
	case opts.MaxTokens < 0 || opts.Timeout < 0 || opts.Attempts < 0 || opts.Concurrency < 0:
		return nil, errors.New("max tokens, time-out, attempts and concurrency cannot be negative")
	case !(opts.Temperature >= 0) || math.IsInf(opts.Temperature, 0):
		return nil, fmt.Errorf("the temperature is %v; give a number from 0 up", opts.Temperature)
	}
	c := &Client{settings: opts.Settings, adapter: adapters[opts.API](), slots: semaphore.NewWeighted(int64(opts.Concurrency))}
	if c.extra, err = parseExtra(opts.Extra); err != nil {
		return nil, err
	}
	if c.server, err = newServer(base, c.adapter, opts); err != nil {
		return nil, err
	}
	c.chosen = chosen(opts, c.extra)
	c.settings.MaxTokens = cmp.Or(opts.MaxTokens, DefaultMaxTokens)
	c.settings.Extra = nil
	if len(c.extra) > 0 {
		sorted, _ := json.Marshal(c.extra) // It came from JSON.
		c.settings.Extra = json.RawMessage(c.server.secrets.hideLong(string(sorted)))
	}
	return c, nil
}

// Address returns the URL that requests go to, without its user and query.
func (c *Client) Address() string { return printable(c.server.url) }

// Generate sends prompt as one user message and returns the raw reply. With an
// [ErrCut] comes as much of the reply as there was.
func (c *Client) Generate(ctx context.Context, prompt string) (string, error) {
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer c.slots.Release(1)
	reply, err := c.adapter.generate(ctx, c, prompt)
	return c.server.secrets.hideLong(reply), err
}

// request returns the fields that the APIs share.
func (s Settings) request(prompt string) object {
	messages := []object{{"role": "user", "content": prompt}}
	if s.System != "" {
		messages = slices.Insert(messages, 0, object{"role": "system", "content": s.System})
	}
	return object{"model": s.Model, "messages": messages, "stream": false}
}

// sampling returns the temperature and the seed, under the names that both APIs give them.
func (s Settings) sampling() object {
	fields := object{temperature: s.Temperature}
	if s.Temperature == 0 || s.Seed != 0 {
		fields[seed] = s.Seed
	}
	return fields
}

func parseExtra(raw json.RawMessage) (extra object, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if !json.Valid(raw) || decoder.Decode(&extra) != nil {
		return nil, errors.New(`the extra fields must be a JSON object, such as {"think":false}`)
	}
	for _, ours := range []string{"model", "messages"} {
		if _, ok := extra[ours]; ok {
			return nil, fmt.Errorf("the extra fields cannot replace %q; remove it", ours)
		}
	}
	if extra["stream"] == true {
		return nil, errors.New(`replies are not streamed; remove "stream" from the extra fields`)
	}
	return extra, nil
}

// merge writes extra over request, and returns request.
func merge(request, extra object) object {
	for name, value := range extra {
		into, isObject := request[name].(object)
		if from, ok := value.(object); ok && isObject {
			merge(into, from)
		} else if value == nil {
			delete(request, name)
		} else {
			request[name] = value
		}
	}
	return request
}
