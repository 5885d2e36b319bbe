package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/model/manifest"
	"gattina/internal/testmodels"
)

func TestRefusedFolders(t *testing.T) {
	const pooling, transformer = "1_Pooling/config.json", "sentence_bert_config.json"
	for _, c := range []struct{ model, file, old, replacement, want string }{
		{"bert", pooling, "", `{"pooling_mode": "median"}`, `["median"] is not supported`},
		{"bert", pooling, "", `{"pooling_mode": ["cls", "mean"]}`, `["cls" "mean"] is not supported`},
		{"bert", pooling, `max_tokens": false`, `max_tokens": true`, `"max_tokens"`},
		{"bert", pooling, "", "{", "config.json: unexpected end"},
		{"bert", manifest.Modules, "models.Pooling", "models.LSTM", `"sentence_transformers.models.LSTM", is not supported`},
		{"bert", manifest.Modules, "sentence_transformers.models.Pooling", "mine.Pooling", `"mine.Pooling", is not supported`},
		{"bert", manifest.Modules, "1_Pooling", "../1_Pooling", "outside the folder"},
		{"bert", manifest.Modules, "", "[]", "needs a Transformer and a Pooling"},
		{"bert", transformer, "512", "2", "no room for text"},
		{"bert", transformer, "", `{"tokenizer_args": {"do_lower_case": false}}`, "tokenizer_args"},
		{"bert", transformer, "", `{"config_args": {"num_hidden_layers": 1}}`, "config_args.num_hidden_layers"},
		{"bert", transformer, "", `{"config_kwargs": {"layer_norm_eps": 1}}`, "config_kwargs.layer_norm_eps"},
		{"bert", transformer, "", `{"model_args": {"variant": "old"}}`, "model_args.variant"},
		{"bert", transformer, "", `{"tokenizer_name_or_path": "other"}`, "tokenizer_name_or_path"},
		{"bert", transformer, "", `{"transformer_task": "fill-mask"}`, "transformer_task"},
		{"bert", transformer, "", `{"module_output_name": "sentence_embedding"}`, "module_output_name"},
		{"bert", transformer, "", `{"modality_config": {"text": {"method_output_name": "pooler_output"}}}`, "modality_config"},
		{"bert-dense", "2_Dense/config.json", "{", `{"module_input_name": "token_embeddings",`, "module_input_name"},
		{"bert-dense", "2_Dense/config.json", "{", `{"module_output_name": "scores",`, "module_output_name"},
		{"bert-cls", "2_Normalize/config.json", "", `{"module_input_name": "token_embeddings"}`, "module_input_name"},
		{"bert", manifest.Settings, "", `{"model_type": "SparseEncoder"}`, "not a sentence encoder"},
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
		_, err := Open(testmodels.Edited(t, c.model, c.file, c.old, c.replacement), Options{})
		assert.ErrorContains(t, err, c.want)
	}
	_, err := Open(filepath.Join(t.TempDir(), "nowhere"), Options{})
	assert.ErrorContains(t, err, "not a model's folder")
}

func TestTransformerInASubfolder(t *testing.T) {
	folder := testmodels.Edited(t, "unigram", manifest.Modules, `"path": ""`, `"path": "0_Transformer"`)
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
	assert.NotEqual(t, hash(testmodels.Folder(t, "bert-dense")), hash(testmodels.Edited(t, "bert-dense", "2_Dense/model.safetensors", `"pt"`, `"np"`)))
}

func TestTheLengthLimitIsFoundUnderItsOlderNames(t *testing.T) {
	for _, name := range manifest.TransformerSettings[1:] {
		folder := testmodels.Edited(t, "bert", name, "", `{"max_seq_length": 16, "model_args": {"trust_remote_code": true}}`)
		assert.Equal(t, 510, open(t, folder, Options{}).MaxTokens(), "the first name wins")
		require.NoError(t, os.Remove(filepath.Join(folder, manifest.TransformerSettings[0])))
		assert.Equal(t, 14, open(t, folder, Options{}).MaxTokens(), name)
	}
	for config, want := range map[string]int{`{"max_len": 16}`: 14, `{"max_len": 16, "model_max_length": 32}`: 30} {
		assert.Equal(t, want, open(t, testmodels.Edited(t, "f16", "tokenizer_config.json", "", config), Options{}).MaxTokens(), config)
	}
}

// shard replaces a folder's model.safetensors with two files and their list, as transformers writes them.
func shard(t *testing.T, folder string) {
	whole := filepath.Join(folder, "model.safetensors")
	content, err := os.ReadFile(whole)
	require.NoError(t, err)
	require.NoError(t, os.Remove(whole))
	start := 8 + binary.LittleEndian.Uint64(content)
	var tensors map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(content[8:start], &tensors))
	delete(tensors, "__metadata__")

	fileOf := map[string]string{}
	for names := range slices.Chunk(slices.Sorted(maps.Keys(tensors)), len(tensors)/2+1) {
		file, part := fmt.Sprintf("model-%d.safetensors", len(fileOf)), map[string]json.RawMessage{}
		for _, name := range names {
			fileOf[name], part[name] = file, tensors[name]
		}
		header, err := json.Marshal(part)
		require.NoError(t, err)
		length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
		require.NoError(t, os.WriteFile(filepath.Join(folder, file), slices.Concat(length, header, content[start:]), 0o600))
	}
	list, err := json.Marshal(map[string]any{"weight_map": fileOf})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(whole+".index.json", list, 0o600))
}

func TestShardedWeights(t *testing.T) {
	folder := testmodels.Copy(t, "bert")
	shard(t, folder)
	assertMatchesPyTorch(t, open(t, folder, Options{}), "bert")

	for list, want := range map[string]string{
		`{"weight_map": {"a": "model-0.safetensors", "b": "lost.safetensors"}}`: "lost.safetensors",
		`{"weight_map": {"a": "../model.safetensors"}}`:                         "outside the folder",
		`{}`: "names no file",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "model.safetensors.index.json"), []byte(list), 0o600))
		_, err := Open(folder, Options{})
		assert.ErrorContains(t, err, want)
	}
}
