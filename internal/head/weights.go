package head

import (
	"math"
	"slices"

	"gattina/internal/vector"
)

// A Table holds one number for each hashed feature, in 8 bits. It has no
// keys, so no text can be read out of it.
type Table struct {
	Bits  int     `json:"bits"`
	Scale float32 `json:"scale"`
	Bias  float32 `json:"bias"`
	cells string
}

// NewTable rounds values, whose count is a power of two, into a table.
func NewTable(values []float32, bias float32) Table {
	var largest float32
	for _, v := range values {
		largest = max(largest, v, -v)
	}
	scale := max(largest/math.MaxInt8, 1e-9)
	cells := make([]byte, len(values))
	for i, v := range values {
		cells[i] = byte(int8(math.Round(float64(v / scale))))
	}
	return Table{Bits: int(math.Log2(float64(len(values)))), Scale: scale, Bias: bias, cells: string(cells)}
}

func (t Table) cell(feature uint32) int { return int(int8(t.cells[int(feature)&(len(t.cells)-1)])) }

func (t Table) at(feature uint32) float64 { return float64(t.cell(feature)) * float64(t.Scale) }

// logit is the output of a linear model over features.
func (t Table) logit(features []uint32) float64 {
	sum := 0
	for _, f := range features {
		sum += t.cell(f)
	}
	return float64(sum)*float64(t.Scale)*FeatureValue(len(features)) + float64(t.Bias)
}

// FeatureValue is the value of each of a text's n hashed features: together they have length 1.
func FeatureValue(n int) float64 { return 1 / math.Sqrt(float64(max(n, 1))) }

// A Net is a linear model with a hidden layer beside it.
type Net struct {
	Bias   float32   `json:"bias"`
	Linear []float32 `json:"linear,omitempty"`
	Hidden []Unit    `json:"hidden,omitempty"`
}

// A Unit adds Out × tanh(In·x + Bias) to a net's output.
type Unit struct {
	In   []float32 `json:"in"`
	Bias float32   `json:"bias"`
	Out  float32   `json:"out"`
}

func (n Net) reads(inputs int) bool {
	return len(n.Linear) == inputs && !slices.ContainsFunc(n.Hidden, func(u Unit) bool { return len(u.In) != inputs })
}

// Logit returns the net's output.
func (n Net) Logit(x []float32) float64 {
	sum := float64(n.Bias) + vector.Dot(n.Linear, x)
	for _, u := range n.Hidden {
		sum += float64(u.Out) * math.Tanh(float64(u.Bias)+vector.Dot(u.In, x))
	}
	return sum
}

// Sigmoid turns a logit into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// hash is FNV-1a.
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// feature hashes a kind of feature and its parts into one key.
func feature(kind uint64, parts ...uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := (kind + 1) * golden
	for _, p := range parts {
		h = (h ^ h>>29 ^ p) * golden
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

// Narrow rounds values to the precision of weights and features.
func Narrow(values []float64) []float32 {
	narrow := make([]float32, len(values))
	for i, v := range values {
		narrow[i] = float32(v)
	}
	return narrow
}
