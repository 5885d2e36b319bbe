package stats

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Spearman gives the rank correlation of xs and ys. Ties share their mean rank.
func Spearman(xs, ys []float64) float64 {
	return stat.Correlation(ranks(xs), ranks(ys), nil)
}

// AUC gives the area under the ROC curve: the chance that a positive scores
// above a negative, a tie counting half.
func AUC(positives, negatives []float64) float64 {
	p, n := float64(len(positives)), float64(len(negatives))
	rankSum := floats.Sum(ranks(slices.Concat(positives, negatives))[:len(positives)])
	return (rankSum - p*(p+1)/2) / (p * n)
}

func ranks(xs []float64) []float64 {
	order := ascending(xs)
	ranked := make([]float64, len(xs))
	for start := 0; start < len(order); {
		end := start + 1
		for end < len(order) && xs[order[end]] == xs[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranked[i] = float64(start+1+end) / 2
		}
		start = end
	}
	return ranked
}

// ascending gives the indices of xs, from its least value to its greatest.
func ascending(xs []float64) []int {
	order := make([]int, len(xs))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(xs[i], xs[j]) })
	return order
}
