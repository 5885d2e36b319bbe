package bert

import (
	"math"

	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// A pass holds the activations of one batch. Its sequences lie end to end, a token a row, with no padding.
type pass struct {
	*Model
	team  *pool.Team
	spans []span

	x      kernel.Matrix // the hidden states
	wide   kernel.Matrix // queries, keys and values, and then the feed-forward layer
	mixed  kernel.Matrix // what attention gives
	update kernel.Matrix // what a sublayer adds to x
	states []float32
}

// A span is the rows of one sequence: all of them in the keys, and those still wanted in x.
type span struct{ firstKey, keys, firstQuery, queries int }

// scratch is the memory of one task.
type scratch struct {
	rows         kernel.Rows
	keys, values kernel.Panels
	floats       kernel.Matrix
}

// forward encodes a batch, and gives deliver each sequence's states.
func (m *Model) forward(team *pool.Team, batch []sequence, deliver func(i int, states []float32)) {
	p := m.passes.Get().(*pass)
	defer m.passes.Put(p)
	p.team = team

	p.embed(batch)
	for i := range m.layers {
		l := &m.layers[i]
		p.project(&p.wide, &l.qkv, p.x, nil)
		if i == len(m.layers)-1 {
			p.dropUnwanted(batch)
		}
		p.attend(&p.mixed, p.wide)
		p.project(&p.update, &l.attnOut, p.mixed, nil)
		p.addNorm(p.x, p.update, l.attnNorm)
		p.project(&p.wide, &l.up, p.x, m.kernels.GELU)
		p.project(&p.update, &l.down, p.wide, nil)
		p.addNorm(p.x, p.update, l.outNorm)
	}

	for i, s := range p.spans {
		p.states = p.states[:0]
		for r := range s.queries {
			p.states = append(p.states, p.x.Row(s.firstQuery+r)...)
		}
		deliver(i, p.states)
	}
}

func (p *pass) embed(batch []sequence) {
	c, tokens := p.config, 0
	p.spans = p.spans[:0]
	for _, s := range batch {
		p.spans = append(p.spans, span{tokens, len(s.ids), tokens, len(s.ids)})
		tokens += len(s.ids)
	}
	p.team.Gather(tokens) // so that threads wake while this one reads
	p.x.Resize(tokens, c.Hidden)
	p.update.Resize(tokens, c.Hidden)
	p.team.For(len(batch), func(i int) {
		next := c.FirstPosition()
		for t, id := range batch[i].ids {
			position := c.Pad // XLM-R does not count a padding token, even a typed one
			if c.FirstPosition() == 0 || int(id) != c.Pad {
				position, next = next, next+1
			}
			p.word(p.x.Row(p.spans[i].firstKey+t), int(id))
			copy(p.update.Row(p.spans[i].firstKey+t), p.positions.Row(position))
		}
	})
	p.addNorm(p.x, p.update, p.embedNorm)
}

// dropUnwanted removes from x the rows that no caller will read.
func (p *pass) dropUnwanted(batch []sequence) {
	kept := 0
	for i := range p.spans {
		s := &p.spans[i]
		if batch[i].want == FirstToken {
			s.queries = 1
		}
		if kept < s.firstQuery {
			copy(p.x.RowRange(kept, s.queries).Data, p.x.RowRange(s.firstQuery, s.queries).Data)
		}
		s.firstQuery, kept = kept, kept+s.queries
	}
	p.x = p.x.RowRange(0, kept)
}

const (
	blockRows  = 256  // rows for one reading of the weights
	queryRows  = 32   // rows whose attention scores are held at once
	fewRows    = 48   // rows that are not worth a thread of their own
	tileValues = 4096 // results that stay in the first-level cache for the next step
)

// project sets out to the linear layer's output for in, through activate unless that is nil.
func (p *pass) project(out *kernel.Matrix, l *linear, in kernel.Matrix, activate func(kernel.Matrix)) {
	out.Resize(in.Rows, l.outputs)
	width := p.format.Width()
	panels, blocks := ceilDiv(l.outputs, width), ceilDiv(in.Rows, blockRows)

	// Threads share out the rows when there are many. With few, memory is the limit, and each reads a part of the weights.
	threads, parts := p.team.Gather(panels*blocks), 1
	if in.Rows >= threads*fewRows {
		blocks = ceilDiv(blocks, threads) * threads
	} else {
		parts = min(ceilDiv(threads, blocks), panels)
	}
	p.each(blocks*parts, func(task int, s *scratch) {
		row, rows := share(in.Rows, blocks, task/parts)
		panel, n := share(panels, parts, task%parts)
		s.rows.Pack(p.format, in.RowRange(row, rows))
		end, step := min((panel+n)*width, l.outputs), ceilDiv(tileValues, rows*width)*width
		for col := panel * width; col < end; col += step {
			tile := out.RowRange(row, rows).ColRange(col, min(step, end-col))
			p.format.Multiply(tile, &s.rows, &l.Panels, col)
			if activate != nil {
				activate(tile)
			}
		}
	})
}

// attend sets out to each head's attention within each sequence.
func (p *pass) attend(out *kernel.Matrix, qkv kernel.Matrix) {
	c := p.config
	size, threads := c.Hidden/c.Heads, p.team.Gather(c.Heads)
	out.Resize(p.x.Rows, c.Hidden)
	p.each(threads, func(task int, s *scratch) {
		first, heads := share(c.Heads, threads, task)
		for _, span := range p.spans {
			in, to := qkv.RowRange(span.firstKey, span.keys), out.RowRange(span.firstQuery, span.queries)
			for col := first * size; col < (first+heads)*size; col += size {
				q, k, v := in.ColRange(col, size), in.ColRange(c.Hidden+col, size), in.ColRange(2*c.Hidden+col, size)
				s.attendHead(p.kernels.Attention(span.keys), to.ColRange(col, size), q, k, v)
			}
		}
	})
}

// attendHead sets out to the first rows of softmax(QKᵀ/√d)·V.
func (s *scratch) attendHead(f *kernel.Format, out, q, k, v kernel.Matrix) {
	padded := ceilDiv(k.Rows, f.Width()) * f.Width()
	s.rows.Pack(f, k)
	s.keys.Reset(f, k.Rows, k.Cols, nil)
	s.keys.Set(0, &s.rows)
	s.values.PackColumns(f, v, padded)
	for first := 0; first < out.Rows; first += queryRows {
		n := min(queryRows, out.Rows-first)
		s.floats.Resize(n, padded)
		s.rows.Pack(f, q.RowRange(first, n))
		f.Multiply(s.floats, &s.rows, &s.keys, 0)
		s.rows.PackSoftmax(f, s.floats, float32(1/math.Sqrt(float64(k.Cols))))
		f.Multiply(out.RowRange(first, n), &s.rows, &s.values, 0)
	}
}

func (p *pass) addNorm(x, update kernel.Matrix, n norm) {
	blocks := ceilDiv(x.Rows, fewRows)
	p.team.For(blocks, func(block int) {
		row, rows := share(x.Rows, blocks, block)
		p.kernels.AddNorm(x.RowRange(row, rows), update.RowRange(row, rows), n.gain, n.shift, p.config.Epsilon)
	})
}

// each runs n tasks on the team.
func (p *pass) each(n int, task func(i int, s *scratch)) {
	p.team.For(n, func(i int) { p.withScratch(func(s *scratch) { task(i, s) }) })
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
