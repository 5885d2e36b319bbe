package head

import (
	"math"
	"slices"

	"gattina/internal/vector"
)

// A Net is a linear model with a hidden layer beside it.
type Net struct {
	Inputs []string  `json:"inputs,omitempty"` // names from inputs.go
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

// Logit returns the net's output.
func (n Net) Logit(x []float32) float64 {
	sum := float64(n.Bias) + vector.Dot(n.Linear, x)
	for _, u := range n.Hidden {
		sum += float64(u.Out) * math.Tanh(float64(u.Bias)+vector.Dot(u.In, x))
	}
	return sum
}

// knownInputs reports whether a net has a weight for each of its inputs, and all of them are known.
func knownInputs[F any](n Net, known map[string]F) bool {
	for _, name := range n.Inputs {
		if _, found := known[name]; !found {
			return false
		}
	}
	return len(n.Linear) == len(n.Inputs) && !slices.ContainsFunc(n.Hidden, func(u Unit) bool { return len(u.In) != len(n.Inputs) })
}
