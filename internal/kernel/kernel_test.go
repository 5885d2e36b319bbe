package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

const guard = 12345

// guarded is a matrix with guard words all round it.
type guarded struct {
	Matrix
	whole Matrix
}

func random(seed uint64, rows, cols int, spread float64) guarded {
	var whole Matrix
	whole.Resize(rows+2, cols+2)
	for i := range whole.Data {
		whole.Data[i] = guard
	}
	m := whole.view(1, rows, 1, cols)
	source := rand.New(rand.NewPCG(seed, 0))
	for r := range rows {
		for c := range cols {
			m.Row(r)[c] = float32(source.NormFloat64() * spread)
		}
	}
	return guarded{m, whole}
}

// requireClose compares the guard words too.
func requireClose(t *testing.T, want, got guarded, tolerance float64) {
	t.Helper()
	for i, w := range want.whole.Data {
		if g := got.whole.Data[i]; !(math.Abs(float64(w-g)) <= tolerance) {
			t.Fatalf("%d × %d, row %d, column %d: got %g, want %g", want.Rows, want.Cols, i/want.Stride-1, i%want.Stride-1, g, w)
		}
	}
}

func eachSet(t *testing.T, test func(t *testing.T, s *Set)) {
	for _, s := range Available() {
		t.Run(s.Name, func(t *testing.T) { test(t, s) })
	}
}

func eachFormat(t *testing.T, test func(t *testing.T, f *Format)) {
	eachSet(t, func(t *testing.T, s *Set) {
		for i, f := range s.formats() {
			t.Run(strconv.Itoa(i), func(t *testing.T) { test(t, f) })
		}
	})
}

// product sets out to x times the transpose of w, plus each column's number.
func product(f *Format, out, x, w Matrix) {
	var a Rows
	var b Panels
	b.Reset(f, w.Rows, w.Cols, nil)
	a.PackWeights(f, w)
	b.Set(0, &a)
	for c := range w.Rows {
		b.Bias[c] = float32(c)
	}
	a.Pack(f, x)
	f.Multiply(out, &a, &b, 0)
}

func (f *Format) tolerance() float64 {
	if f.numbers == int8s || f.numbers == narrowInt8s {
		return 0.08
	}
	return 0.002
}

func TestMultiplyAgreesWithTwinAndArithmetic(t *testing.T) {
	eachFormat(t, func(t *testing.T, f *Format) {
		twin := *f
		twin.multiply = f.twin()
		for rows := 1; rows <= 26; rows++ {
			cols, depth := []int{1, 7, 32, 45, 64}[rows%5], []int{1, 6, 32, 33, 96, 160, 384}[rows%7]
			x, w := random(1, rows, depth, 1), random(2, cols, depth, 1/math.Sqrt(float64(depth)))
			got, fromTwin, exact := random(3, rows, cols, 1), random(3, rows, cols, 1), random(3, rows, cols, 1)
			product(f, got.Matrix, x.Matrix, w.Matrix)
			product(&twin, fromTwin.Matrix, x.Matrix, w.Matrix)
			for r := range rows {
				for c := range cols {
					sum := float64(c)
					for i, v := range x.Row(r) {
						sum += float64(v) * float64(w.Row(c)[i])
					}
					exact.Row(r)[c] = float32(sum)
				}
			}
			requireClose(t, fromTwin, got, 1e-5)
			requireClose(t, exact, got, f.tolerance())
		}
	})
}

func TestAccumulateAddsToWhatIsThere(t *testing.T) {
	eachFormat(t, func(t *testing.T, f *Format) {
		for _, cols := range []int{7, 64} {
			x, w := random(1, 19, 32, 1), random(2, cols, 32, 0.2)
			got, want, alone := random(3, 19, cols, 1), random(3, 19, cols, 1), random(3, 19, cols, 1)
			var a Rows
			var b Panels
			b.Reset(f, cols, w.Cols, nil)
			a.PackWeights(f, w.Matrix)
			b.Set(0, &a)
			a.Pack(f, x.Matrix)
			f.Multiply(alone.Matrix, &a, &b, 0)
			f.Accumulate(got.Matrix, &a, &b, 0)
			for r := range want.Rows {
				for c, v := range alone.Row(r) {
					want.Row(r)[c] += v
				}
			}
			requireClose(t, want, got, 1e-5)
		}
	})
}

func TestMultiplyDoesNotOverflowAtTheExtremes(t *testing.T) {
	const depth = 768 + rotationBlock/2 // not whole blocks, so that the extremes reach the kernel
	patterns := []func(i int) float32{
		func(int) float32 { return 1 },
		func(int) float32 { return -1 },
		func(i int) float32 { return float32(i % 2) },
		func(i int) float32 { return float32(max(0, 4-i)) / 4 }, // all the weight in a few numbers
		func(int) float32 { return 0 },
	}
	x := random(1, len(patterns), depth, 1)
	for r, pattern := range patterns {
		for c := range depth {
			x.Row(r)[c] = pattern(c)
		}
	}
	eachFormat(t, func(t *testing.T, f *Format) {
		twin := *f
		twin.multiply = f.twin()
		got, want := random(1, x.Rows, x.Rows, 1), random(1, x.Rows, x.Rows, 1)
		product(f, got.Matrix, x.Matrix, x.Matrix)
		product(&twin, want.Matrix, x.Matrix, x.Matrix)
		requireClose(t, want, got, 1e-4) // an int8 step is 0.002 here, or more
		require.InEpsilon(t, depth, got.Row(0)[0], 0.01)
		require.InEpsilon(t, -depth, got.Row(1)[0], 0.01)
		require.Equal(t, []float32{0, 1, 2, 3, 4}, got.Row(4))
	})
}

func TestARowsProductIgnoresItsNeighbours(t *testing.T) {
	eachFormat(t, func(t *testing.T, f *Format) {
		x, w := random(1, 70, 96, 1), random(2, 64, 96, 1)
		together, alone := random(3, 70, 64, 1), random(3, 70, 64, 1)
		product(f, together.Matrix, x.Matrix, w.Matrix)
		for r := range x.Rows {
			product(f, alone.RowRange(r, 1), x.RowRange(r, 1), w.Matrix)
		}
		requireClose(t, together, alone, 0)
	})
}

func TestGELUIgnoresWhereARaggedRowIsCut(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		const cols, cut = 114, 64
		whole, parts := random(1, 5, cols, 3), random(1, 5, cols, 3)
		for _, x := range []Matrix{whole.Matrix, parts.ColRange(0, cut), parts.ColRange(cut, cols-cut)} {
			s.GELU(x, x)
		}
		requireClose(t, whole, parts, 0)
	})
}

func TestRowKernelsAgreeWithTwins(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		for _, cols := range []int{1, 8, 31, 32, 48, 96, 768} {
			compare := func(spread, tolerance float64, run func(k *rowKernels, x Matrix)) {
				t.Helper()
				got, want := random(1, 5, cols, spread), random(1, 5, cols, spread)
				run(s.rows.forLength(cols), got.Matrix)
				run(&twins, want.Matrix)
				requireClose(t, want, got, tolerance)
			}
			y := random(2, 7, cols, 1)
			for _, spread := range []float64{0, 0.01, 3, 1e4} {
				compare(spread, 2e-6, func(k *rowKernels, x Matrix) { k.gelu(x, x) })
				compare(spread, 2e-5, func(k *rowKernels, x Matrix) {
					k.addNorm(x, random(3, 5, cols, 1).Matrix, x, y.Row(5), y.Row(6), 1e-5)
				})
				compare(1, 2e-4, func(k *rowKernels, grad Matrix) { k.geluBack(grad, random(3, 5, cols, spread).Matrix) })
				compare(1, 1e-3, func(k *rowKernels, grad Matrix) { k.normBack(grad, random(3, 5, cols, spread).Matrix, y.Row(5), 1e-3) })
				compare(1, 1e-5, func(k *rowKernels, grad Matrix) {
					x, sums := random(3, 5, cols, spread), make([]float32, 5)
					k.exp(x.Matrix, sums, 0.7)
					k.softmaxBack(grad, x.Matrix, sums, 0.5)
					grad.Row(4)[0] += x.Row(4)[0]
				})
				compare(spread, 1e-5, func(k *rowKernels, x Matrix) {
					sums := make([]float32, x.Rows)
					k.exp(x, sums, 0.7)
					x.Row(4)[0] = x.Row(4)[0] / sums[4]
				})
			}
		}
	})
}

func TestQuantizersAgreeWithTwins(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		for _, cols := range []int{32, 96, 768} {
			x := random(1, 4, cols, 1)
			x.Row(1)[3] = -500
			clear(x.Row(2))
			run := func(k *rowKernels) (wide, narrow guarded, p, q packed) {
				wide, narrow = random(2, 4, cols/2, 0), random(2, 4, cols/4, 0)
				p = packed{wide.Matrix, make([]float32, 4), nil}
				q = packed{narrow.Matrix, make([]float32, 4), make([]int32, 4)}
				k.quantize16(p, x.Matrix, 16383)
				k.quantize8(q, x.Matrix)
				return wide, narrow, p, q
			}
			wantWide, wantNarrow, wantP, wantQ := run(&twins)
			wide, narrow, p, q := run(s.rows)
			require.InDeltaSlice(t, as[int16](wantWide.whole.Data), as[int16](wide.whole.Data), 1)
			require.InDeltaSlice(t, as[activationByte](wantNarrow.whole.Data), as[activationByte](narrow.whole.Data), 1)
			require.InEpsilonSlice(t, slices.Concat(wantP.scales, wantQ.scales), slices.Concat(p.scales, q.scales), 1e-5)
			require.Equal(t, wantQ.terms, q.terms)

			if f := s.Accurate; f.crossTerms != nil {
				var r Rows
				r.Pack(&f, x.Matrix)
				got := slices.Clone(r.terms)
				crossTerms(r.packed)
				require.Equal(t, r.terms, got)
			}
		}
	})
}

func TestPackColumnsEqualsPackingTheTranspose(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		for _, f := range []*Format{&s.Floats, &s.longAttention} {
			var a Rows
			var b Panels
			for _, size := range [][2]int{{32, 64}, {1, 32}, {17, 32}, {6, 45}} {
				x, v := random(1, 9, size[0], 1), random(2, size[0], size[1], 0.2)
				turned, got, want := random(3, v.Cols, v.Rows, 1), random(4, 9, v.Cols, 1), random(4, 9, v.Cols, 1)
				transpose(turned.Matrix, v.Matrix)
				product(f, want.Matrix, x.Matrix, turned.Matrix)
				b.PackColumns(f, v.Matrix, v.Rows)
				for c := range v.Cols {
					b.Bias[c] = float32(c)
				}
				a.Pack(f, x.Matrix)
				f.Multiply(got.Matrix, &a, &b, 0)
				requireClose(t, want, got, 1e-4)
			}
		}
	})
}

func TestRotationAgreesWithTwin(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		x, got, want := random(1, 3, 384, 1), random(2, 3, 384, 1), random(2, 3, 384, 1)
		s.rows.rotate(got.Matrix, x.Matrix, butterflySigns)
		rotate(want.Matrix, x.Matrix, nil)
		requireClose(t, want, got, 0)
	})
}

func TestTranspose(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		for _, size := range [][2]int{{1, 1}, {4, 4}, {17, 32}, {32, 6}, {12, 20}} {
			x := random(1, size[0], size[1], 1)
			got, want := random(2, x.Cols, x.Rows, 1), random(2, x.Cols, x.Rows, 1)
			s.rows.transposeAny(got.Matrix, x.Matrix)
			transpose(want.Matrix, x.Matrix)
			requireClose(t, want, got, 0)
			require.Equal(t, x.Row(x.Rows - 1)[0], got.Row(0)[x.Rows-1])
		}
	})
}

func TestTheFastestSetPassesItsCheckAndAWrongKernelDoesNot(t *testing.T) {
	t.Log("kernels:", Best().Name)
	require.Equal(t, Available()[0].Name, Best().Name)
	eachFormat(t, func(t *testing.T, f *Format) {
		require.False(t, f.broken())
		wrong := *f
		wrong.multiply = func(out Matrix, a, b packed, addend Matrix, ahead int) {
			f.multiply(out, a, b, addend, ahead)
			out.Row(1)[2]++
		}
		require.True(t, wrong.broken())
	})
}

func BenchmarkMultiply(b *testing.B) {
	for _, s := range Available() {
		for i, f := range []*Format{&s.Accurate, &s.Fast} {
			b.Run(fmt.Sprint(s.Name, "/", []string{"accurate", "fast"}[i]), func(b *testing.B) {
				x := random(1, 768, 768, 1)
				var out Matrix
				var rows Rows
				var panels Panels
				panels.Reset(f, x.Rows, x.Cols, nil)
				rows.PackWeights(f, x.Matrix)
				panels.Set(0, &rows)
				out.Resize(96, x.Rows)
				rows.Pack(f, x.RowRange(0, out.Rows))
				for b.Loop() {
					f.Multiply(out, &rows, &panels, 0)
				}
				b.ReportMetric(2*float64(out.Rows*out.Cols*x.Cols)*float64(b.N)/float64(b.Elapsed()), "Gop/s")
			})
		}
	}
}
