package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

func assertPairsMatchPyTorch(t *testing.T, folder, stored string, tolerance float64) {
	c, err := OpenClassifier(folder, "", Options{})
	require.NoError(t, err)
	defer c.Close()
	texts := testmodels.Texts(t)
	for i, want := range testmodels.Training[[]testmodels.Pair](t, stored) {
		c.maxPieces = want.Limit - len(c.Tokenizer.Wrap(nil))
		got, err := c.PairLogits(t.Context(), texts[want.First:][:1], texts[want.Second:][:1])
		require.NoError(t, err)
		assert.InDeltaSlice(t, want.Values, got[0], tolerance, "pair %d", i)
		t.Logf("%d tokens: PyTorch gives %v, and we give %v", len(want.IDs), want.Values, got[0])
	}
}

func TestWholeAndCutPairsMatchPyTorch(t *testing.T) {
	assertPairsMatchPyTorch(t, testmodels.Folder(t, "one-logit"), "pairs-one-logit", 1e-3)
}

func TestRealCrossEncoderMatchesPyTorchOnPairs(t *testing.T) {
	assertPairsMatchPyTorch(t, fetch(t, "cross-encoder/ms-marco-MiniLM-L6-v2"), "pairs-cross-encoder", 0.01)
}
