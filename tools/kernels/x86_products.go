package main

import (
	"fmt"
	"strconv"
)

// x86Tile is the state of a tile's inner loop.
type x86Tile struct {
	builder
	m               *x86
	sums            [][2]vec
	panel           reg
	bases           [2]reg // rows 0 and 4
	stride, stride3 reg    // in bytes
}

// product wraps the arithmetic of one turn in the addressing that all x86 products share.
func (m *x86) product(name, numbers string, step int, turn func(t x86Tile)) product {
	return product{name, numbers, step, func(sums [][2]vec, a, panel reg) func() {
		b := builder{m.file, m}
		t := x86Tile{b, m, sums, panel, [2]reg{a, b.clone(a)}, b.arg("a.words.Stride"), m.scalar()}
		m.emit("SHLQ $2, %s", t.stride)
		m.emit("LEAQ (%s)(%[1]s*2), %s", t.stride, t.stride3)
		m.advanceBy(t.bases[1], t.stride, 4)
		return func() {
			turn(t)
			for _, base := range t.bases[:(len(sums)+3)/4] {
				m.advance(base, 4*step)
			}
		}
	}}
}

// rowWord broadcasts a word of row r.
func (t x86Tile) rowWord(r, word int) vec {
	index := [...]string{"", fmt.Sprintf("(%s*1)", t.stride), fmt.Sprintf("(%s*2)", t.stride), fmt.Sprintf("(%s*1)", t.stride3)}
	v := t.vector()
	t.m.do("VPBROADCASTD", v, at(t.bases[r/4], 4*word)+vec(index[r%4]))
	return v
}

// panelWord loads a word of each column.
func (t x86Tile) panelWord(word int) [2]vec {
	offset := 4 * t.block() * word
	return [2]vec{t.loadedFrom(t.panel, offset), t.loadedFrom(t.panel, offset+4*t.lanes())}
}

// plain is a product in which dot adds to each lane of sum the dot product of two words.
func (m *x86) plain(name, numbers string, dot func(sum, a, b vec)) product {
	const step = 2
	return m.product(name, numbers, step, func(t x86Tile) {
		for word := range step {
			m.scope(func() {
				columns := t.panelWord(word)
				for r, sums := range t.sums {
					m.scope(func() {
						a := t.rowWord(r, word)
						for i, sum := range sums {
							m.scope(func() { dot(sum, a, columns[i]) })
						}
					})
				}
			})
		}
	})
}

func (m *x86) int16s() product {
	return m.plain("int16"+m.name(), "int16s", func(sum, a, b vec) {
		p := m.vector()
		m.do("VPMADDWD", p, a, b)
		m.binary(addInt, sum, sum, p)
	})
}

func (m *x86) narrowInt8s() product {
	return m.plain("int8"+m.name(), "narrowInt8s", func(sum, a, b vec) {
		p := m.vector()
		m.do("VPMADDUBSW", p, a, b)
		m.do("VPMADDWD", p, p, m.constant(0x00010001))
		m.binary(addInt, sum, sum, p)
	})
}

func (m *x86) vnni(integer, instruction string) product {
	return m.plain(integer+m.name()+"VNNI", integer+"s", func(sum, a, b vec) {
		if m.wide() {
			m.do(instruction, sum, a, b)
			return
		}
		// Go's assembler knows only the AVX-512 encoding, so this spells out VEX.256.66.0F38.W0.
		opcode := map[string]int{"VPDPBUSD": 0x50, "VPDPWSSD": 0x52}[instruction]
		dst, x, y := number(sum), number(a), number(b)
		prefix := 0xC4 | (0xE2^dst>>3<<7^y>>3<<5)<<8 | (^x&15<<3|0b101)<<16
		m.emit("LONG $0x%08x; BYTE $0x%02x // %s %s, %s, %s", prefix|opcode<<24, 0xC0|dst&7<<3|y&7, instruction, b, a, sum)
	})
}

// pairedInt16s takes two words of every three through Winograd's formula.
func (m *x86) pairedInt16s() product {
	return m.product("paired"+m.name()+"VNNI", "pairedInt16s", 3, func(t x86Tile) {
		b0, b1, b2 := t.panelWord(0), t.panelWord(1), t.panelWord(2)
		for r, sums := range t.sums {
			m.scope(func() {
				a0, a1, a2 := t.rowWord(r, 0), t.rowWord(r, 1), t.rowWord(r, 2)
				x, y := m.vector(), m.vector()
				for i, sum := range sums {
					m.do("VPADDW", x, a0, b1[i])
					m.do("VPADDW", y, a1, b0[i])
					m.do("VPDPWSSD", sum, a2, b2[i])
					m.do("VPDPWSSD", sum, x, y)
				}
			})
		}
	})
}

// crossTerms takes four triples of words at a time, and multiplies the first word of each by the second.
func (m *x86) crossTerms() {
	b := builder{m.file, m}
	m.function(m, "crossTerms"+m.name(), "x packed", func() {
		row, terms, mask := b.arg("x.words.Data"), b.arg("x.terms"), m.scalar()
		m.set(mask, 0b001_001_001_001)
		m.emit("KMOVW %s, K1", mask)
		b.repeat("x.words.Rows", 1, func() {
			p, sum, first, second := b.clone(row), m.vector(), m.vector(), m.vector()
			m.zero(sum)
			b.repeat("x.words.Cols", 12, func() {
				m.do("VMOVDQU32.Z", first, "K1", at(p, 0))
				m.do("VMOVDQU32.Z", second, "K1", at(p, 4))
				m.do("VPMADDWD", first, first, second)
				m.binary(addInt, sum, sum, first)
				m.advance(p, 48)
			})
			b.reduce(addInt, sum)
			m.storeOne(terms, sum)
			m.advance(terms, 4)
			b.skipRows(row, "x.words", 1)
		})
	})
}

// number returns the number of a vector register.
func number(v vec) int {
	n, err := strconv.Atoi(string(v[1:]))
	if err != nil {
		panic(err)
	}
	return n
}
