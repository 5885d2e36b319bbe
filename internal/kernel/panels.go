package kernel

// Panels is the right side of a product. Its columns are stored in groups as
// wide as the format's tile, word by word, in the order that the kernel reads them.
type Panels struct {
	packed
	// Bias is added to each row of a product. It is as long as whole panels,
	// and so low past the last column that a softmax ignores the padding.
	Bias []float32

	format *Format
	depth  int // words in a column
}

// PanelsSize is the number of float32 values of memory that Panels of this shape take.
func (f *Format) PanelsSize(cols, depth int) int {
	return roundUp(roundUp(cols, f.width)*f.words(depth), cacheLine)
}

// Reset sizes p for cols columns of depth numbers, in the given memory or, if that is nil, in its own.
func (p *Panels) Reset(f *Format, cols, depth int, memory []float32) {
	if memory == nil {
		memory = resize(p.words.Data, f.PanelsSize(cols, depth))
	}
	padded := roundUp(cols, f.width)
	p.format, p.depth = f, f.words(depth)
	p.words = Matrix{memory[:f.PanelsSize(cols, depth)], padded / f.width * p.depth, f.width, f.width}
	p.scales, p.terms, p.Bias = resize(p.scales, padded), resize(p.terms, padded), resize(p.Bias, padded)
	clear(p.Bias[:cols])
	clear(p.scales[cols:])
	fill(p.Bias[cols:], -1e30)
	if cols < padded {
		clear(p.panels(padded-f.width, f.width).words.Data) // what another format left there may read as NaN
	}
}

// Set makes each row of r a column, from first on, which starts a panel.
func (p *Panels) Set(first int, r *Rows) {
	copy(p.scales[first:], r.scales)
	copy(p.terms[first:], r.terms)
	width := p.format.width
	for c := 0; c < r.words.Rows; c += width {
		p.format.rows.transposeAny(p.panels(first+c, width).words, r.words.RowRange(c, min(width, r.words.Rows-c)))
	}
}

// PackColumns sets p to the activations x, followed by rows of zeros up to depth. f is a format for attention.
func (p *Panels) PackColumns(f *Format, x Matrix, depth int) {
	p.Reset(f, x.Cols, depth, nil)
	for c := 0; c < x.Cols; c += f.width {
		panel, columns := p.panels(c, f.width), x.ColRange(c, min(f.width, x.Cols-c))
		clear(panel.words.Data[f.filled(x.Rows)*f.width:])
		if f.numbers == int16s {
			f.rows.forLength(columns.Cols).quantizeColumns(panel, columns)
			continue
		}
		for r := range x.Rows {
			copy(panel.words.Row(r), columns.Row(r))
		}
		fill(panel.scales[:columns.Cols], 1)
	}
}

func fill(values []float32, v float32) {
	for i := range values {
		values[i] = v
	}
}

// panels returns the columns from first on. Both first and cols are multiples of the width.
func (p *Panels) panels(first, cols int) packed {
	width := p.format.width
	return packed{p.words.RowRange(first/width*p.depth, cols/width*p.depth), p.scales[first:][:cols], p.terms[first:][:cols]}
}

// Multiply sets out to a times out.Cols columns of b, plus their bias. The first one starts a panel.
func (f *Format) Multiply(out Matrix, a *Rows, b *Panels, first int) {
	cols := roundUp(out.Cols, f.width)
	f.multiplyAdd(out, a, b, first, Matrix{Data: b.Bias[first:][:cols], Rows: out.Rows, Cols: cols}) // the same row again and again
}

// Accumulate is Multiply, but adds the product to out, and leaves out the bias.
func (f *Format) Accumulate(out Matrix, a *Rows, b *Panels, first int) {
	f.multiplyAdd(out, a, b, first, out)
}

func (f *Format) multiplyAdd(out Matrix, a *Rows, b *Panels, first int, addend Matrix) {
	if out.Rows != a.words.Rows || a.words.Cols != b.depth {
		panic("kernel: shapes do not match")
	}
	// The tiles of one panel share the work of prefetching the next.
	ahead := ceilDiv(4*f.width, ceilDiv(out.Rows, max(f.tileRows, 1)))
	cols := roundUp(out.Cols, f.width)
	if cols == out.Cols {
		f.multiply(out, a.packed, b.panels(first, cols), addend, ahead)
		return
	}
	whole := &a.padded // the kernel cannot stop inside a panel
	whole.Resize(out.Rows, cols)
	whole.ColRange(0, out.Cols).CopyFrom(addend)
	f.multiply(*whole, a.packed, b.panels(first, cols), *whole, ahead)
	out.CopyFrom(*whole)
}
