package model

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/model/manifest"
	"gattina/internal/testmodels"
)

// edited copies a tiny model and replaces old in one of its files. An empty old stands for the whole file.
func edited(t *testing.T, model, file, old, replacement string) string {
	folder := testmodels.Copy(t, model)
	path, content := filepath.Join(folder, file), replacement
	if old != "" {
		original, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Contains(t, string(original), old)
		content = strings.Replace(string(original), old, replacement, 1)
	}
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return folder
}

func TestRefusedFolders(t *testing.T) {
	const pooling = "1_Pooling/config.json"
	for _, c := range []struct{ model, file, old, replacement, want string }{
		{"bert", pooling, "", `{"pooling_mode": "median"}`, `["median"] is not supported`},
		{"bert", pooling, "", `{"pooling_mode": ["cls", "mean"]}`, `["cls" "mean"] is not supported`},
		{"bert", pooling, `max_tokens": false`, `max_tokens": true`, `"max_tokens"`},
		{"bert", pooling, "", "{", "config.json: unexpected end"},
		{"bert", manifest.Modules, "models.Pooling", "models.LSTM", `"sentence_transformers.models.LSTM", is not supported`},
		{"bert", manifest.Modules, "sentence_transformers.models.Pooling", "mine.Pooling", `"mine.Pooling", is not supported`},
		{"bert", manifest.Modules, "1_Pooling", "../1_Pooling", "outside the folder"},
		{"bert", manifest.Modules, "", "[]", "needs a Transformer and a Pooling"},
		{"bert", manifest.TransformerSettings[0], "512", "2", "no room for text"},
		{"bert", manifest.TransformerSettings[0], "", `{"tokenizer_args": {"do_lower_case": false}}`, "tokenizer_args"},
		{"bert", manifest.Settings, "", `{"default_prompt_name": "q", "prompts": {"q": "query: "}}`, "default_prompt_name"},
		{"bert", manifest.Config, "{", "\ufeff{", "byte-order mark"},
		{"bert", manifest.Config, `"gelu"`, `"relu"`, `"relu" is not supported`},
		{"bert", manifest.Config, `"bert"`, `"gpt2"`, `"gpt2" is not supported`},
		{"bert", manifest.Config, `layers": 2`, `layers": 16000000`, "is missing"},
		{"bert", manifest.Config, `"hidden_size": 64`, `"hidden_size": 16000000`, "but config.json implies"},
		{"bert", manifest.Config, `"intermediate_size": 64`, `"intermediate_size": 16000000`, "but config.json implies"},
		{"bert", "model.safetensors", "", "", "cut off"},
		{"bert-dense", "2_Dense/config.json", "Tanh", "ReLU", "other than Tanh"},
		{"f16", "vocab.txt", "[MASK]\n", "[MASK]\nuna_di_troppo\n", "501 tokens, but the model has only 500 embedding rows"},
	} {
		_, err := Open(edited(t, c.model, c.file, c.old, c.replacement), Options{})
		assert.ErrorContains(t, err, c.want)
	}
	_, err := Open(filepath.Join(t.TempDir(), "nowhere"), Options{})
	assert.ErrorContains(t, err, "not a model's folder")
}

func TestTransformerInASubfolder(t *testing.T) {
	folder := edited(t, "unigram", manifest.Modules, `"path": ""`, `"path": "0_Transformer"`)
	require.NoError(t, os.Rename(testmodels.Copy(t, "unigram"), filepath.Join(folder, "0_Transformer")))
	require.NoError(t, os.Remove(filepath.Join(folder, "model.safetensors")))
	assertMatchesPyTorch(t, open(t, folder, Options{}), "unigram")
}

func TestDamagedWeights(t *testing.T) {
	folder := testmodels.Copy(t, "bert")
	path := filepath.Join(folder, "model.safetensors")
	content, err := os.ReadFile(path)
	require.NoError(t, err)

	copy(content[len(content)*3/4:], bytes.Repeat([]byte{0xff}, 8))
	require.NoError(t, os.WriteFile(path, content, 0o600))
	_, err = Open(folder, Options{})
	assert.ErrorContains(t, err, "NaN")

	folder = testmodels.Copy(t, "bert")
	m := open(t, folder, Options{})
	require.NoError(t, os.Truncate(filepath.Join(folder, "model.safetensors"), 100))
	_, err = m.Encode(t.Context(), []string{"museo"})
	assert.ErrorContains(t, err, "cut off")
}

func TestHash(t *testing.T) {
	hash := func(folder string) string {
		sum, err := open(t, folder, Options{}).Hash()
		require.NoError(t, err)
		return sum
	}
	content, err := os.ReadFile(filepath.Join(testmodels.Folder(t, "bert"), "model.safetensors"))
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(content)), hash(testmodels.Folder(t, "bert")))
	assert.NotEqual(t, hash(testmodels.Folder(t, "bert-dense")), hash(edited(t, "bert-dense", "2_Dense/model.safetensors", `"pt"`, `"np"`)))
}
