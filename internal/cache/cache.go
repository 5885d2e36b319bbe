// Package cache keeps costly results within a budget, and computes each only once.
package cache

import (
	"container/list"
	"context"
	"sync"
)

// A Cache drops the values that were used least recently. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	cost func(K, V) int

	mu      sync.Mutex
	room    int
	entries map[K]*entry[K, V]
	recent  list.List // of finished entries, the latest first
}

type entry[K comparable, V any] struct {
	key   K
	value V
	cost  int
	ok    bool
	done  chan struct{} // closed once value and ok are final
	place *list.Element
}

// New returns a cache whose values cost at most budget in all. With a nil cost, each costs 1.
func New[K comparable, V any](budget int, cost func(K, V) int) *Cache[K, V] {
	if cost == nil {
		cost = func(K, V) int { return 1 }
	}
	return &Cache[K, V]{cost: cost, room: budget, entries: map[K]*entry[K, V]{}}
}

// GetAll returns the values of keys. compute gets the indexes of those that are
// neither kept nor on their way, with no key twice, and returns their values in the
// same order. An error is not kept or shared: those who waited then compute for themselves.
func (c *Cache[K, V]) GetAll(ctx context.Context, keys []K, compute func(missing []int) ([]V, error)) ([]V, error) {
	values := make([]V, len(keys))
	entries := make([]*entry[K, V], len(keys))
	for settled := false; !settled; {
		if missing := c.claim(keys, entries); len(missing) > 0 {
			if err := c.fill(entries, missing, compute); err != nil {
				return nil, err
			}
		}
		settled = true
		for i, e := range entries {
			select {
			case <-e.done:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			if values[i] = e.value; !e.ok {
				entries[i], settled = nil, false
			}
		}
	}
	return values, nil
}

// claim sets each nil entry, and returns the indexes of those that the caller must fill.
func (c *Cache[K, V]) claim(keys []K, entries []*entry[K, V]) (missing []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, key := range keys {
		if entries[i] != nil {
			continue
		}
		e := c.entries[key]
		if e == nil {
			e = &entry[K, V]{key: key, done: make(chan struct{})}
			c.entries[key] = e
			missing = append(missing, i)
		} else if e.place != nil {
			c.recent.MoveToFront(e.place)
		}
		entries[i] = e
	}
	return missing
}

func (c *Cache[K, V]) fill(entries []*entry[K, V], missing []int, compute func([]int) ([]V, error)) error {
	defer c.publish(entries, missing) // even after a panic, or others would wait for ever
	values, err := compute(missing)
	if err != nil {
		return err
	}
	for n, i := range missing {
		e := entries[i]
		e.value, e.cost, e.ok = values[n], c.cost(e.key, values[n]), true
	}
	return nil
}

func (c *Cache[K, V]) publish(entries []*entry[K, V], claimed []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, i := range claimed {
		e := entries[i]
		if e.ok {
			e.place = c.recent.PushFront(e)
			c.room -= e.cost
		} else {
			delete(c.entries, e.key)
		}
		close(e.done)
	}
	for c.room < 0 && c.recent.Len() > 0 {
		oldest := c.recent.Remove(c.recent.Back()).(*entry[K, V])
		delete(c.entries, oldest.key)
		c.room += oldest.cost
	}
}
