package bert

import (
	"math"

	"gattina/internal/kernel"
)

// queryRows is the number of rows whose attention scores are held at once.
const queryRows = 32

// A head is one attention head's part of one sequence.
type head struct {
	span
	index, size int
	format      *kernel.Format
	padded      int       // the keys, rounded up to whole panels
	bonus       []float32 // for each kind of link
}

// eachHead shares out the heads among the team. A head's sequences come in order, on one thread.
func (p *pass) eachHead(bonus kernel.Matrix, task func(h head, s *scratch)) {
	c := p.config
	threads := p.team.Gather(c.Heads)
	p.each(threads, func(thread int, s *scratch) {
		first, heads := share(c.Heads, threads, thread)
		for _, span := range p.spans {
			f := p.kernels.Attention(span.keys)
			h := head{span: span, size: c.Hidden / c.Heads, format: f, padded: ceilDiv(span.keys, f.Width()) * f.Width()}
			for h.index = first; h.index < first+heads; h.index++ {
				h.bonus = bonus.Row(h.index)
				task(h, s)
			}
		}
	})
}

// split returns the head's part of the queries, keys and values, which lie side by side.
func (h head) split(qkv kernel.Matrix) (q, k, v kernel.Matrix) {
	rows, col, hidden := qkv.RowRange(h.firstKey, h.keys), h.index*h.size, qkv.Cols/3
	return rows.ColRange(col, h.size), rows.ColRange(hidden+col, h.size), rows.ColRange(2*hidden+col, h.size)
}

// output returns the head's part of what attention gives.
func (h head) output(mixed kernel.Matrix) kernel.Matrix {
	return mixed.RowRange(h.firstQuery, h.queries).ColRange(h.index*h.size, h.size)
}

// factor is 1/√d.
func (h head) factor() float32 { return float32(1 / math.Sqrt(float64(h.size))) }

// attend sets out to each head's softmax(QKᵀ/√d + bonus)·V within each sequence.
func (p *pass) attend(out *kernel.Matrix, qkv kernel.Matrix, queries int, bonus kernel.Matrix) {
	out.Resize(queries, p.config.Hidden)
	p.eachHead(bonus, func(h head, s *scratch) {
		q, k, v := h.split(qkv)
		s.setColumns(h.format, &s.keys, k)
		s.values.PackColumns(h.format, v, h.padded)
		for first := 0; first < h.queries; first += queryRows {
			n := min(queryRows, h.queries-first)
			s.score(h, q, first, n)
			s.rows.PackSoftmax(h.format, s.floats, h.factor())
			h.format.Multiply(h.output(*out).RowRange(first, n), &s.rows, &s.values, 0)
		}
	})
}

// score sets s.floats to n rows of QKᵀ + √d·bonus. K is in s.keys.
func (s *scratch) score(h head, q kernel.Matrix, first, n int) {
	s.floats.Resize(n, h.padded)
	s.rows.Pack(h.format, q.RowRange(first, n))
	h.format.Multiply(s.floats, &s.rows, &s.keys, 0)
	gain := LinkGain / h.factor()
	for _, link := range h.links {
		if row := link.From - first; row >= 0 && row < n {
			s.floats.Row(row)[link.To] += gain * h.bonus[link.Kind]
		}
	}
}

// attendBack sets qkvGrad from the gradient of attend's output, and adds to the gradient of the bonus.
// It computes the softmax again, which is cheaper than to keep it.
func (p *pass) attendBack(qkvGrad *kernel.Matrix, grad, qkv, bonus, bonusGrad kernel.Matrix) {
	qkvGrad.Resize(qkv.Rows, qkv.Cols)
	p.eachHead(bonus, func(h head, s *scratch) {
		f, outGrad := h.format, h.output(grad)
		q, k, v := h.split(qkv)
		qGrad, kGrad, vGrad := h.split(*qkvGrad)

		s.setColumns(f, &s.keys, k)
		s.score(h, q, 0, h.queries)
		s.setColumns(f, &s.values, v)
		clear(s.values.Bias) // which masks the padding, and is no part of a gradient
		s.grads.Resize(h.queries, h.padded)
		s.rows.Pack(f, outGrad)
		f.Multiply(s.grads, &s.rows, &s.values, 0)
		s.sums = append(s.sums[:0], make([]float32, h.queries)...)
		p.kernels.SoftmaxBack(s.grads, s.floats, s.sums, h.factor())

		gain := LinkGain / h.factor()
		for _, link := range h.links {
			if link.From < h.queries {
				bonusGrad.Row(h.index)[link.Kind] += gain * s.grads.Row(link.From)[link.To]
			}
		}

		if h.queries < h.keys {
			qGrad.Clear()
		}
		s.keys.PackColumns(f, k, h.padded)
		s.rows.Pack(f, s.grads)
		f.Multiply(qGrad.RowRange(0, h.queries), &s.rows, &s.keys, 0)

		s.result.Resize(h.size, h.padded)
		s.correlate(p.kernels, s.result, q.RowRange(0, h.queries), s.grads)
		p.kernels.Transpose(kGrad, s.result.ColRange(0, h.keys))
		s.correlate(p.kernels, s.result, outGrad, s.floats)
		p.kernels.Transpose(vGrad, s.result.ColRange(0, h.keys))
	})
}

// setColumns makes each row of x a column of the panels.
func (s *scratch) setColumns(f *kernel.Format, to *kernel.Panels, x kernel.Matrix) {
	s.rows.PackWeights(f, x)
	to.Reset(f, x.Rows, x.Cols, nil)
	to.Set(0, &s.rows)
}
