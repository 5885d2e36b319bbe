package main

import (
	"fmt"
	"strings"
)

// neon is arm64's vector unit. Go's assembler lacks most of its arithmetic, so that is written as opcodes.
type neon struct{ *file }

type opcode struct {
	name string
	bits int // with all registers zero, for four 32-bit lanes
}

var neonOpcodes = map[op]opcode{
	add: {"FADD", 0x4E20D400}, sub: {"FSUB", 0x4EA0D400}, mul: {"FMUL", 0x6E20DC00}, div: {"FDIV", 0x6E20FC00},
	minimum: {"FMIN", 0x4EA0F400}, maximum: {"FMAX", 0x4E20F400}, and: {"AND", 0x4E201C00},
	addInt: {"ADD", 0x4EA08400}, subInt: {"SUB", 0x6EA08400}, mulInt: {"MUL", 0x4EA09C00},
	zipLow: {"ZIP1", 0x4E803800}, zipHigh: {"ZIP2", 0x4E807800},
	sqrt: {"FSQRT", 0x6EA1F800}, toFloat: {"SCVTF", 0x4E21D800}, toInt: {"FCVTNS", 0x4E21A800}, exponent: {"SHL #23", 0x4F375400},
}

// encode writes an instruction with its registers in the fields Rd, Rn and Rm.
func (m *neon) encode(o opcode, registers ...vec) {
	names := make([]string, len(registers))
	for i, r := range registers {
		o.bits |= number(r) << [...]int{0, 5, 16}[i]
		names[i] = string(r)
	}
	m.emit("WORD $0x%08x // %s %s", o.bits, o.name, strings.Join(names, ", "))
}

func (m *neon) name() string  { return "NEON" }
func (m *neon) lanes() int    { return 4 }
func (m *neon) tileRows() int { return 8 }

func (m *neon) leave() { m.emit("RET") }

// R16 and up belong to the linker, the platform or the runtime.
func (m *neon) scalar() reg                      { return reg(fmt.Sprint("R", take(&m.scalars, 16))) }
func (m *neon) fetch(dst reg, argument string)   { m.emit("MOVD %s, %s", m.argument(argument), dst) }
func (m *neon) keep(argument string, src reg)    { m.emit("MOVD %s, %s", src, m.argument(argument)) }
func (m *neon) copy(dst, src reg)                { m.emit("MOVD %s, %s", src, dst) }
func (m *neon) set(dst reg, n int)               { m.emit("MOVD $%d, %s", n, dst) }
func (m *neon) advance(dst reg, n int)           { m.emit("ADD $%d, %s", n, dst) }
func (m *neon) advanceBy(dst, n reg, factor int) { m.emit("ADD %s<<%d, %s", n, factor/2, dst) }
func (m *neon) times(dst, n reg)                 { m.emit("MUL %s, %s", n, dst) }
func (m *neon) halve(dst reg)                    { m.emit("LSR $1, %s", dst) }
func (m *neon) jump(label string)                { m.emit("JMP %s", label) }
func (m *neon) prefetch(p reg)                   { m.emit("PRFM (%s), PLDL2KEEP", p) }

func (m *neon) prefetchForStore(p reg, offset int) { m.emit("PRFM %s, PSTL1KEEP", at(p, offset)) }

func (m *neon) countDown(counter reg, n int, label string) {
	m.emit("SUBS $%d, %s", n, counter)
	m.emit("BGT %s", label)
}

func (m *neon) jumpIfBelow(a reg, n int, label string) {
	m.emit("CMP $%d, %s", n, a)
	m.emit("BLT %s", label)
}

func (m *neon) vector() vec { return vec(fmt.Sprint("V", m.takeVector(32))) }

func (m *neon) constant(bits uint32) vec {
	return vec(fmt.Sprint("V", m.hold(bits, "\tMOVD $0x%08x, R0\n\tVDUP R0, V%d.S4\n")))
}

func (m *neon) zero(dst vec)               { m.emit("VEOR %s.B16, %[1]s.B16, %[1]s.B16", dst) }
func (m *neon) binary(o op, dst, a, b vec) { m.encode(neonOpcodes[o], dst, a, b) }
func (m *neon) addProduct(dst, a, b vec)   { m.encode(opcode{"FMLA", 0x4E20CC00}, dst, a, b) }
func (m *neon) subProduct(dst, a, b vec)   { m.encode(opcode{"FMLS", 0x4EA0CC00}, dst, a, b) }

func (m *neon) unary(o op, dst, a vec) {
	if o == move {
		m.emit("VMOV %s.B16, %s.B16", a, dst)
		return
	}
	m.encode(neonOpcodes[o], dst, a)
}

func (m *neon) horner(dst, x, c vec) {
	m.scope(func() {
		sum := m.vector()
		m.unary(move, sum, c)
		m.addProduct(sum, dst, x)
		m.unary(move, dst, sum)
	})
}

func (m *neon) swap(dst, v vec, distance int) {
	if distance == 1 {
		m.emit("VREV64 %s.S4, %s.S4", v, dst)
		return
	}
	m.emit("VEXT $8, %s.B16, %[1]s.B16, %s.B16", v, dst)
}

func (m *neon) load(dst vec, p reg, offset int) { m.emit("FMOVQ %s, F%d", at(p, offset), number(dst)) }
func (m *neon) store(p reg, offset int, v vec)  { m.emit("FMOVQ F%d, %s", number(v), at(p, offset)) }
func (m *neon) loadFour(dst vec, p reg)         { m.load(dst, p, 0) }
func (m *neon) storeFour(p reg, v vec)          { m.store(p, 0, v) }
func (m *neon) storeOne(p reg, v vec)           { m.emit("FMOVS F%d, (%s)", number(v), p) }

func (m *neon) splat(dst vec, p reg, offset int) { m.splatAddress(dst, string(at(p, offset))) }

func (m *neon) splatArgument(dst vec, argument string) { m.splatAddress(dst, m.argument(argument)) }

func (m *neon) splatAddress(dst vec, address string) {
	m.scope(func() {
		p := m.scalar()
		m.emit("MOVD $%s, %s", address, p)
		m.emit("VLD1R (%s), [%s.S4]", p, dst)
	})
}

func (m *neon) packInt16(a, b vec) {
	m.encode(opcode{"SQXTN", 0x0E614800}, a, a)
	m.encode(opcode{"SQXTN2", 0x4E614800}, a, b)
}

func (m *neon) storeInt16(p reg, a, b vec) {
	m.packInt16(a, b)
	m.store(p, 0, a)
}

func (m *neon) byteOffset() int { return 0 }

func (m *neon) storeInt8(p reg, a, b vec) {
	m.packInt16(a, b)
	m.encode(opcode{"SQXTN", 0x0E214800}, a, a)
	m.emit("FMOVD F%d, (%s)", number(a), p)
}

// product loads four words of each row at once, and multiplies by one lane of them at a time.
func (m *neon) product(kind, name string, byElement int) product {
	const step = 4
	return product{kind + m.name(), kind + "s", step, func(sums [][2]vec, a, panel reg) func() {
		b := builder{m.file, m}
		stride := b.arg("a.words.Stride")
		return func() {
			rows, p := make([]vec, len(sums)), b.clone(a)
			for r := range rows {
				rows[r] = b.loadedFrom(p, 0)
				m.advanceBy(p, stride, 4)
			}
			for word := range step {
				o := opcode{fmt.Sprintf("%s[%d]", name, word), byElement | word&1<<21 | word>>1<<11}
				m.scope(func() {
					columns := [2]vec{b.loadedFrom(panel, 32*word), b.loadedFrom(panel, 32*word+16)}
					for r, pair := range sums {
						m.encode(o, pair[0], columns[0], rows[r])
						m.encode(o, pair[1], columns[1], rows[r])
					}
				})
			}
			m.advance(a, 4*step)
		}
	}}
}
