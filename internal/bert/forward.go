package bert

import (
	"math/bits"

	"gonum.org/v1/gonum/blas/gonum"

	"gattina/internal/kernel"
	"gattina/internal/pool"
)

// A pass holds the activations of one batch. Its sequences lie end to end, a token a row, with no padding.
type pass struct {
	*Model
	team  *pool.Team
	spans []span

	embedSum, embedded *kernel.Matrix
	traces             []trace // one for each layer
	states             []float32
}

// A span is the rows of one sequence: all of them in the keys, and those still wanted in the queries.
type span struct {
	firstKey, keys, firstQuery, queries int
	links                               []Link
}

// A trace is what one layer computes, in order.
type trace struct {
	qkv, wanted, mixed, attnSum, middle, wide, active, outSum, out *kernel.Matrix

	thin [4]*kernel.Matrix // while training, the input of each linear layer in its adapter's low rank
}

// newPass returns a pass that keeps nothing: each step overwrites what no later one reads.
func newPass(m *Model) *pass {
	var x, wide, mixed, update kernel.Matrix
	p := &pass{Model: m, embedSum: &update, embedded: &x}
	for range m.layers {
		p.traces = append(p.traces, trace{
			qkv: &wide, wanted: &x, mixed: &mixed, attnSum: &update, middle: &x, wide: &wide, active: &wide, outSum: &update, out: &x,
		})
	}
	return p
}

// encode gives deliver each input's last hidden states.
func (m *Model) encode(team *pool.Team, batch []Input, deliver func(i int, states []float32)) {
	p := m.passes.Get().(*pass)
	defer m.passes.Put(p)
	x := p.forward(team, batch)
	for i, s := range p.spans {
		p.states = p.states[:0]
		for r := range s.queries {
			p.states = append(p.states, x.Row(s.firstQuery+r)...)
		}
		deliver(i, p.states)
	}
}

// forward returns the last hidden states of the wanted tokens.
func (p *pass) forward(team *pool.Team, batch []Input) kernel.Matrix {
	p.team = team
	x := p.embed(batch)
	for i := range p.layers {
		l, t := &p.layers[i], &p.traces[i]
		p.project(t.qkv, x, product{linear: &l.linears[qkv], thin: t.thin[qkv]})
		if i == len(p.layers)-1 {
			x = p.dropUnwanted(t.wanted, x, batch)
		}
		p.attend(t.mixed, *t.qkv, x.Rows, l.bonus)
		p.project(t.attnSum, *t.mixed, product{linear: &l.linears[attnOut], thin: t.thin[attnOut]})
		x = p.addNorm(t.middle, *t.attnSum, x, l.attnNorm)

		p.project(t.wide, x, product{linear: &l.linears[up], thin: t.thin[up], gelu: t.active})
		p.project(t.outSum, *t.active, product{linear: &l.linears[down], thin: t.thin[down]})
		x = p.addNorm(t.out, *t.outSum, x, l.outNorm)
	}
	return x
}

func (p *pass) embed(batch []Input) kernel.Matrix {
	c, tokens := p.config, 0
	p.spans = p.spans[:0]
	for _, in := range batch {
		p.spans = append(p.spans, span{tokens, len(in.IDs), tokens, len(in.IDs), in.Links})
		tokens += len(in.IDs)
	}
	p.team.Gather(tokens) // so that threads wake while this one reads
	p.embedded.Resize(tokens, c.Hidden)
	p.embedSum.Resize(tokens, c.Hidden)
	p.team.For(len(batch), func(i int) {
		in, next := batch[i], c.FirstPosition()
		for t, id := range in.IDs {
			position := c.Pad // XLM-R does not count a padding token, even a typed one
			if c.FirstPosition() == 0 || int(id) != c.Pad {
				position, next = next, next+1
			}
			p.word(p.embedded.Row(p.spans[i].firstKey+t), int(id))
			row := p.embedSum.Row(p.spans[i].firstKey + t)
			copy(row, p.positions.Row(position))
			if in.Second > 0 && t >= in.Second {
				addTo(row, p.secondType)
			}
			in.eachMark(t, func(mark int) { addTo(row, p.marks.Row(mark)) })
		}
	})
	return p.addNorm(p.embedded, *p.embedSum, *p.embedded, p.embedNorm)
}

func (in Input) eachMark(token int, use func(mark int)) {
	if in.Marks == nil {
		return
	}
	for marks := in.Marks[token]; marks != 0; marks &= marks - 1 {
		use(bits.TrailingZeros32(marks))
	}
}

// dropUnwanted sets out, which may be x, to the rows of x that a caller will read.
func (p *pass) dropUnwanted(out *kernel.Matrix, x kernel.Matrix, batch []Input) kernel.Matrix {
	out.Resize(x.Rows, x.Cols)
	kept := 0
	for i := range p.spans {
		s := &p.spans[i]
		if batch[i].Wanted > 0 {
			s.queries = batch[i].Wanted
		}
		copy(out.RowRange(kept, s.queries).Data, x.RowRange(s.firstKey, s.queries).Data)
		s.firstQuery, kept = kept, kept+s.queries
	}
	return out.RowRange(0, kept)
}

// addNorm adds x to sum, and sets out to the layer norm of that.
func (p *pass) addNorm(out *kernel.Matrix, sum, x kernel.Matrix, n norm) kernel.Matrix {
	out.Resize(x.Rows, x.Cols)
	p.eachRows(x.Rows, func(row, rows int) {
		p.kernels.AddNorm(out.RowRange(row, rows), sum.RowRange(row, rows), x.RowRange(row, rows), n.gain, n.shift, p.config.Epsilon)
	})
	return *out
}

func addTo(sum, x []float32) { gonum.Implementation{}.Saxpy(len(x), 1, x, 1, sum, 1) }
