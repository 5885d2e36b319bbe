// Package vector holds the arithmetic that embeddings and heads share.
package vector

// Dot returns the dot product of a and the start of b, summed in float64.
func Dot(a, b []float32) (sum float64) {
	for i, v := range a {
		sum += float64(v) * float64(b[i])
	}
	return sum
}
