package kernel

import (
	"math"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

var twins = rowKernels{1, gelu, exp, addNorm, quantize16, quantizeColumns, rotate, quantize8, transpose, geluBack, softmaxBack, normBack}

// tiny keeps the scale of an all-zero vector finite.
const tiny = 1e-18

func gelu(dst, x Matrix) {
	for r := range x.Rows {
		row := dst.Row(r)
		for c, v := range x.Row(r) {
			row[c] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
	}
}

// exp replaces each x with 2^(factor·(x − the row's maximum)), and gives the sum of each row.
func exp(x Matrix, sums []float32, factor float32) {
	for r := range x.Rows {
		row := x.Row(r)
		top := slices.Max(row)
		sums[r] = 0
		for c, v := range row {
			// The floor keeps slow subnormal numbers out of later products.
			row[c] = float32(math.Exp2(float64(max((v-top)*factor, -60))))
			sums[r] += row[c]
		}
	}
}

func addNorm(dst, x, y Matrix, gain, shift []float32, epsilon float32) {
	for r := range x.Rows {
		row := x.Row(r)
		for c, v := range y.Row(r) {
			row[c] += v
		}
		mean, scale := moments(row, epsilon)
		for c, v := range row {
			dst.Row(r)[c] = (v-mean)*scale*gain[c] + shift[c]
		}
	}
}

// moments returns a row's mean, and 1/√(variance + epsilon).
func moments(row []float32, epsilon float32) (mean, scale float32) {
	for _, v := range row {
		mean += v
	}
	mean /= float32(len(row))
	var variance float32
	for _, v := range row {
		variance += (v - mean) * (v - mean)
	}
	return mean, 1 / sqrt(variance/float32(len(row))+epsilon)
}

// quantize16 rounds each row to integers of at most limit, in a vector no longer than maxNorm.
func quantize16(dst packed, x Matrix, limit float32) {
	for r := range x.Rows {
		var top, squares float32
		for _, v := range x.Row(r) {
			top, squares = max(top, v, -v), squares+v*v
		}
		dst.scales[r] = scale16(squares, top, limit)
		q := as[int16](dst.words.Row(r))
		for c, v := range x.Row(r) {
			q[c] = int16(round(v / dst.scales[r]))
		}
	}
}

// quantizeColumns is quantize16 for the columns of one panel.
func quantizeColumns(dst packed, x Matrix) {
	for c := range x.Cols {
		var top, squares float32
		for r := range x.Rows {
			v := x.Row(r)[c]
			top, squares = max(top, v, -v), squares+v*v
		}
		dst.scales[c] = scale16(squares, top, math.MaxInt16)
		as[int16](dst.words.Row((x.Rows - 1) / 2))[2*c+1] = 0
		for r := range x.Rows {
			as[int16](dst.words.Row(r / 2))[2*c+r%2] = int16(round(x.Row(r)[c] / dst.scales[c]))
		}
	}
}

func scale16(squares, top, limit float32) float32 { return max(sqrt(squares)/maxNorm, top/limit, tiny) }

// rotate gives each block of a row its Walsh-Hadamard transform.
func rotate(dst, x Matrix, _ []float32) {
	for r := range x.Rows {
		row := dst.Row(r)
		copy(row, x.Row(r))
		for distance := 1; distance < rotationBlock; distance *= 2 {
			for c := range row {
				if c&distance == 0 {
					row[c], row[c+distance] = row[c]+row[c+distance], row[c]-row[c+distance]
				}
			}
		}
	}
}

// quantize8 rounds each row to bytes. Its term is the byte that stands for zero.
func quantize8(dst packed, x Matrix) {
	for r := range x.Rows {
		low, high := min(slices.Min(x.Row(r)), 0), max(slices.Max(x.Row(r)), 0)
		dst.scales[r] = max((high-low)/255, tiny)
		zero := round(-low / dst.scales[r])
		dst.terms[r] = zero + lowestByte
		q := as[activationByte](dst.words.Row(r))
		for c, v := range x.Row(r) {
			q[c] = activationByte(min(max(round(v/dst.scales[r])+zero, 0), 255) + lowestByte)
		}
	}
}

// quantizeWeights8 rounds each row to signed bytes. Its term is their sum. It runs only at load, and has no assembly.
func quantizeWeights8(dst packed, x Matrix, narrow bool) {
	for r := range x.Rows {
		row := x.Row(r)
		var top uint32 // positive floats order as their bits do, and these compare faster
		for c, v := range row {
			top = max(top, math.Float32bits(v)<<1)
			if narrow && c%2 == 1 {
				top = max(top, math.Float32bits(v+row[c-1])<<1)
			}
		}
		dst.scales[r] = max(math.Float32frombits(top>>1)/127, tiny)
		q, inverse := as[int8](dst.words.Row(r)), 1/dst.scales[r]
		var sum int32
		for c, v := range row {
			q[c] = int8(round(v * inverse))
			sum += int32(q[c])
		}
		dst.terms[r] = sum
	}
}

// crossTerms gives each vector the sum of its own products in Winograd's formula.
func crossTerms(x packed) {
	for r := range x.words.Rows {
		x.terms[r] = 0
		for q := range slices.Chunk(as[int16](x.words.Row(r)), 6) {
			x.terms[r] += int32(q[0])*int32(q[2]) + int32(q[1])*int32(q[3])
		}
	}
}

func transpose(dst, x Matrix) {
	for r := range x.Rows {
		for c, v := range x.Row(r) {
			dst.Data[c*dst.Stride+r] = v
		}
	}
}

// twin returns the plain Go version of f.multiply.
func (f *Format) twin() func(out Matrix, a, b packed, addend Matrix, ahead int) {
	switch f.numbers {
	case float32s:
		return multiplyFloat32
	case int16s, pairedInt16s:
		return multiplyIntegers[int16, int16]
	default:
		return multiplyIntegers[activationByte, int8]
	}
}

func multiplyFloat32(out Matrix, a, b packed, addend Matrix, _ int) {
	const serialRows = 64 // past this, gonum starts threads of its own
	width := b.words.Cols
	sums := Dense(make([]float32, serialRows*width), serialRows, width)
	for col := 0; col < out.Cols; col += width {
		for first := 0; first < out.Rows; first += serialRows {
			x := a.words.RowRange(first, min(serialRows, out.Rows-first))
			gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, x.Rows, width, x.Cols,
				1, x.Data, x.Stride, b.words.Data[col*x.Cols:], width, 0, sums.Data, width)
			for r := first; r < first+x.Rows; r++ {
				row, added := out.Row(r)[col:], addend.Row(r)[col:]
				for c, v := range sums.Row(r - first) {
					row[c] = v*(a.scales[r]*b.scales[col+c]) + added[c]
				}
			}
		}
	}
}

func multiplyIntegers[A, B int16 | int8 | uint8](out Matrix, a, b packed, addend Matrix, _ int) {
	perWord := 4 / int(unsafe.Sizeof(B(0)))
	width := b.words.Cols
	for r := range out.Rows {
		for c := range out.Cols {
			panel := as[B](b.words.Data[c/width*width*a.words.Cols:])
			var sum int32
			if perWord == 4 {
				sum = -a.terms[r] * b.terms[c]
			}
			for i, v := range as[A](a.words.Row(r)) {
				sum += int32(v) * int32(panel[(i/perWord*width+c%width)*perWord+i%perWord])
			}
			out.Row(r)[c] = float32(sum)*(a.scales[r]*b.scales[c]) + addend.Row(r)[c]
		}
	}
}

// as views words as the integers packed in them.
func as[T int16 | int8 | uint8](words []float32) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), len(words)*4/int(unsafe.Sizeof(T(0))))
}

// round returns the nearest integer to a small v: adding 1.5·2²³ leaves it in the low bits.
func round(v float32) int32 {
	const shifter = 1.5 * (1 << 23)
	return int32(math.Float32bits(float32(v)+shifter) - math.Float32bits(shifter))
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
