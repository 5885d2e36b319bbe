package bert

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gattina/internal/kernel"
)

// LinkGain multiplies an adapter's bonus for a link. A useful bonus is some hundred times
// a typical weight, and this lets the optimiser reach it at the same rate.
const LinkGain = 10

// maxRank is far past any useful rank. It bounds what a damaged file can ask for.
const maxRank = 512

// An AdapterShape sizes an [Adapter].
type AdapterShape struct {
	Layers    int `json:"layers"` // the adapted model ends after this many
	Rank      int `json:"rank"`
	Marks     int `json:"marks"`
	LinkKinds int `json:"link_kinds"`
}

// An Adapter is a small change to a frozen encoder. Each linear layer's weights gain a
// product of low rank, bᵀ·a (Hu and others, "LoRA", 2021). Each mark of an [Input] adds
// a vector to a token's embedding, and each [Link] a bonus to a head's attention.
type Adapter struct {
	AdapterShape
	// Values holds every tensor, end to end.
	Values []float32

	marks   kernel.Matrix
	layers  []adapterLayer
	tensors []Tensor
}

type adapterLayer struct {
	updates [4]lowRank
	bonus   kernel.Matrix // heads × kinds of link
}

// lowRank holds a, which is rank × inputs, and b, which is rank × outputs.
type lowRank struct{ a, b kernel.Matrix }

// A Tensor is a named view of an adapter's values.
type Tensor struct {
	Name string
	kernel.Matrix
}

// NewAdapter returns an adapter of zeros for an encoder.
func NewAdapter(c Config, s AdapterShape) (*Adapter, error) {
	within := func(n, least, most int) bool { return n >= least && n <= most }
	if !within(s.Layers, 1, c.Layers) || !within(s.Rank, 1, maxRank) || !within(s.Marks, 0, maxMarks) || !within(s.LinkKinds, 0, maxMarks) {
		return nil, fmt.Errorf("an adapter of %d layers and rank %d does not fit: the encoder has %d layers, and the rank is 1 to %d",
			s.Layers, s.Rank, c.Layers, maxRank)
	}
	a := &Adapter{AdapterShape: s, layers: make([]adapterLayer, s.Layers)}
	size := 0
	a.eachTensor(c, func(_ string, _ *kernel.Matrix, rows, cols int) { size += rows * cols })
	a.Values = make([]float32, size)
	rest := a.Values
	a.eachTensor(c, func(name string, m *kernel.Matrix, rows, cols int) {
		*m, rest = kernel.Dense(rest, rows, cols), rest[rows*cols:]
		if rows*cols > 0 {
			a.tensors = append(a.tensors, Tensor{name, *m})
		}
	})
	return a, nil
}

func (a *Adapter) eachTensor(c Config, use func(name string, m *kernel.Matrix, rows, cols int)) {
	use("marks", &a.marks, a.Marks, c.Hidden)
	for i := range a.layers {
		l := &a.layers[i]
		use(fmt.Sprintf("%d.bonus", i), &l.bonus, c.Heads, a.LinkKinds)
		for which, part := range c.linears() {
			use(fmt.Sprintf("%d.%s.a", i, part.name), &l.updates[which].a, a.Rank, part.inputs)
			use(fmt.Sprintf("%d.%s.b", i, part.name), &l.updates[which].b, a.Rank, part.outputs)
		}
	}
}

// Tensors returns the adapter's tensors, in the order of its values.
func (a *Adapter) Tensors() []Tensor { return a.tensors }

// Bonus returns a layer's bonuses: a row for each head, and a column for each kind of link.
func (a *Adapter) Bonus(layer int) kernel.Matrix { return a.layers[layer].bonus }

// Start draws each a as PyTorch draws a linear layer. Each b is still zero, so the encoder computes what it did.
func (a *Adapter) Start(random *rand.Rand) {
	for _, l := range a.layers {
		for _, update := range l.updates {
			bound := float32(1 / math.Sqrt(float64(update.a.Cols)))
			for i := range update.a.Data {
				update.a.Data[i] = bound * (2*random.Float32() - 1)
			}
		}
	}
}
