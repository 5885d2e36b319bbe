//go:build !linux

package bert

func allocateWeights(n int) []float32 { return make([]float32, n) }
