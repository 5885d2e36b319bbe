package tfidf

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The expected values are those of scikit-learn's TfidfVectorizer(sublinear_tf=True).
func TestCosinesEqualScikitLearn(t *testing.T) {
	corpus := New([]string{"il museo riapre, il museo cresce", "il museo chiude", "piove sul porto"})
	for _, row := range corpus.Similarities() {
		assert.InDeltaSlice(t, []float32{1, 0.57842233, 0}, row, 1e-6)
		break
	}
	for i, want := range []float64{0.68328807, 0.31348343, 0} {
		assert.InDelta(t, want, corpus.Cosine("museo aperto, riapre", i), 1e-6)
	}
	assert.Equal(t, []string{"museo", "riapre"}, corpus.Keywords(0, 2))
}

func TestNearest(t *testing.T) {
	cosines := []float32{0.2, 1, 0.7, 0.1, 0.9}
	assert.Equal(t, []int{4, 2}, Nearest(cosines, 2, func(j int) bool { return j != 1 }))
	assert.Empty(t, Nearest(cosines, 2, func(int) bool { return false }))
}
