package weights

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"
)

// A kind is a type of number, under its safetensors name.
type kind string

const (
	f32  kind = "F32"
	f16  kind = "F16"
	bf16 kind = "BF16"
)

// width is the size of a value in bytes, or 0 for the kinds that we do not read.
func (k kind) width() int {
	switch k {
	case f32:
		return 4
	case f16, bf16:
		return 2
	}
	return 0
}

// A tensor says where its values lie in the file.
type tensor struct {
	file       io.ReaderAt
	kind       kind
	shape      []int
	offset     int64
	transposed bool // stored column after column, as in checkpoints converted from TensorFlow
}

// size is the tensor's length in bytes. It is a float so that no shape can overflow it.
func (t tensor) size() float64 {
	if slices.ContainsFunc(t.shape, func(n int) bool { return n < 0 }) {
		return math.Inf(1)
	}
	size := float64(t.kind.width())
	for _, n := range t.shape {
		size *= float64(n)
	}
	return size
}

// read fills dst with the values from number first on. All our targets are little-endian, like the files.
func (t tensor) read(dst []float32, first int) error {
	width := t.kind.width()
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), 4*len(dst))
	stored := memory[len(memory)-width*len(dst):] // at the end, so that halves can widen in place
	if _, err := t.file.ReadAt(stored, t.offset+int64(first)*int64(width)); err != nil {
		if errors.Is(err, io.EOF) {
			return errCutOff
		}
		return err
	}
	switch t.kind {
	case f16:
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(stored[2*i:]))
		}
	case bf16:
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(stored[2*i:])) << 16)
		}
	}
	if !finite(memory) {
		return errors.New("a weight is NaN or infinite")
	}
	return nil
}

func fromHalf(h uint16) float32 {
	sign, magnitude := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112 // the difference of the exponents' biases
}

// finite looks at every weight during start-up, so it takes two float32s to a word:
// adding one to an exponent carries into the sign bit only if the exponent is all ones.
func finite(floats []byte) bool {
	const exponents, ones, signs = 0x7f800000_7f800000, 0x00800000_00800000, 0x80000000_80000000
	le := binary.LittleEndian
	var carries uint64
	for ; len(floats) >= 32; floats = floats[32:] {
		carries |= (le.Uint64(floats)&exponents + ones) | (le.Uint64(floats[8:])&exponents + ones) |
			(le.Uint64(floats[16:])&exponents + ones) | (le.Uint64(floats[24:])&exponents + ones)
	}
	for ; len(floats) >= 4; floats = floats[4:] {
		carries |= uint64(le.Uint32(floats))&exponents + ones
	}
	return carries&signs == 0
}
