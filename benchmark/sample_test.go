package benchmark

import (
	"fmt"
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/dataset"
)

func TestSampleGrowsAndIgnoresOrder(t *testing.T) {
	ids := func(rows iter.Seq2[dataset.Row, error]) (all []string) {
		for row, err := range rows {
			require.NoError(t, err)
			all = append(all, row.ID)
		}
		return all
	}
	articles := func(yield func(dataset.Row, error) bool) {
		for i := range 100 {
			if !yield(dataset.Row{ID: fmt.Sprint(i), Text: fmt.Sprint("Articolo ", i)}, nil) {
				return
			}
		}
	}
	ten := ids(Sample(articles, 10, 0))
	assert.Len(t, ten, 10)
	assert.Equal(t, ten[:3], ids(Sample(articles, 3, 0)))
	assert.Equal(t, ten, ids(Sample(Sample(articles, 200, 9), 10, 0)))
	assert.NotEqual(t, ten, ids(Sample(articles, 10, 1)))
}
