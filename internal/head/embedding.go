package head

import (
	"context"
	"math"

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
