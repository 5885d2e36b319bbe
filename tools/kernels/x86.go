package main

import (
	"fmt"
	"slices"
	"strings"
)

// x86 is AVX2, with 8 lanes, or AVX-512, with 16.
type x86 struct {
	*file
	width int
}

// R14 and R15 are left to the runtime and the linker, and BP to profilers.
var x86Scalars = []reg{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

var x86Names = map[op]string{
	add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", minimum: "VMINPS", maximum: "VMAXPS", and: "VANDPS",
	addInt: "VPADDD", subInt: "VPSUBD", mulInt: "VPMULLD", zipLow: "VUNPCKLPS", zipHigh: "VUNPCKHPS",
	sqrt: "VSQRTPS", toFloat: "VCVTDQ2PS", toInt: "VCVTPS2DQ", exponent: "VPSLLD $23,", move: "VMOVUPS",
}

func (m *x86) wide() bool { return m.width == 16 }

func (m *x86) pick(narrow, wide string) string {
	if m.wide() {
		return wide
	}
	return narrow
}

func (m *x86) name() string  { return m.pick("AVX2", "AVX512") }
func (m *x86) lanes() int    { return m.width }
func (m *x86) tileRows() int { return m.width/4 + 4 } // 6 or 8

func (m *x86) leave() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *x86) scalar() reg                      { return x86Scalars[take(&m.scalars, len(x86Scalars))] }
func (m *x86) fetch(dst reg, argument string)   { m.emit("MOVQ %s, %s", m.argument(argument), dst) }
func (m *x86) keep(argument string, src reg)    { m.emit("MOVQ %s, %s", src, m.argument(argument)) }
func (m *x86) copy(dst, src reg)                { m.emit("MOVQ %s, %s", src, dst) }
func (m *x86) set(dst reg, n int)               { m.emit("MOVQ $%d, %s", n, dst) }
func (m *x86) advance(dst reg, n int)           { m.emit("ADDQ $%d, %s", n, dst) }
func (m *x86) advanceBy(dst, n reg, factor int) { m.emit("LEAQ (%s)(%s*%d), %[1]s", dst, n, factor) }
func (m *x86) times(dst, n reg)                 { m.emit("IMULQ %s, %s", n, dst) }
func (m *x86) halve(dst reg)                    { m.emit("SHRQ $1, %s", dst) }
func (m *x86) jump(label string)                { m.emit("JMP %s", label) }
func (m *x86) prefetch(p reg)                   { m.emit("PREFETCHT1 (%s)", p) }

// Go's assembler lacks PREFETCHW. This encoding serves the first six registers.
func (m *x86) prefetchForStore(p reg, offset int) {
	number := [...]int{0, 3, 1, 2, 6, 7}[slices.Index(x86Scalars, p)]
	m.emit("LONG $0x%02x%02x0d0f // PREFETCHW %s", offset, 0x48|number, at(p, offset))
}

func (m *x86) countDown(counter reg, n int, label string) {
	m.emit("SUBQ $%d, %s", n, counter)
	m.emit("JGT %s", label)
}

func (m *x86) jumpIfBelow(a reg, n int, label string) {
	m.emit("CMPQ %s, $%d", a, n)
	m.emit("JLT %s", label)
}

func (m *x86) vector() vec { return vec(fmt.Sprint(m.pick("Y", "Z"), m.takeVector(2*m.width))) }

// xmm and ymm name the low 128 and 256 bits of a register.
func xmm(v vec) vec { return "X" + v[1:] }
func ymm(v vec) vec { return "Y" + v[1:] }

// constant returns a register or, since AVX2 has none to spare, a memory operand.
func (m *x86) constant(bits uint32) vec {
	if m.wide() {
		return vec(fmt.Sprint("Z", m.hold(bits, "\tMOVL $0x%08x, AX\n\tVPBROADCASTD AX, Z%d\n")))
	}
	symbol := fmt.Sprintf("c%08x<>", bits)
	if !m.constants[bits] {
		m.constants[bits] = true
		for offset := 0; offset < 32; offset += 8 {
			fmt.Fprintf(&m.data, "DATA %s+%d(SB)/8, $0x%08x%08[3]x\n", symbol, offset, bits)
		}
		fmt.Fprintf(&m.data, "GLOBL %s(SB), RODATA|NOPTR, $32\n", symbol)
	}
	return vec(symbol + "(SB)")
}

// do writes an instruction whose operands are given as Intel's manual orders them, destination first.
func (m *x86) do(instruction string, operands ...vec) {
	reversed := make([]string, len(operands))
	for i, operand := range operands {
		reversed[len(operands)-1-i] = string(operand)
	}
	m.emit("%s %s", instruction, strings.Join(reversed, ", "))
}

func at(p reg, offset int) vec { return vec(fmt.Sprintf("%d(%s)", offset, p)) }

func (m *x86) zero(dst vec)                     { m.do("VXORPS", dst, dst, dst) }
func (m *x86) unary(o op, dst, a vec)           { m.do(x86Names[o], dst, a) }
func (m *x86) addProduct(dst, a, b vec)         { m.do("VFMADD231PS", dst, a, b) }
func (m *x86) subProduct(dst, a, b vec)         { m.do("VFNMADD231PS", dst, a, b) }
func (m *x86) horner(dst, x, c vec)             { m.do("VFMADD213PS", dst, x, c) }
func (m *x86) load(dst vec, p reg, offset int)  { m.do("VMOVUPS", dst, at(p, offset)) }
func (m *x86) store(p reg, offset int, v vec)   { m.do("VMOVUPS", at(p, offset), v) }
func (m *x86) loadFour(dst vec, p reg)          { m.load(xmm(dst), p, 0) }
func (m *x86) storeFour(p reg, v vec)           { m.store(p, 0, xmm(v)) }
func (m *x86) splat(dst vec, p reg, offset int) { m.do("VBROADCASTSS", dst, at(p, offset)) }
func (m *x86) storeOne(p reg, v vec)            { m.do("VMOVSS", at(p, 0), xmm(v)) }

func (m *x86) binary(o op, dst, a, b vec) {
	if o == zipLow || o == zipHigh {
		dst, a, b = xmm(dst), xmm(a), xmm(b)
	}
	m.do(x86Names[o], dst, a, b)
}

func (m *x86) splatArgument(dst vec, argument string) {
	m.scope(func() {
		p := m.scalar()
		m.emit("LEAQ %s, %s", m.argument(argument), p)
		m.splat(dst, p, 0)
	})
}

func (m *x86) swap(dst, v vec, distance int) {
	switch distance {
	case 1:
		m.do("VPERMILPS $0xb1,", dst, v)
	case 2:
		m.do("VPERMILPS $0x4e,", dst, v)
	case 4:
		m.do(m.pick("VPERM2F128 $1,", "VSHUFF32X4 $0xb1,"), dst, v, v)
	default:
		m.do("VSHUFF32X4 $0x4e,", dst, v, v)
	}
}

func (m *x86) storeInt16(p reg, a, b vec) {
	if m.wide() {
		m.do("VPMOVSDW", at(p, 0), a)
		m.do("VPMOVSDW", at(p, 32), b)
		return
	}
	m.packInt16(a, b)
	m.store(p, 0, a)
}

// packInt16 narrows two AVX2 vectors into a. Packing works on each 128 bits apart, and the permutation undoes that.
func (m *x86) packInt16(a, b vec) {
	m.do("VPACKSSDW", a, a, b)
	m.do("VPERMQ $0xd8,", a, a)
}

func (m *x86) byteOffset() int { return 128 }

func (m *x86) storeInt8(p reg, a, b vec) {
	bytes, signs := xmm(a), m.constant(0x80808080)
	if m.wide() {
		bytes, signs = ymm(a), ymm(signs)
		m.do("VPMOVSDB", xmm(a), a)
		m.do("VPMOVSDB", xmm(b), b)
		m.do("VINSERTI32X4 $1,", bytes, bytes, xmm(b))
	} else {
		m.packInt16(a, b)
		m.do("VEXTRACTI128 $1,", xmm(b), a)
		m.do("VPACKSSWB", bytes, bytes, xmm(b))
	}
	m.do("VXORPS", bytes, bytes, signs)
	m.store(p, 0, bytes)
}
