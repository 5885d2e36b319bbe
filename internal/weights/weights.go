// Package weights reads the tensors of a Hugging Face checkpoint, as published.
//
// Opening a checkpoint reads its index alone. Rows are read from the file when
// they are asked for, and the file is not mapped, so nothing stays resident.
package weights

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// The names of a checkpoint. Open prefers the first.
const (
	Safetensors = "model.safetensors"
	PyTorch     = "pytorch_model.bin"
)

// maxIndex bounds the list of tensors. That of BERT-large takes under 100 kB.
const maxIndex = 8 << 20

var errCutOff = errors.New("the file is cut off; download it again")

// A File is an open checkpoint. It is safe for concurrent use.
type File struct {
	file    *os.File
	tensors map[string]tensor
	fault   atomic.Pointer[error]
}

// Open opens the checkpoint in a model's folder.
func Open(folder string) (*File, error) {
	readIndex := indexSafetensors
	file, err := os.Open(filepath.Join(folder, Safetensors))
	if errors.Is(err, fs.ErrNotExist) {
		readIndex = indexPyTorch
		file, err = os.Open(filepath.Join(folder, PyTorch))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no weights: found neither %s nor %s", folder, Safetensors, PyTorch)
	}
	if err != nil {
		return nil, err
	}
	tensors, err := index(file, readIndex)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return &File{file: file, tensors: tensors}, nil
}

func index(file *os.File, read func(*io.SectionReader) (map[string]tensor, error)) (map[string]tensor, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r := io.NewSectionReader(file, 0, info.Size())
	if startsWith(r, "version https://git-lfs") {
		return nil, errors.New("this is a Git LFS pointer, not the weights; run `git lfs pull` in the folder")
	}
	stored, err := read(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errCutOff
	}
	if err != nil {
		return nil, err
	}
	tensors := make(map[string]tensor, len(stored))
	for name, t := range stored {
		name = canonical(name)
		if _, twice := tensors[name]; twice {
			return nil, fmt.Errorf("two tensors stand for %q", name)
		}
		tensors[name] = t
	}
	return tensors, nil
}

func startsWith(r io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := r.ReadAt(start, 0)
	return string(start[:n]) == prefix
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
func (f *File) Path() string { return f.file.Name() }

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
		if err := t.read(f.file, dst, firstRow*columns); err != nil {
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
	}, f.Err()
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
	return values, f.Err()
}

// Err returns the first failure of a function from Rows. Check it before
// trusting anything that was computed from them.
func (f *File) Err() error {
	if fault := f.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }
