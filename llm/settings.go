package llm

import (
	"encoding/json"
	"slices"
)

// The settings that a server may refuse, as requests and [Settings.Dropped] name them.
const (
	temperature = "temperature"
	seed        = "seed"
	maxTokens   = "max_tokens"
)

const (
	// DefaultMaxTokens leaves a model room to think before it answers.
	DefaultMaxTokens = 8192
	// firstDefaultMaxTokens is in the runs that were begun without a limit under the first release.
	firstDefaultMaxTokens = 256
)

// Settings are what shapes a reply. They hold no address and no key, so they can be stored.
type Settings struct {
	// API is OpenAI if empty.
	API API `json:"api,omitempty"`
	// Model is the server's name for the model.
	Model       string  `json:"model,omitempty"`
	Temperature float64 `json:"temperature"`
	// Seed is the server's seed. A seed of 0 is left out above temperature 0, so that replies vary.
	Seed int64 `json:"seed"`
	// MaxTokens bounds a reply, thinking included. Zero means [DefaultMaxTokens].
	MaxTokens int `json:"max_tokens,omitempty"`
	// System, if any, is sent as a system message.
	System string `json:"system,omitempty"`
	// Extra is a JSON object to merge into each request, at any depth. A null removes a field.
	Extra json.RawMessage `json:"extra,omitempty"`
	// Dropped names the settings that are no longer sent, because the server refused them
	// and the user had not chosen them: "max_tokens", "seed" or "temperature".
	Dropped []string `json:"dropped,omitempty"`
}

// chosen says which of the settings that a server may refuse are the user's own.
func chosen(opts Options, extra object) map[string]bool {
	own := map[string]bool{temperature: opts.Temperature != 0, seed: opts.Seed != 0, maxTokens: opts.MaxTokens != 0}
	for name := range own {
		if said, ok := opts.Chosen[name]; ok {
			own[name] = said
		}
		own[name] = own[name] || extra[name] != nil
	}
	own[maxTokens] = own[maxTokens] || extra[maxCompletionTokens] != nil
	return own
}

// Settings returns the settings in force, with the defaults filled in.
func (c *Client) Settings() Settings {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.settings
}

// Resuming returns a client like c, to go on with work that was begun under stored settings. Where the
// user chose nothing, it keeps the default token limit of that time, and sends nothing that was dropped.
func (c *Client) Resuming(stored Settings) *Client {
	next := &Client{chosen: c.chosen, extra: c.extra, adapter: c.adapter, server: c.server, slots: c.slots, settings: c.Settings()}
	next.drop(stored.Dropped)
	if !c.chosen[maxTokens] && stored.MaxTokens == firstDefaultMaxTokens {
		next.settings.MaxTokens = stored.MaxTokens
	}
	return next
}

// drop stops sending those of the named settings that the user did not choose.
func (c *Client) drop(names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.DeleteFunc(slices.Concat(c.settings.Dropped, names), func(name string) bool {
		own, known := c.chosen[name]
		return own || !known
	})
	c.settings.Dropped = slices.Compact(slices.Sorted(slices.Values(all)))
}
