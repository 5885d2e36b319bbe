package bert

import (
	"context"
	"fmt"

	"gattina/internal/kernel"
)

// Load packs a checkpoint's weights. The model reads word embeddings from w until it is closed.
func Load(c Config, w Tensors, opts Options) (*Model, error) {
	m := &Model{config: c, kernels: opts.kernels}
	if m.kernels == nil {
		m.kernels = kernel.Best()
	}
	m.format = weightFormat(m.kernels, c, opts.Int8)
	m.queue = queue{pool: opts.Pool, forward: m.forward, open: map[*call]bool{}}
	m.passes.New = func() any { return &pass{Model: m} }
	m.scratches.New = func() any { return new(scratch) }

	l := loader{Model: m, tensors: w}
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
	tensors Tensors
	err     error
	jobs    []func()
	size    int // of memory
	memory  []float32
}

func (l *loader) plan() error {
	c := l.config
	l.word = l.open("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden)
	l.planPositions()
	l.planNorm(&l.embedNorm, "embeddings.LayerNorm")
	name := func(layer int, part string) string { return fmt.Sprintf("encoder.layer.%d.%s", layer, part) }
	if l.open(name(c.Layers-1, "output.dense.bias"), c.Hidden); l.err != nil {
		return l.err
	}
	l.layers = make([]layer, c.Layers)
	for i := 0; i < c.Layers && l.err == nil; i++ {
		to := &l.layers[i]
		l.planLinear(&to.qkv, c.Hidden, c.Hidden,
			name(i, "attention.self.query"), name(i, "attention.self.key"), name(i, "attention.self.value"))
		l.planLinear(&to.attnOut, c.Hidden, c.Hidden, name(i, "attention.output.dense"))
		l.planNorm(&to.attnNorm, name(i, "attention.output.LayerNorm"))
		l.planLinear(&to.up, c.Hidden, c.Intermediate, name(i, "intermediate.dense"))
		l.planLinear(&to.down, c.Intermediate, c.Hidden, name(i, "output.dense"))
		l.planNorm(&to.outNorm, name(i, "output.LayerNorm"))
	}
	return l.err
}

func (l *loader) open(name string, shape ...int) rowReader {
	read, err := l.tensors.Rows(name, shape...)
	if l.err == nil {
		l.err = err
	}
	return read
}

// planPositions adds the first token type to each position: a single text has no other.
func (l *loader) planPositions() {
	c := l.config
	positions := l.open("embeddings.position_embeddings.weight", c.Positions, c.Hidden)
	types := l.open("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Hidden)
	l.jobs = append(l.jobs, func() {
		table, firstType := read(positions, c.Positions*c.Hidden), read(types, c.Hidden)
		for i := range table {
			table[i] += firstType[i%c.Hidden]
		}
		l.positions = kernel.Matrix{Data: table, Rows: c.Positions, Cols: c.Hidden, Stride: c.Hidden}
	})
}

func (l *loader) planNorm(to *norm, name string) {
	n := l.config.Hidden
	gain, shift := l.open(name+".weight", n), l.open(name+".bias", n)
	l.jobs = append(l.jobs, func() { *to = norm{read(gain, n), read(shift, n)} })
}

// planLinear fuses linear layers of one shape into one, their outputs side by side.
func (l *loader) planLinear(to *linear, inputs, outputs int, names ...string) {
	var weights, biases []rowReader
	for _, name := range names {
		weights = append(weights, l.open(name+".weight", outputs, inputs))
		biases = append(biases, l.open(name+".bias", outputs))
	}
	to.inputs, to.outputs = inputs, outputs*len(names)
	offset := l.size
	l.size += l.format.PanelsSize(to.outputs, inputs)
	l.jobs = append(l.jobs, func() {
		to.Reset(l.format, to.outputs, inputs, l.memory[offset:])
		for i, bias := range biases {
			bias(to.Bias[i*outputs:][:outputs], 0)
		}
		l.withScratch(func(s *scratch) {
			for first := 0; first < to.outputs; first += l.format.Width() {
				rows := min(l.format.Width(), to.outputs-first)
				s.floats.Resize(rows, inputs)
				chunk := kernel.Matrix{Data: s.floats.Data, Rows: rows, Cols: inputs, Stride: inputs}
				for done := 0; done < rows; {
					part, row := (first+done)/outputs, (first+done)%outputs
					n := min(rows-done, outputs-row)
					weights[part](chunk.RowRange(done, n).Data, row)
					done += n
				}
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
