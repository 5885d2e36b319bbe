package vector

import "math"

// Cosine returns the cosine of the angle between two vectors of one length, or 0 if either is all zeros.
func Cosine(a, b []float32) float64 {
	lengths := math.Sqrt(Dot(a, a) * Dot(b, b))
	if lengths == 0 {
		return 0
	}
	return max(-1, min(1, Dot(a, b)/lengths))
}
