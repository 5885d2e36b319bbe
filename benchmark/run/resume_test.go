package run

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/dataset"
	"gattina/internal/atomicfile"
	"gattina/internal/llmtest"
	"gattina/llm"
)

func (r testRun) ask(server *llmtest.Server, settings llm.Settings, n int) (Tally, error) {
	settings.Model = "m"
	client, err := llm.New(llm.Options{BaseURL: server.URL, Settings: settings})
	require.NoError(r, err)
	return Generate(r.Context(), client, numberedArticles(n), r.path, Options{Concurrency: 1})
}

func TestAReplacedFileLosesNoReply(t *testing.T) {
	for name, replace := range map[string]func(path string) error{
		"by an edited copy": func(path string) error {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			first, _, _ := strings.Cut(string(data), "\n")
			if err := os.WriteFile(path+".new", []byte(first+"\n"), 0o666); err != nil {
				return err
			}
			return os.Rename(path+".new", path)
		},
		"by nothing": os.Remove,
		"in place": func(path string) error {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return os.WriteFile(path, []byte(strings.ReplaceAll(string(data), `"model":`, `"model": `)), 0o666)
		},
	} {
		for _, when := range []int{10, 39} {
			t.Run(fmt.Sprint(name, when), func(t *testing.T) {
				r := newTestRun(t)
				var paid atomic.Int32
				_, err := Generate(t.Context(), byNumber(func(n int) (string, error) {
					if paid.Add(1); n == when {
						assert.NoError(t, replace(r.path))
					}
					return "a", nil
				}), numberedArticles(40), r.path, Options{Name: "m", Concurrency: 1})
				require.ErrorContains(t, err, "run.jsonl.rescued")
				assert.EqualValues(t, when+1, paid.Load())
				assert.True(t, Retrying(r.path))

				assert.Equal(t, Tally{Kept: when + 1, Generated: 39 - when}, r.must(saying("b"), 40))
				assert.Len(t, r.outcomes(), 40)
				assert.False(t, Retrying(r.path))
			})
		}
	}
}

func TestOtherOutputsHonourTheLock(t *testing.T) {
	r := newTestRun(t)
	r.must(byNumber(func(int) (string, error) {
		_, err := atomicfile.Create(r.path)
		assert.ErrorContains(t, err, "another run is writing")
		return "a", nil
	}), 1)
	require.NoError(t, os.WriteFile(r.path+".lock", nil, 0o666)) // A kill leaves it.
	out, err := atomicfile.Create(r.path)
	require.NoError(t, err)
	out.Discard()
}

func TestAnEditedArticleIsCountedAndPruned(t *testing.T) {
	r := newTestRun(t)
	r.must(saying("a"), 3)
	edited := func(yield func(dataset.Row, error) bool) {
		for row, err := range numberedArticles(3) {
			row.Text = strings.Replace(row.Text, "Articolo 1", "Articolo corretto 1", 1)
			yield(row, err)
		}
	}
	assertRun := func(prune bool, tally Tally, outcomes ...string) {
		got, err := Generate(t.Context(), saying("b"), edited, r.path, Options{Name: "m", Prune: prune})
		require.NoError(t, err)
		assert.Equal(t, tally, got)
		assert.Equal(t, outcomes, r.outcomes())
	}
	assertRun(false, Tally{Kept: 2, Generated: 1, Stale: 1}, "0=a", "1=a", "1=b", "2=a")
	assertRun(true, Tally{Kept: 3, Stale: 1}, "0=a", "1=b", "2=a")

	_, err := Generate(t.Context(), saying("b"), numberedArticles(0), r.path, Options{Name: "m", Prune: true})
	assert.ErrorContains(t, err, "would empty the run")
	assert.Len(t, r.outcomes(), 3)
}

func thinker(r llmtest.Request) llmtest.Reply {
	if r.Fields["max_tokens"].(float64) < 4100 {
		return llmtest.Reply{Body: `{"choices":[{"message":{"content":""},"finish_reason":"length"}]}`}
	}
	return llmtest.Reply{Text: "a"}
}

func TestARunWithNoSuccessTakesOtherSettings(t *testing.T) {
	r, server := newTestRun(t), llmtest.Start(t, thinker)
	tally, err := r.ask(server, llm.Settings{MaxTokens: 256}, 2)
	require.NoError(t, err)
	require.Contains(t, tally.FirstFailure, "allow more tokens")
	_, err = r.ask(server, llm.Settings{}, 2)
	require.NoError(t, err)
	assert.Equal(t, []string{"0=a", "1=a"}, r.outcomes(), "the default leaves room to think")
}

func TestTheRunSaysWhatWasDropped(t *testing.T) {
	r := newTestRun(t)
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.Fields["temperature"] != nil && r.N > 1 {
			return llmtest.Reply{Status: 400, Body: `{"error":{"message":"temperature is deprecated for this model."}}`}
		}
		return llmtest.Reply{Text: "a"}
	})
	for _, n := range []int{3, 5} {
		tally, err := r.ask(server, llm.Settings{}, n)
		require.NoError(t, err)
		assert.Equal(t, "temperature", tally.Dropped)
		assert.Equal(t, n+1, server.Requests())
	}
	assert.Equal(t, 4, strings.Count(string(r.bytes()), `"dropped":["temperature"]`))
	assert.Equal(t, 1, strings.Count(string(r.bytes()), `"temperature":0`))
	_, err := r.ask(server, llm.Settings{Temperature: 0.5}, 6)
	assert.ErrorContains(t, err, "not 0.5")
}

// The first release wrote begun-v1.jsonl from begun-input.jsonl, whose articles are fictional. Its third row failed.
func TestARunOfTheFirstReleaseResumes(t *testing.T) {
	r := newTestRun(t)
	begun, err := os.ReadFile(filepath.Join("testdata", "begun-v1.jsonl"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(r.path, begun, 0o666))
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: fmt.Sprint(r.Fields["max_tokens"])} })
	client, err := llm.New(llm.Options{BaseURL: server.URL, Settings: llm.Settings{Model: "m"}})
	require.NoError(t, err)
	tally, err := Generate(t.Context(), client, dataset.Read(dataset.Options{}, "testdata/begun-input.jsonl"), r.path, Options{})
	require.NoError(t, err)
	assert.Equal(t, Tally{Kept: 3, Generated: 1}, tally)
	assert.Equal(t, []string{"1=Un titolo", "2=Un titolo", "3=256", "4=Un titolo"}, r.outcomes())
	assert.Equal(t, llm.DefaultMaxTokens, client.Settings().MaxTokens, "the client's other runs are not affected")
}
