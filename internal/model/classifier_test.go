package model

import (
	"math"
	"os"
	"path/filepath"
	"slices"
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
		{testmodels.Edited(t, "one-logit", manifest.Config, `"0": "LABEL_0"`, `"0": "human", "1": "generated"`), "2 labels, but the weights give 1"},
	} {
		_, err := OpenClassifier(c.folder, "", Options{})
		assert.ErrorContains(t, err, c.want)
	}
}

// pairXLMR is the tiny XLM-R classifier with the tokenizer class of the published ones, which can join two texts.
func pairXLMR(t *testing.T) string {
	return testmodels.Edited(t, "two-logits", "tokenizer_config.json", "PreTrainedTokenizerFast", "XLMRobertaTokenizer")
}

func TestPairsMatchPyTorch(t *testing.T) {
	texts := testmodels.Texts(t)
	for name, folder := range map[string]string{"one-logit": testmodels.Folder(t, "one-logit"), "two-logits": pairXLMR(t)} {
		c, err := OpenClassifier(folder, "", Options{})
		require.NoError(t, err)
		got, err := c.PairLogits(t.Context(), texts, slices.Repeat(texts[:1], len(texts)))
		require.NoError(t, err)
		for i, want := range testmodels.PyTorch(t, name+"-pairs") {
			assert.InDeltaSlice(t, want.Values, got[i], 1e-3, "%s, text %d", name, i)
		}
		require.NoError(t, c.Close())
	}
}

func TestEntailmentIsTheChanceOfItsLabel(t *testing.T) {
	folder := testmodels.Edited(t, "two-logits", manifest.Config, `"generated"`, `"Entailment"`)
	require.NoError(t, os.Rename(filepath.Join(pairXLMR(t), "tokenizer_config.json"), filepath.Join(folder, "tokenizer_config.json")))
	e, err := OpenEntailment(folder, Options{})
	require.NoError(t, err)
	defer e.Close()
	texts, logits := testmodels.Texts(t), testmodels.PyTorch(t, "two-logits-pairs")[10].Values
	got, err := e.Entails(t.Context(), texts[10:11], texts[:1])
	require.NoError(t, err)
	assert.InDelta(t, 1/(1+math.Exp(float64(logits[1]-logits[0]))), got[0], 1e-3)

	_, err = OpenEntailment(testmodels.Edited(t, "two-logits", manifest.Config, `"generated"`, `"not_entailment"`), Options{})
	assert.ErrorContains(t, err, "none of the labels")
}
