package main

import "math"

const (
	maxNorm       = 46000
	tiny          = 1e-18
	rotationBlock = 128
)

func (b builder) quantize16() {
	words, scales, perLimit := b.arg("dst.words.Data"), b.arg("dst.scales"), b.reciprocal(b.splatted("limit"))
	b.eachRow(func(row reg) {
		tops, squares := b.zeros(), b.zeros()
		b.eachVector(row, func(h half, _ reg) { b.measure(h.v, squares[h.index], tops[h.index]) })
		scale := b.scale16(b.total(add, squares), b.total(maximum, tops), perLimit)
		inverse, out := b.keepScale(scales, scale), b.clone(words)
		b.eachBlock(row, func(v [2]vec, _ reg) {
			b.roundScaled(v, inverse)
			b.storeInt16(out, v[0], v[1])
			b.advance(out, 2*b.block())
		})
		b.skipRows(words, "dst.words", 1)
	})
}

// measure adds v to a sum of squares and to a greatest magnitude.
func (b builder) measure(v, squares, top vec) {
	b.addProduct(squares, v, v)
	b.binary(and, v, v, b.constant(absMask))
	b.binary(maximum, top, top, v)
}

// scale16 turns what measure found into the scale of an int16 vector.
func (b builder) scale16(squares, top, perLimit vec) vec {
	b.unary(sqrt, squares, squares)
	b.binary(mul, squares, squares, b.float(1.0/maxNorm))
	b.binary(mul, top, top, perLimit)
	b.binary(maximum, squares, squares, top)
	b.binary(maximum, squares, squares, b.float(tiny))
	return squares
}

// quantizeColumns takes one block of columns, a lane each, so it needs no reduction and no transposing.
func (b builder) quantizeColumns() {
	scales, tops, squares := b.arg("dst.scales"), b.zeros(), b.zeros()
	b.eachRow(func(row reg) {
		for i := range 2 {
			b.measure(b.loadedFrom(row, 4*b.lanes()*i), squares[i], tops[i])
		}
	})
	for i := range 2 {
		b.scope(func() {
			offset := 4 * b.lanes() * i
			scale := b.scale16(squares[i], tops[i], b.float(1.0/math.MaxInt16))
			b.store(scales, offset, scale)
			inverse, row, out := b.reciprocal(scale), b.arg("x.Data"), b.arg("dst.words.Data")
			left, top, alone := b.arg("x.Rows"), b.newLabel("pair"), b.newLabel("alone")
			b.place(top)
			pair := b.zeros()
			b.load(pair[0], row, offset)
			b.skipRows(row, "x", 1)
			b.jumpIfBelow(left, 2, alone)
			b.load(pair[1], row, offset)
			b.skipRows(row, "x", 1)
			b.place(alone)
			b.roundScaled(pair, inverse)
			b.binary(and, pair[0], pair[0], b.constant(0xffff))
			b.binary(mulInt, pair[1], pair[1], b.constant(1<<16))
			b.binary(addInt, pair[0], pair[0], pair[1])
			b.store(out, offset, pair[0])
			b.skipRows(out, "dst.words", 1)
			b.countDown(left, 2, top)
		})
	}
}

// rotate transforms eight vectors at a time in registers, and then joins them if a block is longer.
func (b builder) rotate() {
	var signs []vec
	for table := b.arg("signs"); 1<<len(signs) < b.lanes(); {
		signs = append(signs, b.loadedFrom(table, 64*len(signs)))
	}
	bytes, dst := 4*b.lanes(), b.arg("dst.Data")
	b.eachRow(func(row reg) {
		from, to := b.clone(row), b.clone(dst)
		b.repeat("x.Cols", rotationBlock, func() {
			for first := 0; first < 4*rotationBlock; first += 8 * bytes {
				b.butterflies(from, to, first, bytes, 8, signs)
			}
			if groups := rotationBlock / (8 * b.lanes()); groups > 1 {
				for i := range 8 {
					b.butterflies(to, to, i*bytes, 8*bytes, groups, nil)
				}
			}
			b.advance(from, 4*rotationBlock)
			b.advance(to, 4*rotationBlock)
		})
		b.skipRows(dst, "dst", 1)
	})
}

// butterflies transforms n vectors, stride bytes apart: within each by the signs, and then across them.
func (b builder) butterflies(from, to reg, offset, stride, n int, signs []vec) {
	b.scope(func() {
		v, spare := make([]vec, n), b.vector()
		for i := range v {
			v[i] = b.loadedFrom(from, offset+i*stride)
		}
		for stage, sign := range signs {
			for i := range v {
				b.swap(spare, v[i], 1<<stage)
				b.addProduct(spare, v[i], sign)
				v[i], spare = spare, v[i]
			}
		}
		for distance := 1; distance < n; distance *= 2 {
			for i := range v {
				if i&distance == 0 {
					b.binary(sub, spare, v[i], v[i+distance])
					b.binary(add, v[i], v[i], v[i+distance])
					v[i+distance], spare = spare, v[i+distance]
				}
			}
		}
		for i := range v {
			b.store(to, offset+i*stride, v[i])
		}
	})
}

func (b builder) quantize8() {
	words, scales, terms := b.arg("dst.words.Data"), b.arg("dst.scales"), b.arg("dst.terms")
	b.eachRow(func(row reg) {
		lows, highs := b.zeros(), b.zeros()
		b.eachVector(row, func(h half, _ reg) {
			b.binary(minimum, lows[h.index], lows[h.index], h.v)
			b.binary(maximum, highs[h.index], highs[h.index], h.v)
		})
		low, scale := b.total(minimum, lows), b.total(maximum, highs)
		b.binary(sub, scale, scale, low)
		b.binary(mul, scale, scale, b.float(1.0/255))
		b.binary(maximum, scale, scale, b.float(tiny))
		inverse, out := b.keepScale(scales, scale), b.clone(words)

		shift, term := lows[1], highs[1] // subtracting shift takes low to -128
		b.binary(mul, shift, low, inverse)
		b.unary(toInt, shift, shift)
		b.binary(addInt, shift, shift, b.constant(128))
		b.unary(move, term, b.constant(uint32(b.byteOffset())))
		b.binary(subInt, term, term, shift)
		b.storeOne(terms, term)
		b.advance(terms, 4)

		b.eachBlock(row, func(v [2]vec, _ reg) {
			b.roundScaled(v, inverse)
			b.binary(subInt, v[0], v[0], shift)
			b.binary(subInt, v[1], v[1], shift)
			b.storeInt8(out, v[0], v[1])
			b.advance(out, b.block())
		})
		b.skipRows(words, "dst.words", 1)
	})
}

// keepScale stores a row's scale, and returns its reciprocal.
func (b builder) keepScale(scales reg, scale vec) vec {
	b.storeOne(scales, scale)
	b.advance(scales, 4)
	return b.reciprocal(scale)
}

func (b builder) roundScaled(block [2]vec, factor vec) {
	for _, v := range block {
		b.binary(mul, v, v, factor)
		b.unary(toInt, v, v)
	}
}
