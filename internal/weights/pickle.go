package weights

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
)

// An unpickler reads descriptions of tensors. It knows no other Python function, and runs nothing.
type unpickler struct {
	source   *io.SectionReader
	buffer   *bufio.Reader
	opcode   byte // the last byte that was read alone
	storages map[string]storageClass
}

type storageClass struct {
	kind  kind
	width int64
}

var storageClasses = map[string]storageClass{
	"torch.FloatStorage": {f32, 4}, "torch.HalfStorage": {f16, 2}, "torch.BFloat16Storage": {bf16, 2},
	"torch.DoubleStorage": {"F64", 8}, "torch.LongStorage": {"I64", 8}, "torch.IntStorage": {"I32", 4},
	"torch.ShortStorage": {"I16", 2}, "torch.CharStorage": {"I8", 1}, "torch.ByteStorage": {"U8", 1}, "torch.BoolStorage": {"BOOL", 1},
}

// A view is a tensor as PyTorch has it: a window on a storage.
type view struct {
	class          storageClass
	key            string
	first          int
	shape, strides []int
}

func (v view) byRows() bool {
	step := 1
	for i, n := range slices.Backward(v.shape) {
		if n > 1 && v.strides[i] != step {
			return false
		}
		step *= n
	}
	return true
}

func (v view) byColumns() bool {
	return len(v.shape) == 2 && v.strides[0] == 1 && v.strides[1] == v.shape[0]
}

func newUnpickler(r *io.SectionReader) *unpickler {
	source := io.NewSectionReader(r, 0, maxIndex)
	return &unpickler{source: source, buffer: bufio.NewReader(source), storages: map[string]storageClass{}}
}

// next reads one pickle.
func (u *unpickler) next() (value any, err error) {
	defer func() { // both gopickle and the type assertions below panic on an object of the wrong type
		if recover() != nil {
			err = errors.New("the list of tensors is damaged")
		}
	}()
	p := pickle.NewUnpickler(u)
	p.FindClass = findClass
	p.PersistentLoad = func(id any) (any, error) {
		fields := *id.(*types.Tuple) // "storage", class, key, device, size
		v := view{class: fields[1].(storageClass), key: fields[2].(string)}
		u.storages[v.key] = v.class
		return v, nil
	}
	if value, err = p.Load(); err != nil {
		return nil, fmt.Errorf("reading the list of tensors: %w", err)
	}
	return value, nil
}

// offset is the position after the last pickle.
func (u *unpickler) offset() int64 {
	read, _ := u.source.Seek(0, io.SeekCurrent)
	return read - int64(u.buffer.Buffered())
}

func (u *unpickler) ReadByte() (b byte, err error) {
	u.opcode, err = u.buffer.ReadByte()
	return u.opcode, err
}

// Read vets the lengths that follow an opcode, because gopickle allocates whatever they claim.
func (u *unpickler) Read(p []byte) (int, error) {
	const withLength32, ofLaterProtocols = "TXB\x8b", "\x8d\x8e\x95\x96"
	opcode := u.opcode
	u.opcode = 0
	n, err := io.ReadFull(u.buffer, p)
	switch {
	case n == 4 && strings.IndexByte(withLength32, opcode) >= 0 && binary.LittleEndian.Uint32(p) > maxIndex:
		return 0, errors.New("a length is impossible; the file is damaged")
	case n == 8 && strings.IndexByte(ofLaterProtocols, opcode) >= 0:
		return 0, errors.New("its pickle protocol is not the one that torch.save uses by default")
	}
	return n, err
}

// A function stands in for one of PyTorch's.
type function func(args []any) any

func (f function) Call(args ...any) (any, error) { return f(args), nil }

func findClass(module, name string) (any, error) {
	name = module + "." + name
	if class, ok := storageClasses[name]; ok {
		return class, nil
	}
	switch name {
	case "torch._utils._rebuild_tensor_v2":
		return function(rebuildTensor), nil
	case "torch._utils._rebuild_parameter":
		return function(func(args []any) any { return args[0] }), nil
	}
	return nil, fmt.Errorf("it asks to run %q, and only plain tensors are read; save the model with save_pretrained", name)
}

func rebuildTensor(args []any) any {
	v := args[0].(view)
	v.first = args[1].(int)
	strides := *args[3].(*types.Tuple)
	for i, n := range *args[2].(*types.Tuple) {
		v.shape, v.strides = append(v.shape, n.(int)), append(v.strides, strides[i].(int))
	}
	return v
}
