package sbert

import (
	"context"
	"errors"
	"fmt"

	"gattina/internal/pool"
)

// Options says how to run a model. The zero value is the default.
type Options struct {
	Precision Precision
	// Engine replaces our own engine, as with cybertron.Backend().
	Engine Backend
	// Threads bounds the CPU work of all callers together. 0 means GOMAXPROCS.
	Threads int
	// Pool, if set, replaces Threads with a budget that several models share.
	Pool *Pool
	// Cache is the number of results to keep for texts that come again in later calls.
	Cache int
}

func (o Options) check() error {
	switch {
	case o.Precision != Accurate && o.Precision != Fast:
		return fmt.Errorf("unknown %v; use Accurate or Fast", o.Precision)
	case o.Precision == Fast && o.Engine.Load != nil:
		return fmt.Errorf("the %s engine has no fast precision; use accurate, or the default engine", o.Engine)
	case o.Engine.Name != "" && o.Engine.Load == nil:
		return fmt.Errorf("the %s engine has no Load function", o.Engine)
	case o.Threads < 0 || o.Cache < 0:
		return errors.New("the options Threads and Cache must not be negative")
	}
	return nil
}

// Precision trades accuracy for speed.
type Precision int

const (
	// Accurate keeps an embedding within 1 − cos ≤ 1e-5 of PyTorch's float32.
	Accurate Precision = iota
	// Fast multiplies 8-bit integers. It keeps 99 cosines in 100 within 0.02 of PyTorch's.
	Fast
)

// String returns "accurate" or "fast".
func (p Precision) String() string {
	switch p {
	case Accurate:
		return "accurate"
	case Fast:
		return "fast"
	}
	return fmt.Sprintf("Precision(%d)", int(p))
}

// A Pool is a budget of threads.
type Pool = pool.Pool

// NewPool returns a budget of threads for several models to share. 0 means GOMAXPROCS.
func NewPool(threads int) *Pool { return pool.New(threads) }

// An Engine runs a transformer. It must be safe for concurrent use.
// If it is an [io.Closer] too, it is closed with its model.
type Engine interface {
	// HiddenStates returns the last layer's vector for each id, special tokens included.
	HiddenStates(ctx context.Context, ids []int32) ([][]float32, error)
}

// A Backend makes an Engine for each model. The zero value is our own engine.
type Backend struct {
	Name string
	// Load gets the folder that holds config.json and the weights.
	Load func(folder string) (Engine, error)
}

// String returns the backend's name, which is "native" for our own.
func (b Backend) String() string {
	switch {
	case b.Name != "":
		return b.Name
	case b.Load != nil:
		return "custom"
	}
	return "native"
}
