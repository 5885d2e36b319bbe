package head

import (
	"context"
	"math"
	"slices"

	"gattina/internal/lexical"
	"gattina/internal/pool"
)

// An Article is what HA keeps of a text.
type Article struct {
	text     string
	stems    []lexical.Stem
	norm     float64   // of its TF-IDF vector
	keywords []float64 // the highest weights in that vector, in ascending order

	// Only in format 1, with an encoder.
	windows [][]float32
	centre  []float32
}

// maxKeywords is how many of an article's heaviest words count as its keywords.
const maxKeywords = 32

// Read reads whole articles. The encoder is nil for a head that has none.
func (h *Head) Read(ctx context.Context, threads *pool.Pool, encoder Encoder, texts []string) ([]*Article, error) {
	articles := make([]*Article, len(texts))
	err := threads.For(ctx, len(texts), func(i int) { articles[i] = h.NewArticle(texts[i]) })
	if err == nil && encoder != nil && h.Format == 1 {
		err = embedWindows(ctx, threads, encoder, articles)
	}
	return articles, err
}

// NewArticle sums up the words of a text.
func (h *Head) NewArticle(s string) *Article {
	a := &Article{text: s, stems: lexical.Stems(s), keywords: make([]float64, maxKeywords)}
	sorted := slices.Clone(a.stems)
	slices.Sort(sorted)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		weight := h.Commonness.Rarity(sorted[start]) * sublinear(end-start)
		a.norm += weight * weight
		if weight > a.keywords[0] {
			at, _ := slices.BinarySearch(a.keywords, weight)
			copy(a.keywords, a.keywords[1:at])
			a.keywords[at-1] = weight
		}
	}
	a.norm = math.Sqrt(a.norm)
	return a
}

// prominence is 1 for a term that is the article's first keyword, and falls to 0 for one that is no keyword.
func (a *Article) prominence(t *term) float64 {
	lighter, _ := slices.BinarySearch(a.keywords, t.rarity*sublinear(t.count))
	return float64(lighter) / (maxKeywords - 1)
}

// Bytes is about the memory that the article holds, beside its text.
func (a *Article) Bytes() int { return 500 + 8*cap(a.stems) + 4*len(a.centre)*(len(a.windows)+1) }

func sublinear(count int) float64 {
	if count <= 1 {
		return float64(count)
	}
	return 1 + math.Log(float64(count))
}
