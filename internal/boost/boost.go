// Package boost fits and runs gradient-boosted decision trees (Friedman, 2001),
// with second-order steps on histograms of binned features.
package boost

import "slices"

const (
	depth  = 6
	leaves = 1 << depth
	bins   = 32
)

// A Forest adds up the outputs of its trees.
type Forest struct {
	// Edges holds the upper bounds of each feature's bins, but for the last bin's.
	Edges [][]float32
	Trees []Tree
}

// A Tree is complete, and laid out as a heap from node 1. A row goes right if its bin is above the node's.
type Tree struct {
	Feature, Bin [leaves]uint8
	Leaf         [leaves]float32
}

// Predict returns the forest's output for one row of features.
func (f *Forest) Predict(row []float32) float64 {
	var binned [256]uint8
	f.bin(row, binned[:])
	var sum float32
	for i := range f.Trees {
		sum += f.Trees[i].predict(binned[:])
	}
	return float64(sum)
}

func (f *Forest) bin(row []float32, into []uint8) {
	for i, edges := range f.Edges {
		bin, _ := slices.BinarySearch(edges, row[i])
		into[i] = uint8(bin)
	}
}

func (t *Tree) predict(binned []uint8) float32 {
	node := uint(1)
	for range depth {
		// The sign of the difference picks the side, because a branch here is mispredicted half the time.
		node = 2*node + (uint(t.Bin[node%leaves])-uint(binned[t.Feature[node%leaves]]))>>8&1
	}
	return t.Leaf[node%leaves]
}
