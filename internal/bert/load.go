package bert

import (
	"context"
	"fmt"

	"gattina/internal/kernel"
)

// Load packs a checkpoint's weights. The model reads word embeddings from w until it is closed.
func Load(c Config, w Tensors, opts Options) (*Model, error) { return load(c, w, opts, false) }

func load(c Config, w Tensors, opts Options, training bool) (*Model, error) {
	m := &Model{config: c, kernels: opts.kernels}
	if m.kernels == nil {
		m.kernels = kernel.Best()
	}
	m.format = weightFormat(m.kernels, c, opts.Int8)
	if training {
		m.format = &m.kernels.Accurate // a gradient needs fewer bits than a score
	}
	m.queue = queue{pool: opts.Pool, forward: m.encode, open: map[*call]bool{}}
	m.passes.New = func() any { return newPass(m) }
	m.scratches.New = func() any { return new(scratch) }

	l := loader{Model: m, tensors: w, adapter: opts.Adapter, training: training}
	if err := l.plan(); err != nil {
		return nil, err
	}
	l.memory = allocateWeights(l.size)
	return m, opts.Pool.For(context.Background(), len(l.jobs), func(i int) { l.jobs[i]() })
}

// weightFormat returns the fastest format within the precision's tolerance. XLM-R needs more
// bits than BERT: its states share one huge direction, whose rounding drowns what differs between texts.
func weightFormat(s *kernel.Set, c Config, fast bool) *kernel.Format {
	switch isBERT := c.Type == "bert"; {
	case fast && (isBERT || !s.Fast.Narrow()):
		return &s.Fast
	case fast || isBERT:
		return &s.Accurate
	default:
		return &s.Floats
	}
}

// A loader checks every tensor's shape before it allocates anything, since a config may lie.
type loader struct {
	*Model
	tensors  Tensors
	adapter  *Adapter
	training bool
	err      error
	jobs     []func()
	size     int // of memory
	memory   []float32
}

func (l *loader) plan() error {
	c := l.config
	l.word = l.open("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden)
	l.planPositions()
	l.planNorm(&l.embedNorm, "embeddings.LayerNorm")
	if l.open(fmt.Sprintf("encoder.layer.%d.output.dense.bias", c.Layers-1), c.Hidden); l.err != nil {
		return l.err
	}
	if l.adapter != nil {
		c.Layers, l.marks = l.adapter.Layers, l.adapter.marks
	}
	l.layers = make([]layer, c.Layers)
	for i := 0; i < c.Layers && l.err == nil; i++ {
		l.planLayer(i)
	}
	return l.err
}

func (l *loader) planLayer(i int) {
	to, prefix := &l.layers[i], fmt.Sprintf("encoder.layer.%d.", i)
	l.planNorm(&to.attnNorm, prefix+"attention.output.LayerNorm")
	l.planNorm(&to.outNorm, prefix+"output.LayerNorm")
	if l.adapter != nil {
		to.bonus = l.adapter.layers[i].bonus
	}
	for which, part := range l.config.linears() {
		weights, bias := l.openLinear(prefix, part)
		if l.training {
			l.planLinear(&to.transposed[which], part.outputs, part.inputs, l.transposed(weights, part), nil)
		} else if l.adapter != nil {
			weights = l.merged(weights, l.adapter.layers[i].updates[which])
		}
		l.planLinear(&to.linears[which], part.inputs, part.outputs, weights, bias)
	}
}

func (l *loader) open(name string, shape ...int) rowReader {
	read, err := l.tensors.Rows(name, shape...)
	if l.err == nil {
		l.err = err
	}
	return read
}

// planPositions adds the first token type to each position, since a single text has no other.
func (l *loader) planPositions() {
	c := l.config
	positions := l.open("embeddings.position_embeddings.weight", c.Positions, c.Hidden)
	types := l.open("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Hidden)
	l.jobs = append(l.jobs, func() {
		table, firstType := read(positions, c.Positions*c.Hidden), read(types, c.Hidden)
		for i := range table {
			table[i] += firstType[i%c.Hidden]
		}
		l.positions = kernel.Dense(table, c.Positions, c.Hidden)
		if c.TokenTypes > 1 {
			l.secondType = read(types, 2*c.Hidden)[c.Hidden:]
			for i, v := range firstType {
				l.secondType[i] -= v
			}
		}
	})
}

func (l *loader) planNorm(to *norm, name string) {
	n := l.config.Hidden
	gain, shift := l.open(name+".weight", n), l.open(name+".bias", n)
	l.jobs = append(l.jobs, func() { *to = norm{read(gain, n), read(shift, n)} })
}

// A source gives a linear layer's weights: it fills chunk with the rows from first on, and is called in order.
type source func(s *scratch, chunk kernel.Matrix, first int)

// openLinear joins the checkpoint's layers that make up one of ours, their outputs side by side.
func (l *loader) openLinear(prefix string, part linearPart) (source, func(bias []float32)) {
	var weights, biases []rowReader
	each := part.outputs / len(part.stored)
	for _, name := range part.stored {
		weights = append(weights, l.open(prefix+name+".weight", each, part.inputs))
		biases = append(biases, l.open(prefix+name+".bias", each))
	}
	readWeights := func(_ *scratch, chunk kernel.Matrix, first int) {
		for done := 0; done < chunk.Rows; {
			which, row := (first+done)/each, (first+done)%each
			n := min(chunk.Rows-done, each-row)
			weights[which](chunk.RowRange(done, n).Data, row)
			done += n
		}
	}
	return readWeights, func(bias []float32) {
		for i, read := range biases {
			read(bias[i*each:][:each], 0)
		}
	}
}

// merged adds bᵀ·a to the weights, in float32.
func (l *loader) merged(weights source, update lowRank) source {
	f := &l.kernels.Floats
	return func(s *scratch, chunk kernel.Matrix, first int) {
		if first == 0 {
			s.values.PackColumns(f, update.a, update.a.Rows)
		}
		weights(s, chunk, first)
		s.turned.Resize(chunk.Rows, update.b.Rows)
		l.kernels.Transpose(s.turned, update.b.ColRange(first, chunk.Rows))
		s.rows.Pack(f, s.turned)
		f.Accumulate(chunk, &s.rows, &s.values, 0)
	}
}

func (l *loader) transposed(weights source, part linearPart) source {
	return func(s *scratch, chunk kernel.Matrix, first int) {
		s.result.Resize(part.outputs, part.inputs)
		whole := kernel.Dense(s.result.Data, part.outputs, part.inputs)
		if first == 0 {
			weights(s, whole, 0)
		}
		l.kernels.Transpose(chunk, whole.ColRange(first, chunk.Rows))
	}
}

// planLinear packs the weights a panel at a time. bias may be nil.
func (l *loader) planLinear(to *linear, inputs, outputs int, weights source, bias func([]float32)) {
	to.outputs = outputs
	offset := l.size
	l.size += l.format.PanelsSize(outputs, inputs)
	l.jobs = append(l.jobs, func() {
		to.Reset(l.format, outputs, inputs, l.memory[offset:])
		if bias != nil {
			bias(to.Bias)
		}
		l.withScratch(func(s *scratch) {
			for first := 0; first < outputs; first += l.format.Width() {
				s.floats.Resize(min(l.format.Width(), outputs-first), inputs)
				chunk := kernel.Dense(s.floats.Data, s.floats.Rows, inputs)
				weights(s, chunk, first)
				s.rows.PackWeights(l.format, chunk)
				to.Set(first, &s.rows)
			}
		})
	})
}

func read(from rowReader, n int) []float32 {
	values := make([]float32, n)
	from(values, 0)
	return values
}
