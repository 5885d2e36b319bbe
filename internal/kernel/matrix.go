package kernel

// The assembly reads the types of this file field by field: after changing one, run go generate.

// A Matrix is a view of row-major float32 values.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// packed holds vectors as 32-bit words of one float32, two int16 or four int8.
// Each vector has a scale, and a term that undoes an offset in its integer products.
type packed struct {
	words  Matrix
	scales []float32
	terms  []int32
}

// cacheLine is the number of float32 values in one.
const cacheLine = 16

// Resize gives m a new shape and unspecified values, and keeps its memory if that is enough.
func (m *Matrix) Resize(rows, cols int) {
	// An odd number of cache lines spreads a column over all of the cache's sets.
	stride := (ceilDiv(cols, cacheLine) | 1) * cacheLine
	*m = Matrix{resize(m.Data, rows*stride), rows, cols, stride}
}

// Dense returns a view of the first rows × cols values, with no gap between rows.
func Dense(values []float32, rows, cols int) Matrix {
	return Matrix{values[:rows*cols], rows, cols, cols}
}

// Row returns row r.
func (m Matrix) Row(r int) []float32 { return m.Data[r*m.Stride:][:m.Cols] }

// RowRange returns a view of n rows.
func (m Matrix) RowRange(first, n int) Matrix { return m.view(first, n, 0, m.Cols) }

// ColRange returns a view of n columns.
func (m Matrix) ColRange(first, n int) Matrix { return m.view(0, m.Rows, first, n) }

// CopyFrom fills m from the top left of x.
func (m Matrix) CopyFrom(x Matrix) {
	for r := range m.Rows {
		copy(m.Row(r), x.Row(r))
	}
}

// Clear fills m with zeros.
func (m Matrix) Clear() {
	for r := range m.Rows {
		clear(m.Row(r))
	}
}

// like checks that m is no smaller than x.
func (m Matrix) like(x Matrix) Matrix { return m.view(0, x.Rows, 0, x.Cols) }

// view checks the bounds on which the assembly relies. A view is never empty.
func (m Matrix) view(row, rows, col, cols int) Matrix {
	if rows < 1 || cols < 1 || row+rows > m.Rows || col+cols > m.Cols {
		panic("kernel: view out of range")
	}
	return Matrix{m.Data[row*m.Stride+col:][:(rows-1)*m.Stride+cols], rows, cols, m.Stride}
}

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		// Rounding up spares an allocation for each slightly longer input, and aligns the memory.
		return make([]T, n, roundUp(n+n/8, 4*cacheLine))
	}
	return s[:n]
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, step int) int { return ceilDiv(n, step) * step }
