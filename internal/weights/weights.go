// Package weights reads the tensors of a Hugging Face checkpoint, as published.
//
// Opening a checkpoint reads its index alone. Rows are read from the file when
// they are asked for, and the file is not mapped, so nothing stays resident.
package weights

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"gattina/internal/checksum"
)

// The names of a checkpoint that is one file.
const (
	safetensorsName = "model.safetensors"
	pyTorchName     = "pytorch_model.bin"
)

// Files are the names that [Open] looks for, in the order that transformers does.
var Files = []string{safetensorsName, safetensorsName + shardListSuffix, pyTorchName, pyTorchName + shardListSuffix}

// maxIndex bounds the list of tensors. That of BERT-large takes under 100 kB.
const maxIndex = 8 << 20

var errCutOff = errors.New("the file is cut off; download it again")

// A File is an open checkpoint. It is safe for concurrent use.
type File struct {
	path    string
	shards  []*shard
	tensors map[string]tensor
	fault   atomic.Pointer[error]
}

// Open opens the checkpoint in a model's folder, whether it is one file or several shards.
func Open(folder string) (*File, error) {
	i := slices.IndexFunc(Files, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return !errors.Is(err, os.ErrNotExist)
	})
	if i < 0 {
		return nil, fmt.Errorf("%s: no weights: found neither %s nor %s, whole or in shards", folder, safetensorsName, pyTorchName)
	}
	f := &File{path: filepath.Join(folder, Files[i]), tensors: map[string]tensor{}}
	names := Files[i : i+1]
	if IsShardList(f.path) {
		list, err := os.ReadFile(f.path)
		if err != nil {
			return nil, err
		}
		if names, err = ParseShardList(list); err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
	}
	for _, name := range names {
		if err := f.add(filepath.Join(folder, name)); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *File) add(path string) error {
	s, stored, err := openShard(path)
	if err != nil {
		return err
	}
	f.shards = append(f.shards, s)
	for name, t := range stored {
		name, t.file = canonical(name), s.File
		if _, twice := f.tensors[name]; twice {
			return fmt.Errorf("%s: two tensors stand for %q", path, name)
		}
		f.tensors[name] = t
	}
	return nil
}

// canonical gives a tensor the name that it has in a bare BertModel.
func canonical(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "roberta.")
	if layer, ok := strings.CutSuffix(name, ".gamma"); ok {
		return layer + ".weight"
	}
	if layer, ok := strings.CutSuffix(name, ".beta"); ok {
		return layer + ".bias"
	}
	return name
}

// Path returns the checkpoint's path.
func (f *File) Path() string { return f.path }

// Shape returns a tensor's shape, or nil if there is no such tensor.
func (f *File) Shape(name string) []int { return f.tensors[name].shape }

// Rows checks the shape of a vector or matrix, and returns a function that fills
// dst with whole rows of it, from firstRow on. A vector is one row. The function
// is safe for concurrent use; if it fails, it gives zeros and Err says why.
func (f *File) Rows(name string, shape ...int) (func(dst []float32, firstRow int), error) {
	t, ok := f.tensors[name]
	switch {
	case !ok:
		return nil, fmt.Errorf("%s: tensor %q is missing; the weights are not those of the model in config.json", f.Path(), name)
	case !slices.Equal(t.shape, shape):
		return nil, fmt.Errorf("%s: tensor %q has the shape %v, but config.json implies %v", f.Path(), name, t.shape, shape)
	case t.kind.width() == 0:
		return nil, fmt.Errorf("%s: tensor %q holds %q values; only F32, F16 and BF16 are supported", f.Path(), name, t.kind)
	}
	columns := shape[len(shape)-1]
	read := func(dst []float32, firstRow int) {
		if err := t.read(dst, firstRow*columns); err != nil {
			clear(dst)
			fault := fmt.Errorf("%s: tensor %q: %w", f.Path(), name, err)
			f.fault.CompareAndSwap(nil, &fault)
		}
	}
	if !t.transposed {
		return read, nil
	}
	stored := make([]float32, shape[0]*columns)
	read(stored, 0)
	return func(dst []float32, firstRow int) {
		for i := range dst {
			dst[i] = stored[i%columns*shape[0]+firstRow+i/columns]
		}
	}, f.readErr()
}

// Read returns a whole vector or matrix, row after row.
func (f *File) Read(name string, shape ...int) ([]float32, error) {
	rows, err := f.Rows(name, shape...)
	if err != nil {
		return nil, err
	}
	size := 1
	for _, n := range shape {
		size *= n
	}
	values := make([]float32, size)
	rows(values, 0)
	return values, f.readErr()
}

// Err returns the first failure of a function from Rows, or says that a file has been rewritten.
// Check it before trusting anything that was computed from those functions.
func (f *File) Err() error {
	for i := 0; i < len(f.shards) && f.readErr() == nil; i++ {
		if err := f.shards[i].checkUnchanged(); err != nil {
			f.fault.CompareAndSwap(nil, &err)
		}
	}
	return f.readErr()
}

func (f *File) readErr() error {
	if fault := f.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// Hash returns the SHA-256 of the open file, in hexadecimal. Those of further shards are folded in.
func (f *File) Hash() (string, error) {
	sums := make([]string, len(f.shards))
	for i, s := range f.shards {
		var err error
		if sums[i], err = s.hash(); err != nil {
			return "", err
		}
	}
	return checksum.Fold(sums...), f.Err()
}

// Close closes the files.
func (f *File) Close() (err error) {
	for _, s := range f.shards {
		err = cmp.Or(err, s.Close())
	}
	return err
}
