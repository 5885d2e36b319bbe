package tokenizer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

func TestPairsEqualHuggingFaces(t *testing.T) {
	texts := testmodels.Texts(t)
	for _, name := range []string{"one-logit", "xlmr", "unigram"} {
		tokenizer, err := Load(testmodels.Folder(t, name))
		require.NoError(t, err)
		for i, want := range testmodels.Training[[]testmodels.Pair](t, "pairs-"+name) {
			first, _ := tokenizer.Pieces(texts[want.First], -1)
			second, _ := tokenizer.Pieces(texts[want.Second], -1)
			got := tokenizer.Join(first, second, want.Limit)
			assert.Equal(t, want.IDs, got.IDs, "%s, pair %d", name, i)
			assert.Equal(t, want.SecondType, got.SecondType, "%s, pair %d", name, i)
			assert.Equal(t, second[:got.Second.End-got.Second.Start], got.IDs[got.Second.Start:got.Second.End])
		}
	}
}

func TestEachPieceStartsWhereItIsSpelled(t *testing.T) {
	const text = "  La Città  dell'Aquila, ☃ riapre: 550 reperti"
	for _, name := range []string{"one-logit", "xlmr"} {
		tokenizer, err := Load(testmodels.Folder(t, name))
		require.NoError(t, err)
		ids, starts := tokenizer.Offsets(text)
		require.Greater(t, len(ids), 10)
		require.IsNonDecreasing(t, starts)
		for i, id := range ids {
			spelling := tokenizer.scheme.spelling(id)
			assert.Equal(t, spelling, tokenizer.scheme.normalize(text[starts[i]:])[:len(spelling)], "%s, piece %d", name, i)
		}
		assert.Equal(t, 2, starts[0])
	}
}
