package kernel

import (
	"math"
	"slices"
)

// numbers is how a format holds the operands of a product.
type numbers int

const (
	float32s numbers = iota

	// int16s scales each vector to a length of at most maxNorm. By
	// Cauchy-Schwarz no sum of products can then overflow an int32.
	int16s

	// pairedInt16s is int16s with a spare bit, for Winograd's inner product
	// (IEEE Trans. Computers C-17, 1968):
	//
	//	a₀b₀ + a₁b₁ = (a₀+b₁)(a₁+b₀) − a₀a₁ − b₀b₁
	//
	// The last two terms belong to one vector each, so a multiplication is
	// traded for two additions, exactly. AMD's cores have adders to spare: of
	// every three words, two go this way and one goes straight to a multiplier.
	pairedInt16s

	// int8s spreads each activation row over 0..255 with a zero point, and
	// each weight row over -127..127.
	int8s

	// narrowInt8s is int8s for VPMADDUBSW, which saturates unless the sum of
	// two neighbouring weights is also within -127..127.
	narrowInt8s
)

// maxNorm is below √2³¹ by enough for the rounding of any real vector.
const maxNorm = 46000

// A Format is a way to multiply matrices: a kind of number, and the kernel for it.
type Format struct {
	numbers numbers
	width   int // columns in a panel
	step    int // vectors are padded to a multiple of this many words
	// multiply sets out to a times the panels b, plus addend, which may be out itself.
	// Meanwhile it prefetches the next panel, ahead bytes for each word of each tile.
	multiply   func(out Matrix, a, b packed, addend Matrix, ahead int)
	tileRows   int
	crossTerms func(x packed) // for pairedInt16s
	rows       *rowKernels
}

// Width is the number of columns that Multiply computes together.
func (f *Format) Width() int { return f.width }

// Narrow reports whether weights get half a bit less than a byte.
func (f *Format) Narrow() bool { return f.numbers == narrowInt8s }

// filled is the number of words that n numbers take.
func (f *Format) filled(n int) int {
	switch f.numbers {
	case float32s:
		return n
	case int16s, pairedInt16s:
		return ceilDiv(n, 2)
	default:
		return ceilDiv(n, 4)
	}
}

// words is the length of a packed vector of n numbers, with its padding.
func (f *Format) words(n int) int { return roundUp(f.filled(n), f.step) }

// Rows is the left side of a product. Its zero value is ready to use, and its memory is reused.
type Rows struct {
	packed
	memory, rotated, padded Matrix
	sums                    []float32
}

// Pack sets r to the activations x, which must not change while r is in use.
func (r *Rows) Pack(f *Format, x Matrix) {
	if f.numbers == float32s && x.Cols%f.step == 0 {
		r.words, r.scales = x, resize(r.scales, x.Rows)
		fill(r.scales, 1)
		return
	}
	r.reset(f, x)
	k := f.rows.forLength(x.Cols)
	switch f.numbers {
	case float32s:
		for i := range x.Rows {
			copy(r.words.Row(i), x.Row(i))
			r.scales[i] = 1
		}
	case int16s:
		k.quantize16(r.packed, x, math.MaxInt16)
	case pairedInt16s:
		k.quantize16(r.packed, x, math.MaxInt16/2)
		f.crossTerms(r.packed)
	default:
		r.packRotated(f, x, k.quantize8)
	}
}

// PackWeights sets r to the weights x, on their way into Panels.
func (r *Rows) PackWeights(f *Format, x Matrix) {
	if f.numbers != int8s && f.numbers != narrowInt8s {
		r.Pack(f, x)
		return
	}
	r.reset(f, x)
	gain := r.packRotated(f, x, func(dst packed, x Matrix) { quantizeWeights8(dst, x, f.Narrow()) })
	for i := range r.scales {
		r.scales[i] /= gain
	}
}

// PackSoftmax sets r to the softmax of each row of factor·x, and overwrites x.
func (r *Rows) PackSoftmax(f *Format, x Matrix, factor float32) {
	r.sums = resize(r.sums, x.Rows)
	f.rows.forLength(x.Cols).exp(x, r.sums, factor*math.Log2E)
	r.Pack(f, x)
	for i, sum := range r.sums {
		r.scales[i] /= sum
	}
}

// reset sizes r for x, and zeroes the padding after each vector.
func (r *Rows) reset(f *Format, x Matrix) {
	r.memory.Resize(x.Rows, f.words(x.Cols))
	r.words = r.memory
	r.scales, r.terms = resize(r.scales, x.Rows), resize(r.terms, x.Rows)
	if filled := f.filled(x.Cols); filled < r.words.Cols || x.Cols%4 != 0 {
		for i := range x.Rows {
			clear(r.words.Row(i)[filled-1:])
		}
	}
}

// broken reports whether f gets one tile of a product wrong. Small integers make float32 exact too.
func (f *Format) broken() bool {
	var x, out Matrix
	x.Resize(f.width, 2*f.width)
	for i := range x.Data {
		x.Data[i] = float32(i*i%31) - 11
	}
	var a Rows
	var b Panels
	b.Reset(f, x.Rows, x.Cols, nil)
	a.PackWeights(f, x)
	b.Set(0, &a)
	a.Pack(f, x.RowRange(0, 3))

	twin := *f
	twin.multiply = f.twin()
	out.Resize(6, f.width)
	f.Multiply(out.RowRange(0, 3), &a, &b, 0)
	twin.Multiply(out.RowRange(3, 3), &a, &b, 0)
	return !slices.Equal(out.Data[:3*out.Stride], out.Data[3*out.Stride:])
}
