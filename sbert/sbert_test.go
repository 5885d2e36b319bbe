package sbert_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina/sbert"
)

func TestCosine(t *testing.T) {
	assert.InDelta(t, 24.0/25, sbert.Cosine([]float32{3, 4}, []float32{8, 6}), 1e-15)
	assert.InDelta(t, -1, sbert.Cosine([]float32{3e38, 0}, []float32{-1e-38, 0}), 1e-15)
	assert.Zero(t, sbert.Cosine([]float32{0, 0}, []float32{1, 2}))
	assert.Panics(t, func() { sbert.Cosine([]float32{1}, []float32{1, 2}) })
}
