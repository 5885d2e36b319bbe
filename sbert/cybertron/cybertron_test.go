package cybertron

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/hub"
	"gattina/internal/model"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
	"gattina/sbert"
)

func assertMatchesPyTorch(t *testing.T, folder, name string, texts []string) {
	m, err := sbert.Open(folder, sbert.Options{Engine: Backend()})
	require.NoError(t, err)
	defer m.Close()
	got, err := m.Encode(t.Context(), texts)
	require.NoError(t, err)
	for i, want := range testmodels.PyTorch(t, name)[:len(texts)] {
		assert.InDeltaSlice(t, want.Values, got[i], 1e-4, "%s, text %d", name, i)
	}
}

func TestTinyModelsMatchPyTorch(t *testing.T) {
	texts := testmodels.Texts(t)
	for name, count := range map[string]int{"bert": 11, "bert-cls": 10, "unigram": 12, "xlmr": 10, "bf16": 12, "bin-legacy": 12} {
		assertMatchesPyTorch(t, testmodels.Folder(t, name), name, texts[:count])
	}
}

func TestRealModelMatchesPyTorch(t *testing.T) {
	testenv.RealModels(t)
	const id = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	folder, err := hub.Fetch(t.Context(), hub.Model{ID: id}, hub.Options{})
	require.NoError(t, err)
	assertMatchesPyTorch(t, folder, id, testmodels.Texts(t)[:11])
}

func TestOneLogitIsNotSquashed(t *testing.T) {
	c, err := model.OpenClassifier(testmodels.Folder(t, "one-logit"), "", sbert.Options{Engine: Backend()})
	require.NoError(t, err)
	defer c.Close()
	got, err := c.Encode(t.Context(), testmodels.Texts(t)[:10])
	require.NoError(t, err)
	for i, want := range testmodels.PyTorch(t, "one-logit")[:10] {
		assert.InDeltaSlice(t, want.Values, got[i], 1e-4)
	}
}

func TestCancelledContext(t *testing.T) {
	e, err := load(testmodels.Folder(t, "bert"))
	require.NoError(t, err)
	defer e.(*engine).Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = e.HiddenStates(ctx, []int32{2, 3})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestConfigThatLies(t *testing.T) {
	for old, lie := range map[string]string{
		`layers": 2`:              `layers": 16000000`,
		`"hidden_size": 64`:       `"hidden_size": 16000000`,
		`"intermediate_size": 64`: `"intermediate_size": 16000000`,
	} {
		folder := testmodels.Copy(t, "bert")
		path := filepath.Join(folder, "config.json")
		config, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(config), old, lie, 1)), 0o600))
		_, err = sbert.Open(folder, sbert.Options{Engine: Backend()})
		assert.ErrorContains(t, err, "config.json")
	}
}
