package cybertron

import (
	"math"

	"github.com/nlpodyssey/cybertron/pkg/models/bert"
	"github.com/nlpodyssey/spago/mat"
	"github.com/nlpodyssey/spago/nn"
	"github.com/nlpodyssey/spago/nn/attention/multiheadattention"
	"github.com/nlpodyssey/spago/nn/attention/selfattention"
	"github.com/nlpodyssey/spago/nn/linear"
	"github.com/nlpodyssey/spago/nn/normalization/layernorm"

	native "gattina/internal/bert"
	"gattina/internal/weights"
)

// A loader builds cybertron's layers from a checkpoint. After its first error it allocates no more weights.
type loader struct {
	weights *weights.File
	config  native.Config
	err     error
}

func (l *loader) layer(prefix string) *bert.EncoderLayer {
	hidden, inner, heads := l.config.Hidden, l.config.Intermediate, l.config.Heads
	attention := &multiheadattention.Model{OutputMerge: l.linear(prefix+"attention.output.dense", hidden, hidden)}
	query := l.linears(prefix+"attention.self.query", hidden, hidden, heads)
	key := l.linears(prefix+"attention.self.key", hidden, hidden, heads)
	value := l.linears(prefix+"attention.self.value", hidden, hidden, heads)
	up, down := l.linear(prefix+"intermediate.dense", hidden, inner), l.linear(prefix+"output.dense", inner, hidden)
	if l.err != nil {
		return nil
	}
	scale := nn.Buf(mat.Scalar(float32(1 / math.Sqrt(float64(hidden/heads)))))
	for h := range heads {
		attention.Heads = append(attention.Heads, &selfattention.Model{Query: query[h], Key: key[h], Value: value[h], ScaleFactor: scale})
	}
	return &bert.EncoderLayer{
		SelfAttention: &bert.SelfAttentionBlock{Attention: attention, Norm: l.norm(prefix + "attention.output.LayerNorm")},
		FF:            &bert.FeedForwardBlock{MLP: []nn.StandardModel{up, gelu{}, down}, Norm: l.norm(prefix + "output.LayerNorm")},
	}
}

func (l *loader) linear(name string, in, out int) *linear.Model {
	if whole := l.linears(name, in, out, 1); whole != nil {
		return whole[0]
	}
	return nil
}

// linears splits a layer's outputs into equal parts, as cybertron has a layer for each attention head.
func (l *loader) linears(name string, in, out, parts int) (layers []*linear.Model) {
	matrix, bias := l.read(name+".weight", out, in), l.read(name+".bias", out)
	for rows := out / parts; l.err == nil && len(bias) > 0; matrix, bias = matrix[rows*in:], bias[rows:] {
		layers = append(layers, &linear.Model{W: param(matrix[:rows*in], rows, in), B: param(bias[:rows], rows)})
	}
	return layers
}

func (l *loader) norm(name string) *layernorm.Model {
	size := l.config.Hidden
	gain, bias := l.read(name+".weight", size), l.read(name+".bias", size)
	if l.err != nil {
		return nil
	}
	return &layernorm.Model{W: param(gain, size), B: param(bias, size), Eps: nn.Buf(mat.Scalar(l.config.Epsilon))}
}

func (l *loader) read(name string, shape ...int) (values []float32) {
	if l.err == nil {
		values, l.err = l.weights.Read(name, shape...)
	}
	return values
}

func (l *loader) rows(name string, shape ...int) (rows func([]float32, int)) {
	if l.err == nil {
		rows, l.err = l.weights.Rows(name, shape...)
	}
	return rows
}

func param(values []float32, shape ...int) *nn.Param {
	return &nn.Param{Matrix: mat.NewDense[float32](mat.WithShape(shape...), mat.WithBacking(values))}
}
