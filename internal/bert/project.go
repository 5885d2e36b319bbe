package bert

import "gattina/internal/kernel"

const (
	blockRows  = 256  // rows for one reading of the weights
	fewRows    = 48   // rows that are not worth a thread of their own
	tileValues = 4096 // results that stay in the first-level cache for the next step
)

// scratch is the memory of one task.
type scratch struct {
	rows, thinRows kernel.Rows
	keys, values   kernel.Panels
	floats         kernel.Matrix

	grads, turned, result kernel.Matrix // for the backward pass
	sums                  []float32
}

// A product says how to apply a linear layer.
type product struct {
	*linear
	thin *kernel.Matrix // receives the input in the rank of the layer's live adapter
	add  bool           // to what is in the output
	gelu *kernel.Matrix // receives the GELU of each tile of the output, while that is still in the cache
}

// project sets out to a linear layer's output for in.
func (p *pass) project(out *kernel.Matrix, in kernel.Matrix, l product) {
	out.Resize(in.Rows, l.outputs)
	if l.thin != nil {
		l.thin.Resize(in.Rows, l.rank)
	}
	if l.gelu != nil {
		l.gelu.Resize(in.Rows, l.outputs)
	}
	width := p.format.Width()
	panels, blocks := ceilDiv(l.outputs, width), ceilDiv(in.Rows, blockRows)

	// Threads share out the rows when there are many. With few, memory is the limit, and each reads a part of the weights.
	threads, parts := p.team.Gather(panels*blocks), 1
	if in.Rows >= threads*fewRows {
		blocks = ceilDiv(blocks, threads) * threads
	} else {
		parts = min(ceilDiv(threads, blocks), panels)
	}
	multiply := p.format.Multiply
	if l.add {
		multiply = p.format.Accumulate
	}
	p.each(blocks*parts, func(task int, s *scratch) {
		row, rows := share(in.Rows, blocks, task/parts)
		panel, n := share(panels, parts, task%parts)
		s.rows.Pack(p.format, in.RowRange(row, rows))
		if l.thin != nil {
			s.floats.Resize(rows, l.rank)
			p.format.Multiply(s.floats, &s.rows, &l.narrow, 0)
			s.thinRows.Pack(p.kernels.Columns(), s.floats)
			if panel == 0 {
				l.thin.RowRange(row, rows).CopyFrom(s.floats)
			}
		}
		end, step := min((panel+n)*width, l.outputs), ceilDiv(tileValues, rows*width)*width
		for col := panel * width; col < end; col += step {
			tile := out.RowRange(row, rows).ColRange(col, min(step, end-col))
			multiply(tile, &s.rows, &l.Panels, col)
			if l.thin != nil {
				p.kernels.Columns().Accumulate(tile, &s.thinRows, &l.widen, col)
			}
			if l.gelu != nil {
				p.kernels.GELU(l.gelu.RowRange(row, rows).ColRange(col, tile.Cols), tile)
			}
		}
	})
}

// each runs n tasks on the team.
func (p *pass) each(n int, task func(i int, s *scratch)) {
	p.team.For(n, func(i int) { p.withScratch(func(s *scratch) { task(i, s) }) })
}

// eachRows shares out n rows among the team.
func (p *pass) eachRows(n int, task func(first, rows int)) {
	blocks := ceilDiv(n, fewRows)
	p.team.For(blocks, func(block int) { task(share(n, blocks, block)) })
}

func (m *Model) withScratch(work func(*scratch)) {
	s := m.scratches.Get().(*scratch)
	work(s)
	m.scratches.Put(s)
}

// share returns the i-th of parts nearly equal ranges of total.
func share(total, parts, i int) (first, n int) {
	first = total * i / parts
	return first, total*(i+1)/parts - first
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
