package main

import "fmt"

// A product is the inner loop of a multiplication, for one kind of number on one machine.
type product struct {
	name    string
	numbers string // the constant of package kernel
	step    int    // words in one turn of the loop
	// begin prepares a tile whose rows start at a, and returns a function that
	// writes one turn: it adds step words of each row times panel to the sums, and moves a on.
	begin func(sums [][2]vec, a, panel reg) (turn func())
}

// multiply writes a kernel that multiplies any number of rows by whole panels,
// each two vectors wide. For each, it goes down the rows in tiles that fill the registers.
func multiply(f *file, m machine, p product) {
	b := builder{f, m}
	name := "multiply" + capital(p.name)
	f.function(m, name, "out Matrix, a, b packed, addend Matrix, ahead int", func() {
		panel := b.newLabel("panel")
		b.place(panel)
		left, done, next := b.arg("out.Rows"), b.scalar(), b.scalar()
		b.set(done, 0)
		b.nextPanel(next)

		choose, end := b.newLabel("choose"), b.newLabel("end")
		tiles := make([]string, m.tileRows()+1)
		for rows := 1; rows < len(tiles); rows++ {
			tiles[rows] = b.newLabel(fmt.Sprintf("rows%d_", rows))
		}
		b.place(choose)
		b.scope(func() {
			// The last two tiles share their rows evenly: a thin tile would wait on its own sums.
			rows, known := b.clone(left), b.newLabel("known")
			b.jumpIfBelow(rows, m.tileRows()+1, known)
			b.advance(rows, 1)
			b.halve(rows)
			b.place(known)
			for n := 1; n < m.tileRows(); n++ {
				b.jumpIfBelow(rows, n+1, tiles[n])
			}
		})
		for rows := m.tileRows(); rows > 0; rows-- {
			b.place(tiles[rows])
			b.scope(func() { b.tile(p, rows, done, next) })
			b.advance(done, rows)
			b.countDown(left, rows, choose)
			b.jump(end)
		}
		b.place(end)
		b.nextPanel(next)
		b.keep("b.words.Data", next)
		for _, columns := range []string{"out.Data", "b.scales", "b.terms", "addend.Data"} {
			b.fetch(next, columns)
			b.advance(next, 4*b.block())
			b.keep(columns, next)
		}
		b.fetch(left, "out.Cols")
		b.advance(left, -b.block())
		b.keep("out.Cols", left)
		b.countDown(left, 0, panel)
	})
	fmt.Fprintf(&f.declarations, "\nvar %s = Format{numbers: %s, width: %d, step: %d, tileRows: %d, multiply: %s}\n",
		p.name, p.numbers, b.block(), p.step, m.tileRows(), name)
}

// tile computes some rows of the product, from the row done on, and prefetches from next on.
func (b builder) tile(p product, rows int, done, next reg) {
	sums := make([][2]vec, rows)
	for r := range sums {
		sums[r] = [2]vec{b.vector(), b.vector()}
	}
	atDone := func(r reg) { b.copy(r, done) }
	b.scope(func() { // the output's cache lines may be far away, or another core's
		out := b.scalar()
		b.addressOfRow(out, "out", atDone)
		stride := b.arg("out.Stride")
		for range rows {
			for line := 0; line < 4*b.block(); line += 64 {
				b.prefetchForStore(out, line)
			}
			b.advanceBy(out, stride, 4)
		}
	})
	b.scope(func() { b.startSums(p, sums, done) })
	b.scope(func() {
		a, panel, ahead := b.scalar(), b.arg("b.words.Data"), b.arg("ahead")
		b.addressOfRow(a, "a.words", atDone)
		turn := p.begin(sums, a, panel)
		b.repeat("a.words.Cols", p.step, func() {
			for range p.step {
				b.prefetch(next)
				b.advanceBy(next, ahead, 1)
			}
			turn()
			b.advance(panel, 4*b.block()*p.step)
		})
	})

	out, stride, rowScales := b.scalar(), b.arg("out.Stride"), b.arg("a.scales")
	b.addressOfRow(out, "out", atDone)
	b.advanceBy(rowScales, done, 4)
	addend, addendStride := b.scalar(), b.arg("addend.Stride")
	b.addressOfRow(addend, "addend", atDone)
	colScales, scale, result := b.arg("b.scales"), b.vector(), b.vector()
	columns := [2]vec{b.loadedFrom(colScales, 0), b.loadedFrom(colScales, 4*b.lanes())}
	for r, pair := range sums {
		for i, sum := range pair {
			if p.numbers != "float32s" {
				b.unary(toFloat, sum, sum)
			}
			b.splat(scale, rowScales, 4*r)
			b.binary(mul, scale, scale, columns[i])
			b.load(result, addend, 4*b.lanes()*i)
			b.addProduct(result, sum, scale)
			b.store(out, 4*b.lanes()*i, result)
		}
		b.advanceBy(addend, addendStride, 4)
		b.advanceBy(out, stride, 4)
	}
}

// startSums starts each sum at minus the offset that its products will bring.
func (b builder) startSums(p product, sums [][2]vec, done reg) {
	combine, offset := map[string]op{"pairedInt16s": subInt, "int8s": mulInt, "narrowInt8s": mulInt}[p.numbers]
	if !offset {
		for _, pair := range sums {
			b.zero(pair[0])
			b.zero(pair[1])
		}
		return
	}
	rowTerms, colTerms, row := b.arg("a.terms"), b.arg("b.terms"), b.vector()
	b.advanceBy(rowTerms, done, 4)
	negated := b.zeros()
	for i, v := range negated {
		b.load(row, colTerms, 4*b.lanes()*i)
		b.binary(subInt, v, v, row)
	}
	for r, pair := range sums {
		b.splat(row, rowTerms, 4*r)
		for i, sum := range pair {
			b.binary(combine, sum, negated[i], row)
		}
	}
}

func (b builder) nextPanel(dst reg) {
	b.addressOfRow(dst, "b.words", func(r reg) { b.fetch(r, "a.words.Cols") })
}

// addressOfRow points dst at the row of a matrix whose number index gives.
func (b builder) addressOfRow(dst reg, matrix string, index func(reg)) {
	b.scope(func() {
		row := b.scalar()
		index(row)
		b.times(row, b.arg(matrix+".Stride"))
		b.fetch(dst, matrix+".Data")
		b.advanceBy(dst, row, 4)
	})
}

func capital(s string) string { return string(s[0]-'a'+'A') + s[1:] }
