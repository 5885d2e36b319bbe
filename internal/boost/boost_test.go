package boost

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// No sum of functions of one feature gives this target, so the trees must combine features to learn it.
func TestFitLearnsAnInteraction(t *testing.T) {
	target := func(row []float32) float32 {
		if row[0] == 1 && row[1] > 0.5 || row[0] == 0 && row[1] < 0.25 {
			return 1
		}
		return -1
	}
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]float32, 3000)
	for i := range rows {
		rows[i] = []float32{float32(random.IntN(2)), random.Float32(), random.Float32(), 7}
	}
	fit := func() Forest {
		return Fit(rows, 120, 0.3, func(outputs []float32, slopes []Slope) {
			for i, row := range rows {
				slopes[i] = Slope{outputs[i] - target(row), 1}
			}
		})
	}
	forest := fit()
	for _, row := range [][]float32{{0, 0.1, 0.3, 7}, {0, 0.8, 0.3, 7}, {1, 0.1, 0.9, 7}, {1, 0.8, 0.5, 7}, {1, 99, -5, 8}} {
		assert.InDelta(t, target(row), forest.Predict(row), 0.25, "%v", row)
	}
	assert.Equal(t, forest, fit())
}
