package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

func suggestArgs(server *llmtest.Server, more ...string) []string {
	return append([]string{"suggest", "--article", articleFile, "--profile", "builtin", "--model", "m", "--base-url", server.URL}, more...)
}

func TestSuggestMendsAWrongNumber(t *testing.T) {
	const wrong, right = "Riapre il museo del mare con 650 reperti", "Riapre il museo del mare con 550 reperti"
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		assert.Equal(t, 0.8, r.Fields["temperature"])
		if strings.Contains(r.Prompt, wrong) {
			return llmtest.Reply{Text: right}
		}
		return llmtest.Reply{Text: "**" + wrong + "**"}
	})
	assert.Regexp(t, `^ 1\. `+right+`\n +quality 0\.\d+  facts 0\.\d+  ha 0\.\d+  ns 0\.\d+\n\n 2\. `+wrong+`\n.*\n +fact.*650(?s:.*)Profile: builtin`,
		succeed(t, suggestArgs(server, "--feedback", "1")...))
	assert.Equal(t, 10, server.Requests())

	out := filepath.Join(t.TempDir(), "ideas.jsonl")
	succeed(t, suggestArgs(server, "--out", out)...)
	rows := runRows(t, out)
	require.Len(t, rows, 1)
	assert.Equal(t, wrong, rows[0]["candidate"])
	assert.Equal(t, 1, execute(t, "check", out, "--profile", "builtin").status, "check reads the suggestions")
}

func TestSuggestReportsFailures(t *testing.T) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.N == 1 {
			return llmtest.Reply{Text: "Riapre il \x1b[2Jmuseo"}
		}
		return llmtest.Reply{Status: 400}
	})
	o := execute(t, suggestArgs(server)...)
	assert.Zero(t, o.status)
	assert.NotContains(t, o.stdout, "\x1b")
	assert.Contains(t, o.stderr, "4 requests gave no headline")
	refuse(t, "no request gave a headline", suggestArgs(server)...)
	refuse(t, "--article", "suggest", articleFile)
}
