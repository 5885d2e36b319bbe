package sbert

import "gattina/internal/model"

// Options says how to run a model. The zero value is the default. Its fields are:
//
//	Precision  Accurate or Fast
//	Engine     one that replaces our own, such as cybertron.Backend()
//	Threads    the most CPU work at once, over all callers; 0 means GOMAXPROCS
//	Cache      how many embeddings to keep for texts that come again in later calls
type Options = model.Options

// Precision trades accuracy for speed.
type Precision = model.Precision

const (
	// Accurate keeps an embedding within 1 − cos ≤ 1e-5 of PyTorch's float32.
	Accurate = model.Accurate
	// Fast multiplies 8-bit integers. It keeps 99 cosines in 100 within 0.02 of PyTorch's.
	Fast = model.Fast
)

// An Engine runs transformers in place of our own. It has a Name, for the signature, and a function
//
//	Load func(folder string) (Transformer, error)
//
// which gets the folder that holds config.json and the weights.
type Engine = model.Engine

// A Transformer is a model that an [Engine] has loaded. It must be safe for concurrent use, and
// it is closed with its model if it is an [io.Closer]. Its one method returns the last layer's
// vector for each id, special tokens included:
//
//	HiddenStates(ctx context.Context, ids []int32) ([][]float32, error)
type Transformer = model.Transformer
