package boost

import (
	"math/rand/v2"
	"slices"
)

// A Slope holds the first and second derivatives of the loss by one row's output.
type Slope struct{ Gradient, Hessian float32 }

func (s Slope) plus(t Slope) Slope  { return Slope{s.Gradient + t.Gradient, s.Hessian + t.Hessian} }
func (s Slope) minus(t Slope) Slope { return Slope{s.Gradient - t.Gradient, s.Hessian - t.Hessian} }

// ridge shrinks the leaves that few rows reach.
const ridge = 20

// step is the Newton step for a leaf, and gain is twice the fall in the loss that it brings.
func (s Slope) step() float32 { return -s.Gradient / (s.Hessian + ridge) }
func (s Slope) gain() float32 { return -s.Gradient * s.step() }

const (
	// steep is the gradient from which every tree sees a row. Flatter rows are sampled, and weigh more for it.
	steep = 0.4
	// rarest is the least chance that a tree sees a row.
	rarest = 0.03
	// featureShare is the part of the features that each tree may use.
	featureShare = 0.4
	// edgeSample is the number of rows whose quantiles place the bins.
	edgeSample = 20_000
)

// Fit grows a forest on rows of at most 256 features. Before each tree, loss
// is given the outputs so far and sets each row's slope. The same input gives the same forest.
func Fit(rows [][]float32, trees int, rate float32, loss func(outputs []float32, slopes []Slope)) Forest {
	forest := Forest{Edges: edges(rows)}
	width := len(forest.Edges)
	g := grower{width: width, rate: rate, binned: make([]uint8, len(rows)*width), slopes: make([]Slope, len(rows))}
	for i, row := range rows {
		forest.bin(row, g.binned[i*width:])
	}
	random := rand.New(rand.NewPCG(1, 1))
	outputs := make([]float32, len(rows))
	var sample []int
	for range trees {
		loss(outputs, g.slopes)
		sample = sample[:0]
		for i, s := range g.slopes {
			if chance := min(1, max(s.Gradient, -s.Gradient)/steep+rarest); random.Float32() < chance {
				sample, g.slopes[i] = append(sample, i), Slope{s.Gradient / chance, s.Hessian / chance}
			}
		}
		g.tree, g.features = Tree{}, random.Perm(width)[:1+int(featureShare*float64(width))]
		g.grow(1, sample, g.histogram(sample))
		for i := range outputs {
			outputs[i] += g.tree.predict(g.binned[i*width:])
		}
		forest.Trees = append(forest.Trees, g.tree)
	}
	return forest
}

// edges places each feature's bins: one for each value if there are few, and else at the quantiles.
func edges(rows [][]float32) [][]float32 {
	all := make([][]float32, len(rows[0]))
	for feature := range all {
		var values []float32
		for i := 0; i < len(rows); i += 1 + len(rows)/edgeSample {
			values = append(values, rows[i][feature])
		}
		slices.Sort(values)
		if all[feature] = slices.Compact(slices.Clone(values)); len(all[feature]) < bins {
			continue
		}
		// Most features have one very common least value, which would use up the quantiles.
		values = values[slices.Index(values, all[feature][1])-1:]
		quantiles := make([]float32, bins-1)
		for i := range quantiles {
			quantiles[i] = values[i*len(values)/len(quantiles)]
		}
		all[feature] = slices.Compact(quantiles)
	}
	return all
}

// A grower grows one tree at a time.
type grower struct {
	width    int
	rate     float32
	binned   []uint8
	slopes   []Slope
	features []int // those that this tree may use
	tree     Tree
}

func (g *grower) histogram(rows []int) [][bins]Slope {
	sums := make([][bins]Slope, len(g.features))
	for _, row := range rows {
		binned, slope := g.binned[row*g.width:], g.slopes[row]
		for i, feature := range g.features {
			sum := &sums[i][binned[feature]%bins]
			*sum = sum.plus(slope)
		}
	}
	return sums
}

// grow splits a node where the loss falls most, and then its children. It reorders rows and overwrites sums.
func (g *grower) grow(node int, rows []int, sums [][bins]Slope) {
	var total Slope
	for _, s := range sums[0] {
		total = total.plus(s)
	}
	if node >= leaves {
		g.tree.Leaf[node-leaves] = g.rate * total.step()
		return
	}
	feature, bin, best := 0, uint8(bins), total.gain() // With no split that gains, every row goes left.
	for i := range sums {
		var left Slope
		for b, s := range sums[i][:bins-1] {
			left = left.plus(s)
			if gain := left.gain() + total.minus(left).gain(); gain > best {
				feature, bin, best = g.features[i], uint8(b), gain
			}
		}
	}
	g.tree.Feature[node], g.tree.Bin[node] = uint8(feature), bin
	cut := 0
	for i, row := range rows {
		if g.binned[row*g.width+feature] <= bin {
			rows[cut], rows[i] = row, rows[cut]
			cut++
		}
	}
	small, large, smallNode := rows[:cut], rows[cut:], 2*node
	if len(small) > len(large) {
		small, large, smallNode = large, small, 2*node+1
	}
	// Only the smaller child is counted: the larger one is what remains of its parent.
	smallSums := g.histogram(small)
	for i := range sums {
		for b := range bins {
			sums[i][b] = sums[i][b].minus(smallSums[i][b])
		}
	}
	g.grow(smallNode, small, smallSums)
	g.grow(smallNode^1, large, sums)
}
