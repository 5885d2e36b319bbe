// Package train fits HA and NS to an archive, on a frozen encoder or on words
// alone, and measures any HA or NS model.
//
// [FitHA] and [FitNS] return a [Head], whose folder loads with
// classifier.OpenHA or classifier.OpenNS. [Triplets] and [Labelled] build the
// data sets of the GATTINA paper, which [EvalHA] and [EvalNS] score. The same
// data and seed give the same head.
package train

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"gattina/classifier"
	"gattina/internal/atomicfile"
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
	// Grammar replaces the embedded model of Italian word order.
	Grammar *Grammar
	Seed    uint64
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
	h := &head.Head{Format: head.Format, Task: task}
	if o.Grammar != nil {
		h.Grammar = o.Grammar.table
	} else {
		builtin, err := head.Parse(head.BuiltinNS)
		if err != nil {
			return nil, err
		}
		h.Grammar = builtin.Grammar
	}
	if o.Encoder == nil {
		return h, nil
	}
	var err error
	h.EncoderName = o.EncoderName
	h.Encoder, err = o.Encoder.Hash()
	return h, err
}

// A Head is a fitted HA or NS model.
type Head struct{ head *head.Head }

// Save writes the head into a folder, which it makes if need be. An earlier
// head there is replaced only once the new one is whole.
func (h *Head) Save(folder string) error {
	file, err := h.head.Marshal()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	out, err := atomicfile.Create(filepath.Join(folder, head.FileName))
	if err != nil {
		return err
	}
	defer out.Discard()
	if _, err := io.WriteString(out, file); err != nil {
		return err
	}
	return out.Commit()
}

// Fold puts an article's key in one of five parts, 0 to 4, whatever the other
// articles are. By convention part 0 is the test split.
func Fold(key string) int {
	sum := sha256.Sum256([]byte(key))
	return int(binary.BigEndian.Uint64(sum[:]) % 5)
}

func each[T, U any](in []T, f func(T) U) []U {
	out := make([]U, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}
