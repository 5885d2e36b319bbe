package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

// The article is fictional.
const (
	lawsuit         = "Il sindaco Maltesi ha denunciato Serrani per diffamazione."
	soundHeadline   = "Il sindaco ha denunciato Serrani"
	swappedHeadline = "Serrani ha denunciato il sindaco"
	oddHeadline     = "Il sindaco e Serrani, la diffamazione"
)

// startReader starts a server that reads the three headlines above, and otherwise writes them in turn.
// It returns the flags that name it, too.
func startReader(t *testing.T) (*llmtest.Server, []string) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.Fields["model"] != "lettore" {
			return llmtest.Reply{Text: []string{oddHeadline, swappedHeadline, soundHeadline}[r.N%3]}
		}
		assert.EqualValues(t, 0, r.Fields["temperature"])
		switch {
		case strings.Contains(r.Prompt, oddHeadline):
			return llmtest.Reply{Text: "Non saprei."}
		case strings.Contains(r.Prompt, swappedHeadline):
			return llmtest.Reply{Text: `{"errors":[{"span":"Serrani","kind":"role","verdict":"contradicted","evidence":"` + lawsuit + `"}]}`}
		}
		return llmtest.Reply{Text: `{"evidence":"` + lawsuit + `","errors":[]}`}
	})
	return server, []string{"--profile", "builtin", "--reader", "lettore", "--base-url", server.URL, "--reader-cache", t.TempDir()}
}

func lawsuitFile(t *testing.T, name string, headlines ...string) string {
	var rows strings.Builder
	for i, headline := range headlines {
		fmt.Fprintf(&rows, `{"text":"%s Udienza %d.","candidate":%q}`+"\n", lawsuit, i, headline)
	}
	return tempFile(t, name, rows.String())
}

func TestReaderOnScoreAndCheck(t *testing.T) {
	server, flags := startReader(t)
	file := lawsuitFile(t, "in.jsonl", soundHeadline, swappedHeadline, oddHeadline)
	rows := jsonRows(t, execute(t, append([]string{"score", file, "--format", "jsonl"}, flags...)...).stdout)
	require.Len(t, rows, 3)
	assert.Contains(t, rows[0]["signature"], "facts:llm/lettore@")
	assert.Contains(t, fmt.Sprint(rows[1]["findings"]), `the article contradicts "Serrani"`)
	assert.Contains(t, rows[2]["error"], "cannot be used")
	assert.Empty(t, rows[2]["scores"])
	assert.Equal(t, 1, execute(t, append([]string{"score", file, "--min", "facts=0"}, flags...)...).status, "a failed row fails a gate")
	assert.Equal(t, 4, server.Requests(), "only the unusable reply is asked for again")

	for headline, status := range map[string]int{soundHeadline: 0, swappedHeadline: 1, oddHeadline: 1} {
		o := execute(t, append([]string{"check", lawsuitFile(t, "in.jsonl", headline)}, flags...)...)
		assert.Equal(t, status, o.status, headline)
	}
}

func TestReaderOnCompare(t *testing.T) {
	_, flags := startReader(t)
	honest, liar := lawsuitFile(t, "honest.jsonl", soundHeadline, soundHeadline), lawsuitFile(t, "liar.jsonl", swappedHeadline, swappedHeadline)
	rows := jsonRows(t, succeed(t, append([]string{"compare", liar, honest, "--format", "jsonl"}, flags...)...))
	assert.Equal(t, "honest", rows[0]["model"])
	assert.Contains(t, rows[0]["signature"], "llm/lettore")

	scored := filepath.Join(t.TempDir(), "scored.jsonl")
	succeed(t, "score", liar, honest, "--profile", "builtin", "--out", scored)
	refuse(t, "--rescore", append([]string{"compare", scored}, flags...)...)
	assert.Equal(t, 1, execute(t, append([]string{"check", scored}, flags...)...).status)
	assert.Contains(t, succeed(t, append([]string{"score", scored, "--format", "jsonl"}, flags...)...), "llm/lettore")
}

func TestReaderFlagsGoTogether(t *testing.T) {
	refuse(t, "--base-url", "score", newsFile, "--reader", "m")
	refuse(t, "--reader", "check", newsFile, "--base-url", "http://localhost")
}

func TestReaderOnRankAndSuggest(t *testing.T) {
	article := tempFile(t, "article.txt", lawsuit)
	for _, command := range [][]string{
		{"rank", oddHeadline, swappedHeadline, soundHeadline},
		{"suggest", "--model", "autore", "--count", "3"},
	} {
		_, flags := startReader(t)
		o := execute(t, slices.Concat(command, []string{"--article", article, "--format", "jsonl"}, flags)...)
		rows := jsonRows(t, o.stdout)
		require.Len(t, rows, 3, o.stderr)
		assert.Equal(t, []any{soundHeadline, swappedHeadline}, []any{rows[0]["candidate"], rows[1]["candidate"]}, command[0])
		assert.Contains(t, rows[2]["error"], "cannot be used", command[0])
	}
}
