// Package reader has an LLM read a headline against its article, and believes
// only what it can verify: a finding's words must be in the headline, and its
// evidence in the article. Most programs use it through gattina.Options.Reader.
package reader

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"gattina/classifier"
	"gattina/internal/cache"
	"gattina/internal/text"
	"gattina/llm"
)

// A Generator answers a prompt, as an [llm.Client] does.
type Generator interface {
	Generate(ctx context.Context, prompt string) (string, error)
}

// Options configure a [Reader]. The zero value suits an [llm.Client].
type Options struct {
	// Name stands for the model in the signature, and defaults to that of an [llm.Client]. Any other
	// Generator needs one for its replies to be kept on disk, and a new one whenever it changes.
	Name string
	// Cache is the folder in which replies are kept. It defaults to gattina/replies in the user's cache folder.
	Cache string
	// Concurrency bounds the requests in flight, over all callers. Zero means 4.
	Concurrency int
}

// rememberedBytes bounds the replies that stay in memory.
const rememberedBytes = 16 << 20

// A Reader is a [classifier.Classifier] for the metric facts. It is safe for concurrent use.
type Reader struct {
	generator Generator
	name      string
	// identity is all that shapes a reply. The server is apart, since a signature must hold on any machine.
	identity, server string

	slots      *semaphore.Weighted
	remembered *cache.Cache[string, string]
	store      store
}

// New returns a Reader that asks generator.
func New(generator Generator, opts Options) (r *Reader, err error) {
	if opts.Concurrency < 0 {
		return nil, errors.New("the reader's concurrency cannot be negative")
	}
	r = &Reader{
		generator: generator, name: opts.Name, slots: semaphore.NewWeighted(int64(cmp.Or(opts.Concurrency, 4))),
		remembered: cache.New(rememberedBytes, func(key, reply string) int { return len(key) + len(reply) }),
	}
	var s llm.Settings
	if client, ok := generator.(*llm.Client); ok {
		s, r.server = client.Settings(), client.Address()
		r.name = cmp.Or(r.name, s.Model)
	}
	// The token limit is left out: it decides whether a reply is whole, and not what it says.
	r.identity = digest(instructions, r.name, s.Model, fmt.Sprint(s.Temperature, s.Seed), s.System, string(s.Extra))
	if r.name != "" {
		r.store, err = openStore(opts.Cache)
	} else if opts.Cache != "" {
		err = errors.New("the reader needs a name, to tell its replies from those of other models in the cache")
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Name returns the model's name, or "unnamed".
func (r *Reader) Name() string { return cmp.Or(r.name, "unnamed") }

// Hash identifies the model, its settings and the prompt.
func (r *Reader) Hash() (string, error) { return r.identity, nil }

// Close does nothing: every reply was stored as it came.
func (*Reader) Close() error { return nil }

// Classify asks once for each headline whose reply is not kept. A failed request or an unusable reply is
// the Err of that output alone, and a later call asks again. The error is for what would fail every
// input: an [llm.ErrUnusable], a cache that cannot be written, or the end of ctx.
func (r *Reader) Classify(ctx context.Context, inputs []classifier.Input) ([]classifier.Output, error) {
	outputs := make([]classifier.Output, len(inputs))
	// A failure ends asking, but not the requests in flight, which are paid for.
	group, asking := errgroup.WithContext(ctx)
	replies := map[[2]string]func() (string, error){}
	for i, in := range inputs {
		if !text.HasWords(in.Headline) {
			continue
		}
		if r.slots.Acquire(asking, 1) != nil {
			break
		}
		// Inputs with the same texts share one reply, and one failure too.
		texts := [2]string{in.Headline, in.Article}
		if replies[texts] == nil {
			replies[texts] = sync.OnceValues(func() (string, error) { return r.reply(ctx, in) })
		}
		reply := replies[texts]
		group.Go(func() error {
			defer r.slots.Release(1)
			outputs[i] = judge(in, reply)
			if err := outputs[i].Err; errors.Is(err, llm.ErrUnusable) || errors.Is(err, errNotKept) {
				return err
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return outputs, nil
}

// reply returns a usable reply from memory, from the store, or else from the LLM.
func (r *Reader) reply(ctx context.Context, in classifier.Input) (string, error) {
	if !text.HasWords(in.Article) {
		return "", errors.New("the article has no words to check the headline against")
	}
	key := digest(r.identity, r.server, in.Headline, in.Article)
	replies, err := r.remembered.GetAll(ctx, []string{key}, func([]int) ([]string, error) {
		reply, err := r.loadOrAsk(ctx, key, newPair(in))
		return []string{reply}, err
	})
	if err != nil {
		return "", err
	}
	return replies[0], nil
}

func (r *Reader) loadOrAsk(ctx context.Context, key string, p pair) (string, error) {
	if reply, found := r.store.load(key); found {
		if _, err := p.verify(reply); err == nil {
			return reply, nil
		}
	}
	reply, err := r.generator.Generate(ctx, buildPrompt(p.headline.text, p.article.text))
	if err != nil {
		return "", fmt.Errorf("the reader failed: %w", err)
	}
	if _, err := p.verify(reply); err != nil {
		return "", fmt.Errorf("the reader's reply cannot be used: %w", err)
	}
	if err := r.store.save(key, reply); err != nil {
		return "", cannotKeep(err)
	}
	return reply, nil
}
