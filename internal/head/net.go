package head

import (
	"math"
	"slices"

	"gattina/internal/vector"
)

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
