package main

import (
	"fmt"
	"math"
)

// Minimax fits, highest power first.
var (
	// 2^f on [-½, ½], within 3e-6 of itself.
	exp2Terms = []float32{0.00958287326, 0.0559064813, 0.240240986, 0.693124187, 1}
	// log₂ Φ(−t) for t ≥ 0, such that t·Φ(−t) is within 6e-7. It falls without bound, as Φ's tail does.
	tailTerms = []float32{-0.00049161501, 0.00722390538, -0.0522095023, -0.459531756, -1.15102275, -1}
)

const absMask = math.MaxInt32

// rowKernels writes the kernels whose twins have the same names.
func rowKernels(f *file, m machine) {
	b := builder{f, m}
	names := ""
	for _, k := range []struct {
		name, parameters string
		body             func()
	}{
		{"gelu", "dst, x Matrix", b.gelu},
		{"exp", "x Matrix, sums []float32, factor float32", b.exp},
		{"addNorm", "dst, x, y Matrix, gain, shift []float32, epsilon float32", b.addNorm},
		{"quantize16", "dst packed, x Matrix, limit float32", b.quantize16},
		{"quantizeColumns", "dst packed, x Matrix", b.quantizeColumns},
		{"rotate", "dst, x Matrix, signs []float32", b.rotate},
		{"quantize8", "dst packed, x Matrix", b.quantize8},
		{"transpose", "dst, x Matrix", b.transpose},
		{"geluBack", "grad, x Matrix", b.geluBack},
		{"softmaxBack", "grad, x Matrix, sums []float32, factor float32", b.softmaxBack},
		{"normBack", "grad, x Matrix, gain []float32, epsilon float32", b.normBack},
	} {
		f.function(m, k.name+m.name(), k.parameters, k.body)
		names += fmt.Sprintf("%s: %[1]s%s,\n", k.name, m.name())
	}
	fmt.Fprintf(&f.declarations, "\nvar rows%s = rowKernels{\nwidth: %d,\n%s}\n", m.name(), b.block(), names)
}

func (b builder) polynomial(x vec, terms []float32) vec {
	p := b.vector()
	b.unary(move, p, b.float(terms[0]))
	for _, c := range terms[1:] {
		b.horner(p, x, b.float(c))
	}
	return p
}

// exp2 returns 2^y for y ≤ 0, and overwrites y.
func (b builder) exp2(y vec) vec {
	shifter, whole := b.float(1.5*(1<<23)), b.vector()
	b.binary(maximum, y, y, b.float(-60))
	b.binary(add, whole, y, shifter) // y's nearest integer, in the low bits
	b.scope(func() {
		rounded := b.vector()
		b.binary(sub, rounded, whole, shifter)
		b.binary(sub, y, y, rounded)
	})
	p := b.polynomial(y, exp2Terms)
	b.unary(exponent, whole, whole)
	b.binary(addInt, p, p, whole)
	return p
}

// gelu uses x·Φ(x) = max(x, 0) − |x|·Φ(−|x|).
func (b builder) gelu() {
	dst := b.arg("dst.Data")
	b.eachRow(func(row reg) {
		out := b.clone(dst)
		b.eachVector(row, func(h half, _ reg) {
			t := b.vector()
			b.binary(and, t, h.v, b.constant(absMask))
			b.binary(maximum, h.v, h.v, b.float(0))
			b.subProduct(h.v, t, b.exp2(b.polynomial(t, tailTerms)))
			b.store(out, h.offset, h.v)
		}, out)
		b.skipRows(dst, "dst", 1)
	})
}

func (b builder) exp() {
	sums, factor := b.arg("sums"), b.splatted("factor")
	b.eachRow(func(row reg) {
		tops := [2]vec{b.loadedFrom(row, 0), b.loadedFrom(row, 0)}
		b.eachVector(row, func(h half, _ reg) { b.binary(maximum, tops[h.index], tops[h.index], h.v) })
		top, sum := b.total(maximum, tops), b.zeros()
		b.eachVector(row, func(h half, p reg) {
			b.binary(sub, h.v, h.v, top)
			b.binary(mul, h.v, h.v, factor)
			e := b.exp2(h.v)
			b.binary(add, sum[h.index], sum[h.index], e)
			b.store(p, h.offset, e)
		})
		b.storeOne(sums, b.total(add, sum))
		b.advance(sums, 4)
	})
}

func (b builder) addNorm() {
	dst, other, epsilon, n := b.arg("dst.Data"), b.arg("y.Data"), b.splatted("epsilon"), b.splatted("x.Cols")
	b.unary(toFloat, n, n)
	b.eachRow(func(row reg) {
		sum, y := b.zeros(), b.clone(other)
		b.eachVector(row, func(h half, p reg) {
			b.binary(add, h.v, h.v, b.loadedFrom(y, h.offset))
			b.binary(add, sum[h.index], sum[h.index], h.v)
			b.store(p, h.offset, h.v)
		}, y)
		mean := b.mean(sum, n)
		scale := b.perDeviation(row, mean, n, epsilon)

		to, gain, shift := y, b.arg("gain"), b.arg("shift")
		b.copy(to, dst)
		b.eachVector(row, func(h half, _ reg) {
			b.binary(sub, h.v, h.v, mean)
			b.binary(mul, h.v, h.v, scale)
			out := b.loadedFrom(shift, h.offset)
			b.addProduct(out, h.v, b.loadedFrom(gain, h.offset))
			b.store(to, h.offset, out)
		}, to, gain, shift)
		b.skipRows(other, "y", 1)
		b.skipRows(dst, "dst", 1)
	})
}

// mean divides the total of two accumulators by n.
func (b builder) mean(sums [2]vec, n vec) vec {
	mean := b.total(add, sums)
	b.binary(div, mean, mean, n)
	return mean
}

// perDeviation returns 1/√(variance + epsilon) for a row of x.
func (b builder) perDeviation(row reg, mean, n, epsilon vec) vec {
	result := b.vector()
	b.scope(func() {
		squares := b.zeros()
		b.eachVector(row, func(h half, _ reg) {
			b.binary(sub, h.v, h.v, mean)
			b.addProduct(squares[h.index], h.v, h.v)
		})
		deviation := b.mean(squares, n)
		b.binary(add, deviation, deviation, epsilon)
		b.unary(sqrt, deviation, deviation)
		b.unary(move, result, b.reciprocal(deviation))
	})
	return result
}

func (b builder) reciprocal(v vec) vec {
	r := b.vector()
	b.unary(move, r, b.float(1))
	b.binary(div, r, r, v)
	return r
}

// transpose turns blocks of 4 × 4 with two rounds of a perfect shuffle.
func (b builder) transpose() {
	row, col := b.arg("x.Data"), b.arg("dst.Data")
	down, across := b.arg("x.Stride"), b.arg("dst.Stride")
	b.repeat("x.Rows", 4, func() {
		from, to := b.clone(row), b.clone(col)
		b.repeat("x.Cols", 4, func() {
			var v, next [4]vec
			p := b.clone(from)
			for i := range v {
				v[i], next[i] = b.vector(), b.vector()
				b.loadFour(v[i], p)
				b.advanceBy(p, down, 4)
			}
			for range 2 {
				for i := range 2 {
					b.binary(zipLow, next[2*i], v[i], v[i+2])
					b.binary(zipHigh, next[2*i+1], v[i], v[i+2])
				}
				v, next = next, v
			}
			for i := range v {
				b.storeFour(to, v[i])
				b.advanceBy(to, across, 4)
			}
			b.advance(from, 16)
		})
		b.skipRows(row, "x", 4)
		b.advance(col, 16)
	})
}
