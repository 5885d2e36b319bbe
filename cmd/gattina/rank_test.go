package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

const trueHeadline, falseHeadline = "Riapre il museo del mare con 550 reperti", "Riapre il museo del mare con 650 reperti"

func TestRankHeadlines(t *testing.T) {
	args := []string{"rank", "--profile", "builtin", "--article", articleFile, falseHeadline, trueHeadline}
	assert.Regexp(t, `^ 1\. `+trueHeadline+`\n +quality 0\.\d+  facts 0\.\d+.*\n\n 2\. `+falseHeadline+`\n.*\n +fact/number \[650\](?s:.*)Profile: builtin`, succeed(t, args...))

	rows := jsonRows(t, succeed(t, append(args, "--format", "jsonl")...))
	require.Len(t, rows, 2)
	assert.Equal(t, []any{1.0, trueHeadline, "2", []any{}}, []any{rows[0]["rank"], rows[0]["candidate"], rows[0]["id"], rows[0]["findings"]})

	out := filepath.Join(t.TempDir(), "ranked.csv")
	succeed(t, append(args, "--out", out)...)
	again := jsonRows(t, succeed(t, "rank", out, "--profile", "builtin", "--format", "jsonl"))
	assert.Equal(t, rows[1]["scores"], again[1]["scores"], "the place is not read back as a score")
}

func TestRankAFile(t *testing.T) {
	const file = "text,candidate\n" +
		"La fabbrica assume 550 operai.,La fabbrica assume 650 operai\n" +
		"Il ponte riapre lunedì.,Il ponte riapre lunedì al traffico\n" +
		"La fabbrica assume 550 operai.,La fabbrica assume operai\n" +
		",Senza articolo\n"
	o := execute(t, "rank", tempFile(t, "ideas.csv", file), "--profile", "builtin", "--format", "jsonl")
	var got [][]any
	for _, row := range jsonRows(t, o.stdout) {
		got = append(got, []any{row["id"], row["rank"], row["error"] != nil})
	}
	assert.Equal(t, [][]any{{"3", 1.0, false}, {"1", 2.0, false}, {"2", 1.0, false}, {"4", 1.0, true}}, got)
	assert.Equal(t, 1, o.status)
	assert.Contains(t, o.stderr, "1 of 4 rows")
}

func TestRankUnderPaperNeedsNoOtherModel(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	got := succeed(t, "rank", "--profile", "paper", "--ha", testmodels.Folder(t, "paper-ha"), "--ns", testmodels.Folder(t, "one-logit"),
		"--lang", "it", "--article", articleFile, falseHeadline, trueHeadline)
	assert.Regexp(t, `^ 1\. `+trueHeadline+`\n +ha 0\.\d+  ns (?s:.*)fact/number .*l'articolo`, got)
}

func TestRankRefusals(t *testing.T) {
	refuse(t, "name their article with --article", "rank", trueHeadline)
	refuse(t, "give the headlines", "rank", "--article", articleFile)
	refuse(t, "not UTF-8", "rank", "--article", articleFile, "Citt\xe0")
	refuse(t, "pezzetto", "rank", tempFile(t, "a.csv", "candidate,pezzetto\na,b\n"))
}
