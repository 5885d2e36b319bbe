// Package stats holds the statistics that summaries, comparisons and evaluations
// report. A statistic that its sample does not define is NaN; callers leave it out.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// upper is the quantile that ends a two-sided 95% interval.
const upper = 0.975

// An Estimate is a mean or a share of N values, with its 95% interval.
type Estimate struct {
	N               int
	Mean, Low, High float64
}

// Mean gives the mean of xs with Student's interval, which needs two values.
// The order of xs changes no bit of the result.
func Mean(xs []float64) Estimate {
	mean, stdErr := meanStdErr(xs)
	half := math.NaN()
	if len(xs) > 1 {
		half = student(len(xs)).Quantile(upper) * stdErr
	}
	return Estimate{N: len(xs), Mean: mean, Low: mean - half, High: mean + half}
}

// Proportion gives the share k/n with Wilson's interval, which stays within 0..1.
func Proportion(k, n int) Estimate {
	z, trials := distuv.UnitNormal.Quantile(upper), float64(n)
	share := float64(k) / trials
	centre := (float64(k) + z*z/2) / (trials + z*z)
	half := z * math.Sqrt(trials*share*(1-share)+z*z/4) / (trials + z*z)
	return Estimate{N: n, Mean: share, Low: max(centre-half, 0), High: min(centre+half, 1)}
}

// Median gives the middle value of xs, or the mean of the middle two.
func Median(xs []float64) float64 {
	if len(xs) == 0 {
		return math.NaN()
	}
	s := sorted(xs)
	return (s[(len(s)-1)/2] + s[len(s)/2]) / 2
}

// PairedT gives the mean of a[i]-b[i] and the two-sided p-value of Student's
// paired test, which needs two pairs. Equal samples have p = 1.
func PairedT(a, b []float64) (difference Estimate, p float64) {
	diffs := make([]float64, len(a))
	for i := range a {
		diffs[i] = a[i] - b[i]
	}
	switch mean, stdErr := meanStdErr(diffs); {
	case len(diffs) < 2:
		p = math.NaN()
	case mean == 0:
		p = 1
	default:
		p = 2 * student(len(diffs)).Survival(math.Abs(mean/stdErr))
	}
	return Mean(diffs), p
}

// Holm adjusts a family of p-values, so that the chance of any false rejection
// is at most the level that they are compared with.
func Holm(ps []float64) []float64 {
	adjusted := make([]float64, len(ps))
	floor := 0.0
	for step, i := range ascending(ps) {
		floor = max(floor, min(float64(len(ps)-step)*ps[i], 1))
		adjusted[i] = floor
	}
	return adjusted
}

func meanStdErr(xs []float64) (mean, stdErr float64) {
	// Rounding depends on the order of a sum, so fix the order.
	mean, deviation := stat.MeanStdDev(sorted(xs), nil)
	return mean, stat.StdErr(deviation, float64(len(xs)))
}

func student(n int) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}
}

func sorted(xs []float64) []float64 {
	s := slices.Clone(xs)
	slices.Sort(s)
	return s
}
