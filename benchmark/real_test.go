package benchmark

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/dataset"
	"gattina/internal/testenv"
	"gattina/llm"
)

// docs/benchmark.md has the commands that start the servers.
func TestRealServers(t *testing.T) {
	ollama, llamaServer := os.Getenv("GATTINA_TEST_OLLAMA"), os.Getenv("GATTINA_TEST_LLAMA_SERVER")
	if ollama == "" || llamaServer == "" {
		t.Skip("set GATTINA_TEST_OLLAMA and GATTINA_TEST_LLAMA_SERVER to the addresses of the two servers")
	}
	const articles, words = 20, 60 // Few words, for a server on one CPU thread.
	sample := Sample(dataset.Read(dataset.Options{}, testenv.Data(t, "it_articles.jsonl.gz")), articles, 0)
	openings := func(yield func(dataset.Row, error) bool) {
		for row, err := range sample {
			all := strings.Fields(row.Text)
			if row.Text = strings.Join(all[:min(words, len(all))], " "); !yield(row, err) {
				return
			}
		}
	}
	// So small a model does not stop by itself.
	const brief = `{"stop":["\n",". "],"repeat_penalty":1.3}`
	var runs []string
	for name, opts := range map[string]llm.Options{
		"ollama":       {BaseURL: ollama, Settings: llm.Settings{API: llm.Ollama, Model: "smollm2", Extra: []byte(`{"options":` + brief + `}`)}},
		"llama-server": {BaseURL: llamaServer, Settings: llm.Settings{Model: "smollm2", Extra: []byte(brief)}},
	} {
		client, err := llm.New(opts)
		require.NoError(t, err)
		path := filepath.Join(t.ArtifactDir(), name+".jsonl")
		tally, err := Generate(t.Context(), client, openings, path, GenerateOptions{Name: name, Concurrency: 1})
		require.NoError(t, err)
		assert.Equal(t, Tally{Generated: articles}, tally, name)
		runs = append(runs, path)
	}

	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin})
	require.NoError(t, err)
	defer judge.Close()
	c, err := Compare(t.Context(), judge, dataset.Read(dataset.Options{}, runs...), CompareOptions{})
	require.NoError(t, err)
	t.Log("\n" + c.Markdown())
	assert.Equal(t, articles, c.Shared)
	assert.Len(t, c.Models, 2)
	assert.Len(t, c.Tests, 1)
	assert.Len(t, c.Controls, 3)
}
