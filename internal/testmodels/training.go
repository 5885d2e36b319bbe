package testmodels

import (
	"math"
	"testing"
)

// Training returns a file that tools/oracle/training.py stored.
func Training[T any](t testing.TB, name string) T {
	return read[T](t, "pytorch/training/"+name+".json")
}

// A Pair is what Hugging Face made of two of Texts, cut to a limit.
type Pair struct {
	First, Second, Limit int
	SecondType           int `json:"second_type"`
	Output
}

// Wave fills values as that script's function of the same name does.
func Wave(values []float32, size float64) []float32 {
	for i := range values {
		x := float64(i)
		values[i] = float32(size * math.Sin(float64(x*x*0.37)+x+float64(len(values))))
	}
	return values
}
