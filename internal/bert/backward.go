package bert

import (
	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// A tape is a pass that keeps all that the backward pass reads.
type tape struct {
	pass
	grad, wantedGrad, wideGrad, mixedGrad, thinGrad kernel.Matrix
}

func newTape(m *Model) *tape {
	own := func() *kernel.Matrix { return new(kernel.Matrix) }
	t := &tape{pass: pass{Model: m, embedSum: own(), embedded: own()}}
	for range m.layers {
		t.traces = append(t.traces, trace{own(), own(), own(), own(), own(), own(), own(), own(), own(), [4]*kernel.Matrix{own(), own(), own(), own()}})
	}
	return t
}

// run sets into to the gradient of a loss on the batch's last hidden states.
func (p *tape) run(team *pool.Team, batch []Input, loss Loss, into *Adapter) {
	x := p.forward(team, batch)
	p.wantedGrad.Resize(x.Rows, x.Cols)
	p.wantedGrad.Clear()
	states, grads := make([]kernel.Matrix, len(batch)), make([]kernel.Matrix, len(batch))
	for i, s := range p.spans {
		states[i], grads[i] = x.RowRange(s.firstQuery, s.queries), p.wantedGrad.RowRange(s.firstQuery, s.queries)
	}
	loss(states, grads)
	p.backward(batch, into)
}

// backward is forward, read from the bottom up. A residual connection leaves its share of the gradient in place.
func (p *tape) backward(batch []Input, into *Adapter) {
	grad := &p.wantedGrad
	for i := len(p.layers) - 1; i >= 0; i-- {
		l, t, to, x := &p.layers[i], &p.traces[i], &into.layers[i], *p.embedded
		if i > 0 {
			x = *p.traces[i-1].out
		}
		// back is the derivative of the linear layer that read in.
		back := func(which int, inGrad *kernel.Matrix, outGrad, in kernel.Matrix, how product) {
			how.linear, how.thin = &l.transposed[which], &p.thinGrad
			p.project(inGrad, outGrad, how)
			p.correlate(to.updates[which].a, p.thinGrad, in)
			p.correlate(to.updates[which].b, *t.thin[which], outGrad)
		}

		p.normBack(*grad, *t.outSum, l.outNorm)
		back(down, &p.wideGrad, *grad, *t.active, product{})
		p.geluBack(p.wideGrad, *t.wide)
		back(up, grad, p.wideGrad, *t.middle, product{add: true})

		p.normBack(*grad, *t.attnSum, l.attnNorm)
		back(attnOut, &p.mixedGrad, *grad, *t.mixed, product{})
		to.bonus.Clear()
		p.attendBack(&p.wideGrad, p.mixedGrad, *t.qkv, l.bonus, to.bonus)
		if i == len(p.layers)-1 {
			grad = p.restoreUnwanted(x.Rows)
		}
		back(qkv, grad, p.wideGrad, x, product{add: true})
	}
	p.embedBack(batch, into.marks)
}

// restoreUnwanted gives the rows that dropUnwanted removed a gradient of zero.
func (p *tape) restoreUnwanted(tokens int) *kernel.Matrix {
	p.grad.Resize(tokens, p.config.Hidden)
	p.grad.Clear()
	for i := range p.spans {
		s := &p.spans[i]
		p.grad.RowRange(s.firstKey, s.queries).CopyFrom(p.wantedGrad.RowRange(s.firstQuery, s.queries))
		s.firstQuery, s.queries = s.firstKey, s.keys
	}
	return &p.grad
}

func (p *tape) embedBack(batch []Input, marksGrad kernel.Matrix) {
	p.normBack(p.grad, *p.embedSum, p.embedNorm)
	marksGrad.Clear()
	for i, in := range batch {
		for t := range in.Marks {
			in.eachMark(t, func(mark int) { addTo(marksGrad.Row(mark), p.grad.Row(p.spans[i].firstKey+t)) })
		}
	}
}

func (p *tape) normBack(grad, sum kernel.Matrix, n norm) {
	p.eachRows(grad.Rows, func(row, rows int) {
		p.kernels.NormBack(grad.RowRange(row, rows), sum.RowRange(row, rows), n.gain, p.config.Epsilon)
	})
}

// geluBack goes by whole rows, not by the product's tiles: wide has left the cache, and the CPU prefetches rows.
func (p *tape) geluBack(grad, wide kernel.Matrix) {
	p.eachRows(grad.Rows, func(row, rows int) { p.kernels.GELUBack(grad.RowRange(row, rows), wide.RowRange(row, rows)) })
}

// correlate sets out to thinᵀ·wide. Threads share out the columns, so no sum depends on their number.
func (p *tape) correlate(out, thin, wide kernel.Matrix) {
	width := p.kernels.Columns().Width()
	panels := ceilDiv(wide.Cols, width)
	threads := p.team.Gather(panels)
	p.each(threads, func(thread int, s *scratch) {
		panel, n := share(panels, threads, thread)
		col, cols := panel*width, min(n*width, wide.Cols-panel*width)
		s.correlate(p.kernels, out.ColRange(col, cols), thin, wide.ColRange(col, cols))
	})
}

// correlate sets out to thinᵀ·wide. It turns only the thin one, and packs the other a panel at a time, in the cache.
func (s *scratch) correlate(k *kernel.Set, out, thin, wide kernel.Matrix) {
	f := k.Columns()
	width := f.Width()
	padded := ceilDiv(thin.Rows, width) * width
	s.turned.Resize(thin.Cols, padded)
	s.turned.ColRange(padded-width, width).Clear()
	k.Transpose(s.turned, thin)
	s.rows.Pack(f, s.turned)
	for col := 0; col < wide.Cols; col += width {
		cols := min(width, wide.Cols-col)
		s.values.PackColumns(f, wide.ColRange(col, cols), padded)
		f.Multiply(out.ColRange(col, cols), &s.rows, &s.values, 0)
	}
}
