package main

import "math"

const signMask = 1 << 31

// geluBack uses GELU′(x) = ½ + sign(x)·(½ − Φ(−t) + t·φ(t)), where t = |x|.
func (b builder) geluBack() {
	b.eachRowWithGradient(func(row, grad reg) {
		b.eachVector(row, func(h half, _ reg) {
			t, slope := b.vector(), b.vector()
			b.binary(and, t, h.v, b.constant(absMask))
			b.unary(move, slope, b.float(0.5))
			b.scope(func() { b.binary(sub, slope, slope, b.exp2(b.polynomial(t, tailTerms))) })
			b.scope(func() {
				power := b.vector()
				b.binary(mul, power, t, b.float(-math.Log2E/2))
				b.horner(power, t, b.float(float32(-math.Log2(2*math.Pi)/2)))
				b.addProduct(slope, t, b.exp2(power))
			})
			b.binary(and, h.v, h.v, b.constant(signMask))
			b.binary(addInt, slope, slope, h.v) // flips the sign where x is negative
			b.binary(add, slope, slope, b.float(0.5))
			b.binary(mul, slope, slope, b.loadedFrom(grad, h.offset))
			b.store(grad, h.offset, slope)
		}, grad)
	})
}

func (b builder) softmaxBack() {
	sums, factor := b.arg("sums"), b.splatted("factor")
	b.eachRowWithGradient(func(row, grad reg) {
		sum, dots, again := b.vector(), b.zeros(), b.clone(grad)
		b.splat(sum, sums, 0)
		b.advance(sums, 4)
		share := b.reciprocal(sum)
		b.eachVector(row, func(h half, p reg) {
			b.binary(mul, h.v, h.v, share)
			b.store(p, h.offset, h.v)
			b.addProduct(dots[h.index], h.v, b.loadedFrom(grad, h.offset))
		}, grad)
		dot := b.total(add, dots)
		b.eachVector(row, func(h half, _ reg) {
			g := b.loadedFrom(again, h.offset)
			b.binary(sub, g, g, dot)
			b.binary(mul, h.v, h.v, factor)
			b.binary(mul, g, g, h.v)
			b.store(again, h.offset, g)
		}, again)
	})
}

func (b builder) normBack() {
	epsilon, n := b.splatted("epsilon"), b.splatted("x.Cols")
	b.unary(toFloat, n, n)
	b.eachRowWithGradient(func(row, grad reg) {
		sum := b.zeros()
		b.eachVector(row, func(h half, _ reg) { b.binary(add, sum[h.index], sum[h.index], h.v) })
		mean := b.mean(sum, n)
		scale := b.perDeviation(row, mean, n, epsilon)

		sums, dots, gain, again := b.zeros(), b.zeros(), b.arg("gain"), b.clone(grad)
		b.eachVector(row, func(h half, _ reg) {
			g := b.loadedFrom(grad, h.offset)
			b.binary(mul, g, g, b.loadedFrom(gain, h.offset))
			b.store(grad, h.offset, g)
			b.binary(add, sums[h.index], sums[h.index], g)
			b.binary(sub, h.v, h.v, mean)
			b.addProduct(dots[h.index], g, h.v)
		}, grad, gain)
		level, slope := b.mean(sums, n), b.mean(dots, n)
		b.binary(mul, slope, slope, scale)
		b.binary(mul, slope, slope, scale)
		b.eachVector(row, func(h half, _ reg) {
			g := b.loadedFrom(again, h.offset)
			b.binary(sub, g, g, level)
			b.binary(sub, h.v, h.v, mean)
			b.subProduct(g, h.v, slope)
			b.binary(mul, g, g, scale)
			b.store(again, h.offset, g)
		}, again)
	})
}

// eachRowWithGradient is eachRow, with the address of the same row of grad, which body may move.
func (b builder) eachRowWithGradient(body func(row, grad reg)) {
	grad := b.arg("grad.Data")
	b.eachRow(func(row reg) {
		b.scope(func() { body(row, b.clone(grad)) })
		b.skipRows(grad, "grad", 1)
	})
}
