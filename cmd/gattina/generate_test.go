package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

func generateArgs(server *llmtest.Server, input, out string, more ...string) []string {
	return append([]string{"generate", input, "--model", "m", "--base-url", server.URL, "--out", out}, more...)
}

func runRows(t *testing.T, path string) []map[string]any {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return jsonRows(t, string(data))
}

func TestGenerateGrowsFromASample(t *testing.T) {
	for _, api := range []string{"openai", "ollama"} {
		server, out := llmtest.Start(t, nil), filepath.Join(t.TempDir(), "run.jsonl")
		args := generateArgs(server, newsFile, out, "--api", api)
		succeed(t, append(args, "--sample", "5")...)
		assert.Contains(t, strings.Join(strings.Fields(succeed(t, args...)), " "), "7 new headlines, 5 from before, 0 failed")
		assert.Equal(t, 12, server.Requests())
		refuse(t, "max_tokens 8192, not 9", append(args, "--max-tokens", "9")...)

		scored := jsonRows(t, succeed(t, "score", out, "--metrics", "rouge_l", "--format", "jsonl"))
		require.Len(t, scored, 12)
		assert.Equal(t, "m", scored[0]["model"])
		assert.Equal(t, "Titolo: "+scored[0]["candidate"].(string), scored[0]["reply"])
	}
}

func TestGenerateDryRunShowsWhatIsSent(t *testing.T) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: r.Prompt} })
	out := filepath.Join(t.TempDir(), "run.jsonl")
	args := generateArgs(server, newsFile, out, "--sample", "1", "--seed", "3",
		"--template", tempFile(t, "t.txt", "\ufeffCome:\r\n{titles}\r\n{article}\r\n"), "--titles", tempFile(t, "titles.txt", "Più sole\r\n\r\n"))
	shown := jsonRows(t, succeed(t, append(args, "--dry-run")...))
	assert.Zero(t, server.Requests())
	assert.NoFileExists(t, out)

	succeed(t, args...)
	row := runRows(t, out)[0]
	assert.Equal(t, "Come:\nPiù sole\n"+row["text"].(string), row["reply"])
	assert.Equal(t, row["reply"], shown[0]["prompt"])
}

func TestGenerateShardsAddUpToTheSample(t *testing.T) {
	prompts := func(more ...string) []map[string]any {
		return jsonRows(t, succeed(t, append([]string{"generate", newsFile, "--dry-run", "--sample", "7"}, more...)...))
	}
	assert.ElementsMatch(t, prompts(), append(prompts("--shard", "1/2"), prompts("--shard", "2/2")...))
}

func TestGenerateExitsWith2OnAFailedRow(t *testing.T) {
	t.Setenv("GATTINA_API_KEY", "sk-SECRET")
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.N == 3 {
			return llmtest.Reply{Status: 400, Body: "bad " + r.Header.Get("Authorization")}
		}
		return llmtest.Headline(r)
	})
	out := filepath.Join(t.TempDir(), "run.jsonl")
	refuse(t, "1 row failed", generateArgs(server, newsFile, out)...)
	assert.Contains(t, fmt.Sprint(runRows(t, out)), "bad Bearer [hidden]")
	succeed(t, generateArgs(server, newsFile, out)...)
	assert.Len(t, runRows(t, out), 12)
	assert.NotContains(t, fmt.Sprint(runRows(t, out)), "[hidden]")
	assert.Equal(t, 13, server.Requests())
}

func TestGenerateDropsOnlyADefault(t *testing.T) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.Fields["temperature"] != nil {
			return llmtest.Reply{Status: 400, Body: `{"error":{"message":"temperature is deprecated for this model."}}`}
		}
		return llmtest.Headline(r)
	})
	args := generateArgs(server, newsFile, filepath.Join(t.TempDir(), "run.jsonl"))
	refuse(t, `{"temperature":null}`, append(args, "--temperature", "0")...)
	o := execute(t, args...)
	assert.Zero(t, o.status)
	assert.Contains(t, o.stderr, "temperature")
}

func TestGenerateTellsOfAnEditedArticle(t *testing.T) {
	server, out := llmtest.Start(t, nil), filepath.Join(t.TempDir(), "run.jsonl")
	succeed(t, generateArgs(server, tempFile(t, "in.jsonl", `{"text":"Riapre il mueso"}`), out)...)
	args := generateArgs(server, tempFile(t, "in.jsonl", `{"text":"Riapre il museo"}`), out)
	assert.Contains(t, execute(t, args...).stderr, "--prune")
	refuse(t, "whole input", append(args, "--prune", "--sample", "1")...)
	assert.Contains(t, succeed(t, append(args, "--prune")...), "Dropped 1 row")
	assert.Len(t, runRows(t, out), 1)
}

func TestGenerateRefuses(t *testing.T) {
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Status: 401} })
	input, out := tempFile(t, "in.jsonl", `{"text":"Un articolo"}`), filepath.Join(t.TempDir(), "run.jsonl")
	refuse(t, "--model and --base-url", "generate", input)
	refuse(t, "--out", generateArgs(server, input, "")...)
	refuse(t, "is an input", generateArgs(server, input, input)...)
	refuse(t, "JSON Lines", generateArgs(server, input, out+".csv")...)
	refuse(t, "no article column", generateArgs(server, tempFile(t, "in.csv", "title\nUno\n"), out)...)
	refuse(t, "{article}", generateArgs(server, input, out, "--template", articleFile)...)
	refuse(t, "--sample", generateArgs(server, input, out, "--sample", "0")...)
	refuse(t, "without {titles}", generateArgs(server, input, out, "--examples", "0")...)
	assert.Zero(t, server.Requests())
	refuse(t, "401", generateArgs(server, newsFile, out)...)
	assert.LessOrEqual(t, server.Requests(), 4)
}

// TestGenerateSurvivesKills kills a real process 20 times, while a fifth of its requests fail and are retried.
func TestGenerateSurvivesKills(t *testing.T) {
	const variable, articles = "GATTINA_TEST_CHILD_ARGS", 400
	if args := os.Getenv(variable); args != "" {
		os.Exit(run(t.Context(), strings.Split(args, "\n"), nil, os.Stdout, os.Stderr))
	}
	var input strings.Builder
	for i := range articles {
		fmt.Fprintf(&input, `{"text":"Articolo %d. %s"}`+"\n", i, strings.Repeat("La città cambia. ", 60))
	}
	// Each child gets a few answers, and then none until it is killed.
	var answersLeft atomic.Int32
	due := make(chan struct{}, 1)
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if left := answersLeft.Add(-1); left == 0 {
			due <- struct{}{}
		} else if left < 0 {
			<-r.Context().Done()
		}
		if r.N%5 == 0 && answersLeft.Load() < articles {
			return llmtest.Reply{Status: 400}
		}
		return llmtest.Reply{Text: fmt.Sprint("Risposta ", r.N)}
	})
	out := filepath.Join(t.TempDir(), "run.jsonl")
	args := generateArgs(server, tempFile(t, "in.jsonl", input.String()), out)

	finished := map[any]any{}
	inspect := func() {
		data, err := os.ReadFile(out)
		require.NoError(t, err)
		now := map[any]any{}
		for _, row := range jsonRows(t, string(data[:bytes.LastIndexByte(data, '\n')+1])) {
			require.NotContains(t, now, row["id"], "a row is doubled")
			now[row["id"]] = row["candidate"]
		}
		for id, candidate := range finished {
			if candidate != nil {
				require.Equal(t, candidate, now[id], "a success is lost or replaced")
			}
		}
		finished = now
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		answersLeft.Store(5 + random.Int32N(15))
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestGenerateSurvivesKills$")
		child.Env = append(os.Environ(), variable+"="+strings.Join(args, "\n"))
		if err := child.Start(); err != nil {
			t.Skip("cannot start this binary again, as under emulation:", err)
		}
		exited := make(chan error, 1)
		go func() { exited <- child.Wait() }()
		select {
		case <-due:
		case err := <-exited:
			t.Fatal("the child ended by itself:", err)
		}
		time.Sleep(time.Duration(random.IntN(1000)) * time.Microsecond)
		require.NoError(t, child.Process.Kill())
		require.Error(t, <-exited)
		inspect()
	}
	require.NotEmpty(t, finished)
	answersLeft.Store(10 * articles)
	succeed(t, args...)
	inspect()
	assert.Len(t, finished, articles)
	assert.NotContains(t, fmt.Sprint(finished), "<nil>")
}
