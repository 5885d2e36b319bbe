package model

import (
	"errors"
	"fmt"

	"gattina/internal/pool"
)

// Options says how to run a model. The zero value is the default.
type Options struct {
	Precision Precision
	// Engine replaces our own.
	Engine Engine
	// Threads bounds the CPU work of all callers together. 0 means GOMAXPROCS.
	Threads int
	// Pool, if set, replaces Threads with a budget that several models share.
	Pool *pool.Pool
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
