// Package train fits HA and NS to an archive, on words alone, on a frozen encoder
// or on a fine-tuned one, and measures any HA or NS model.
//
// [FitHA], [FitNS], [TuneHA] and [TuneNS] return a [Head], whose folder loads with
// classifier.OpenHA or classifier.OpenNS. [Triplets] and [Labelled] build the
// data sets of the GATTINA paper, which [EvalHA] and [EvalNS] score. The same
// data and seed give the same head.
package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"gattina/classifier"
	"gattina/internal/head"
	"gattina/internal/pool"
)

// ErrTooLittle is in the error for data that is too small, or that has one class only.
var ErrTooLittle = errors.New("too little data")

// Options says how to train. The zero value fits a head that reads words alone.
type Options struct {
	// Encoder is the frozen encoder under the head. The head refuses any other weights.
	Encoder classifier.Encoder
	// EncoderName is its hub id or folder, which the head records so that it can be found again.
	EncoderName string
	// Grammar and Substance replace those of the embedded heads.
	Grammar   *Grammar
	Substance *Substance
	Seed      uint64
	// Epochs is how many times fine-tuning reads the data. 0 means 3.
	Epochs int
	// Checkpoint, if set, is a file in which fine-tuning keeps its state. A run with the same data and
	// settings resumes from it, and ends with the same bytes as one that never stopped. [Head.Save] removes it.
	Checkpoint string
	// Threads bounds the work beside the encoder's own. 0 means GOMAXPROCS.
	Threads int
	// Progress, if set, is told how far each stage has come.
	Progress func(stage string, done, total int)
}

func (o Options) random() *rand.Rand { return rand.New(rand.NewPCG(o.Seed, 0)) }
func (o Options) pool() *pool.Pool   { return pool.New(o.Threads) }

func (o Options) report(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

// blank returns a head with all but its own weights.
func (o Options) blank(task string) (*head.Head, error) {
	embedded, err := head.Parse(head.BuiltinHA)
	if err != nil {
		return nil, err
	}
	h := &head.Head{Format: head.Format, Task: task, Grammar: cmp.Or(o.Grammar, &Grammar{embedded.Grammar}).table}
	if task == head.HA {
		h.Substance = cmp.Or(o.Substance, &Substance{embedded.Substance}).parts
	}
	if o.Encoder != nil {
		h.EncoderName = o.EncoderName
		h.Encoder, err = o.Encoder.Hash()
	}
	return h, err
}

const folds = 5

// Fold puts an article's key in one of five parts, 0 to 4, whatever the other
// articles are. By convention part 0 is the test split.
func Fold(key string) int {
	sum := sha256.Sum256([]byte(key))
	return int(binary.BigEndian.Uint64(sum[:]) % folds)
}

func each[T, U any](in []T, f func(T) U) []U {
	out := make([]U, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func shuffled[T any](random *rand.Rand, s []T) []T {
	s = slices.Clone(s)
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
