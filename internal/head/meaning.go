package head

import (
	"context"
	"math"
	"slices"
	"strings"

	"gattina/internal/lexical"
	"gattina/internal/pool"
	"gattina/internal/text"
	"gattina/internal/vector"
)

// An Encoder embeds texts, as an sbert.Model does.
type Encoder interface {
	Encode(ctx context.Context, texts []string) ([][]float32, error)
	EncodeTokens(ctx context.Context, pieces [][]int32) ([][]float32, error)
	Tokenize(text string) []int32
	MaxTokens() int
	Dimensions() int
	Hash() (string, error)
}

// Embed returns a unit vector for each text; a nil one if there is no encoder.
func Embed(ctx context.Context, encoder Encoder, texts []string) ([][]float32, error) {
	if encoder == nil {
		return make([][]float32, len(texts)), nil
	}
	return units(encoder.Encode(ctx, texts))
}

func units(vectors [][]float32, err error) ([][]float32, error) {
	for i, v := range vectors {
		vectors[i] = UnitSum(v)
	}
	return vectors, err
}

// Read reads whole articles. The encoder is nil for a head that has none.
func (h *Head) Read(ctx context.Context, threads *pool.Pool, encoder Encoder, texts []string) ([]*Article, error) {
	windows := make([][][]float32, len(texts))
	if encoder != nil {
		pieces := make([][][]int32, len(texts))
		if err := threads.For(ctx, len(texts), func(i int) { pieces[i] = passages(ctx, encoder, texts[i]) }); err != nil {
			return nil, err
		}
		vectors, err := units(encoder.EncodeTokens(ctx, slices.Concat(pieces...)))
		if err != nil {
			return nil, err
		}
		for i, p := range pieces {
			windows[i], vectors = slices.Clone(vectors[:len(p)]), vectors[len(p):]
		}
	}
	articles := make([]*Article, len(texts))
	return articles, threads.For(ctx, len(texts), func(i int) { articles[i] = h.NewArticle(lexical.Stems(texts[i]), windows[i]) })
}

// passages cuts a text into windows of tokens. They end where sentences do,
// so the windows of a story hardly depend on what comes before it.
func passages(ctx context.Context, encoder Encoder, article string) (windows [][]int32) {
	longest := max(1, min(96, encoder.MaxTokens()))
	shortest := longest / 4
	var open []int32
	for _, sentence := range text.Sentences(article) {
		for rest := sentence.Text; rest != "" && ctx.Err() == nil; {
			var part string
			part, rest = cutNear(rest, 4096)
			open = append(open, encoder.Tokenize(part)...)
		}
		if len(open) >= shortest {
			count := (len(open) + longest - 1) / longest
			for i := range count {
				windows = append(windows, open[i*len(open)/count:(i+1)*len(open)/count])
			}
			open = nil
		}
	}
	if len(open) > 0 {
		windows = append(windows, open)
	}
	return windows
}

// cutNear cuts s at a space within its first n bytes, so that an endless sentence can be cancelled.
func cutNear(s string, n int) (before, after string) {
	if len(s) <= n {
		return s, ""
	}
	if space := strings.LastIndexByte(s[:n], ' '); space > 0 {
		return s[:space], s[space+1:]
	}
	return s[:n], s[n:]
}

// meaningFeatures describes how close the headline's embedding is to the article's windows.
func meaningFeatures(embedding []float32, a *Article) []float64 {
	if len(a.Windows) == 0 {
		return make([]float64, 6)
	}
	cosines := make([]float64, len(a.Windows))
	bestPair := -1.0
	for i, w := range a.Windows {
		cosines[i] = vector.Dot(w, embedding)
		bestPair = max(bestPair, (cosines[i]+cosines[max(0, i-1)])/2)
	}
	opening := cosines[0]
	slices.Sort(cosines)
	slices.Reverse(cosines)
	top := func(n int) (mean float64) {
		best := cosines[:min(n, len(cosines))]
		for _, c := range best {
			mean += c / float64(len(best))
		}
		return mean
	}
	return []float64{top(1), top(3), top(8), bestPair, opening, vector.Dot(a.centre, embedding)}
}

// UnitSum returns the direction of the sum of vectors.
func UnitSum(vectors ...[]float32) []float32 {
	if len(vectors) == 0 {
		return nil
	}
	sum := make([]float32, len(vectors[0]))
	for _, v := range vectors {
		for i, x := range v {
			sum[i] += x
		}
	}
	length := float32(max(math.Sqrt(vector.Dot(sum, sum)), 1e-12))
	for i := range sum {
		sum[i] /= length
	}
	return sum
}
