package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/model/manifest"
	"gattina/internal/testmodels"
)

func assertLogitsMatchPyTorch(t *testing.T, c *Classifier, name string, tolerance float64) {
	texts := testmodels.Texts(t)
	got, err := c.Encode(t.Context(), texts)
	require.NoError(t, err)
	for i, want := range testmodels.PyTorch(t, name) {
		assert.Equal(t, want.IDs, c.ids(texts[i]), "%s, text %d", name, i)
		assert.InDeltaSlice(t, want.Values, got[i], tolerance, "%s, text %d", name, i)
	}
}

func TestTinyClassifiersMatchPyTorch(t *testing.T) {
	for _, c := range []struct {
		name, tokenizer string
		labels          []string
	}{
		{"one-logit", "", []string{"LABEL_0"}},
		{"two-logits", "", []string{"generated", "human"}},
		{"paper-ns", testmodels.Folder(t, "paper-tokenizer"), []string{"LABEL_0"}},
	} {
		classifier, err := OpenClassifier(testmodels.Folder(t, c.name), c.tokenizer, Options{})
		require.NoError(t, err)
		assert.Equal(t, c.labels, classifier.Labels)
		assertLogitsMatchPyTorch(t, classifier, c.name, 1e-3)

		require.NoError(t, classifier.Close())
		_, err = classifier.Encode(t.Context(), []string{"museo"})
		assert.ErrorIs(t, err, ErrClosed)
	}
}

func TestRefusedClassifiers(t *testing.T) {
	for _, c := range []struct{ folder, want string }{
		{testmodels.Folder(t, "bert"), "bare encoder"},
		{testmodels.Folder(t, "xlmr"), "bare encoder"},
		{testmodels.Folder(t, "paper-ns"), "tokenizer"},
		{edited(t, "one-logit", manifest.Config, `"0": "LABEL_0"`, `"0": "human", "1": "generated"`), "2 labels, but the weights give 1"},
	} {
		_, err := OpenClassifier(c.folder, "", Options{})
		assert.ErrorContains(t, err, c.want)
	}
}
