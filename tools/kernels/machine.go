package main

import "math"

type (
	vec string // a vector register, or a constant
	reg string // a general register
)

// An op works on each lane. Those that end in Int take int32, the others float32.
type op int

const (
	add op = iota
	sub
	mul
	div
	minimum
	maximum
	and
	addInt
	subInt
	mulInt
	zipLow  // interleaves the low halves of the first four lanes
	zipHigh // and the high halves

	sqrt
	toFloat
	toInt    // rounds to the nearest
	exponent // shifts an integer to the exponent's place
	move
)

// A machine is an instruction set. Offsets are in bytes. Of an operation's
// operands, only the last may be a constant.
type machine interface {
	name() string
	lanes() int
	tileRows() int
	leave()

	// General registers and control.
	scalar() reg
	fetch(dst reg, argument string)
	keep(argument string, src reg) // a function may overwrite its arguments
	copy(dst, src reg)
	set(dst reg, n int)
	advance(dst reg, n int)
	advanceBy(dst, n reg, factor int) // factor is 1 or 4
	times(dst, n reg)
	halve(dst reg)
	countDown(counter reg, n int, label string) // subtracts n, and jumps while above zero
	jumpIfBelow(a reg, n int, label string)
	jump(label string)
	prefetch(p reg)
	prefetchForStore(p reg, offset int)

	// Vectors.
	vector() vec
	constant(bits uint32) vec
	zero(dst vec)
	unary(o op, dst, a vec)
	binary(o op, dst, a, b vec)
	addProduct(dst, a, b vec)      // dst += a·b
	subProduct(dst, a, b vec)      // dst -= a·b
	horner(dst, x, c vec)          // dst = dst·x + c
	swap(dst, v vec, distance int) // lane i gets lane i XOR distance
	load(dst vec, p reg, offset int)
	store(p reg, offset int, v vec)
	loadFour(dst vec, p reg)
	storeFour(p reg, v vec)
	splat(dst vec, p reg, offset int)
	splatArgument(dst vec, argument string) // its first four bytes
	storeOne(p reg, v vec)
	storeInt16(p reg, a, b vec) // both saturate, and overwrite a and b
	storeInt8(p reg, a, b vec)
	byteOffset() int // what storeInt8 adds after saturating
}

// A builder adds loops and shorthands to a machine.
type builder struct {
	*file
	machine
}

func (b builder) float(v float32) vec { return b.constant(math.Float32bits(v)) }

// block is the number of lanes in one turn of a loop over a row: two vectors, whose latencies overlap.
func (b builder) block() int { return 2 * b.lanes() }

func (b builder) arg(argument string) reg {
	r := b.scalar()
	b.fetch(r, argument)
	return r
}

func (b builder) clone(src reg) reg {
	r := b.scalar()
	b.copy(r, src)
	return r
}

func (b builder) splatted(argument string) vec {
	v := b.vector()
	b.splatArgument(v, argument)
	return v
}

func (b builder) loadedFrom(p reg, offset int) vec {
	v := b.vector()
	b.load(v, p, offset)
	return v
}

func (b builder) zeros() [2]vec {
	v := [2]vec{b.vector(), b.vector()}
	b.zero(v[0])
	b.zero(v[1])
	return v
}

// reduce combines the lanes of v, and leaves the result in each.
func (b builder) reduce(o op, v vec) {
	b.scope(func() {
		swapped := b.vector()
		for distance := b.lanes() / 2; distance > 0; distance /= 2 {
			b.swap(swapped, v, distance)
			b.binary(o, v, v, swapped)
		}
	})
}

// total reduces two accumulators to one value, in every lane of the first.
func (b builder) total(o op, v [2]vec) vec {
	b.binary(o, v[0], v[0], v[1])
	b.reduce(o, v[0])
	return v[0]
}

// repeat runs body until it has covered the count in an argument, step at a time.
func (b builder) repeat(count string, step int, body func()) {
	b.scope(func() {
		counter, top := b.arg(count), b.newLabel("loop")
		b.place(top)
		body()
		b.countDown(counter, step, top)
	})
}

// skipRows moves p down a matrix by n rows.
func (b builder) skipRows(p reg, matrix string, n int) {
	b.scope(func() {
		stride := b.arg(matrix + ".Stride")
		for range n {
			b.advanceBy(p, stride, 4)
		}
	})
}

// eachRow runs body with the address of each row of the argument x.
func (b builder) eachRow(body func(row reg)) {
	row := b.arg("x.Data")
	b.repeat("x.Rows", 1, func() {
		body(row)
		b.skipRows(row, "x", 1)
	})
}

// eachBlock runs body with each block of a row of x, loaded, and with its address.
func (b builder) eachBlock(row reg, body func(v [2]vec, p reg)) {
	b.scope(func() {
		p := b.clone(row)
		b.repeat("x.Cols", b.block(), func() {
			body([2]vec{b.loadedFrom(p, 0), b.loadedFrom(p, 4*b.lanes())}, p)
			b.advance(p, 4*b.block())
		})
	})
}

// A half is one vector of a block: the first or the second.
type half struct {
	v             vec
	index, offset int
}

// eachVector is eachBlock, a vector at a time. It advances the other pointers in step.
func (b builder) eachVector(row reg, body func(h half, p reg), others ...reg) {
	b.eachBlock(row, func(v [2]vec, p reg) {
		for i := range v {
			b.scope(func() { body(half{v[i], i, 4 * b.lanes() * i}, p) })
		}
		for _, other := range others {
			b.advance(other, 4*b.block())
		}
	})
}
