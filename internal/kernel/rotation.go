package kernel

// A transformer's activations have a few huge dimensions, and a byte that spans
// them has no steps left for the rest. So before int8 rounding, both sides of a
// product go through a Walsh-Hadamard transform in blocks. It spreads each
// outlier over its block, and changes dot products only by the block's length as a factor.
const rotationBlock = 128

// butterflySigns has, for distances 1, 2, 4 and 8, the sign of each of 16 lanes in its own result.
var butterflySigns = []float32{
	1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1,
	1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1,
	1, 1, 1, 1, -1, -1, -1, -1, 1, 1, 1, 1, -1, -1, -1, -1,
	1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1,
}

// packRotated fills r by quantize, from x rotated if its rows are whole blocks. It returns the factor that products gain.
func (r *Rows) packRotated(f *Format, x Matrix, quantize func(dst packed, x Matrix)) float32 {
	if x.Cols%rotationBlock != 0 {
		quantize(r.packed, x)
		return 1
	}
	const cached = 3072 // values that wait in the first-level cache between the two steps
	step := max(cached/x.Cols, 1)
	for first := 0; first < x.Rows; first += step {
		n := min(step, x.Rows-first)
		r.rotated.Resize(n, x.Cols)
		f.rows.rotate(r.rotated, x.RowRange(first, n), butterflySigns)
		quantize(packed{r.words.RowRange(first, n), r.scales[first:], r.terms[first:]}, r.rotated)
	}
	return rotationBlock
}
