package head

import (
	"math"
	"slices"

	"gattina/internal/lexical"
)

// An Article is what HA keeps of a text.
type Article struct {
	Stems   []lexical.Stem
	Windows [][]float32 // unit embeddings of its passages, if the head has an encoder
	norm    float64     // of its TF-IDF vector
	centre  []float32   // of the windows, as a unit vector
}

// NewArticle sums up the stems and windows of a text.
func (h *Head) NewArticle(stems []lexical.Stem, windows [][]float32) *Article {
	a := &Article{Stems: stems, Windows: windows}
	sorted := slices.Clone(stems)
	slices.Sort(sorted)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		weight := h.Commonness.Rarity(sorted[start]) * sublinear(end-start)
		a.norm += weight * weight
	}
	a.norm = math.Sqrt(a.norm)
	a.centre = UnitSum(windows...)
	return a
}

// Bytes is about the memory that the article holds.
func (a *Article) Bytes() int { return 200 + 8*cap(a.Stems) + 4*len(a.centre)*(len(a.Windows)+1) }

func sublinear(count int) float64 {
	if count <= 1 {
		return float64(count)
	}
	return 1 + math.Log(float64(count))
}
