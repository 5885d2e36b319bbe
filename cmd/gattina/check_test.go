package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckTable(t *testing.T) {
	for name, args := range map[string][]string{
		"check_file":     {"../../examples/news-b.jsonl"},
		"check_headline": {"--headline", "Museo: 650 reperti, parla Bellanti", "--article", articleFile, "--lang", "it"},
	} {
		o := execute(t, append([]string{"check"}, args...)...)
		assert.Equal(t, 1, o.status, o.stderr)
		golden(t, name, o.stdout)
	}
}

func TestOnlyFactsChangeTheStatus(t *testing.T) {
	assert.Equal(t, "No findings.\n", succeed(t, "check", "--headline", "Riapre il museo con 550 reperti", "--article", articleFile))
	assert.Contains(t, succeed(t, "check", "--headline", "Incredibile, il museo non riapre", "--article", articleFile), "doubt/negation")
	succeed(t, "check", "--headline", "Riapre il museo con 650 reperti", "--article", articleFile, "--ignore", "colon,number")
	assert.Equal(t, 1, execute(t, "check", "--headline", "Riapre il museo con 650 reperti", "--article", articleFile, "--format", "jsonl").status)
}

func TestCheckRows(t *testing.T) {
	input := `{"id":"a","candidate":"Citt&agrave; in festa per 650 operai","text":"Tornano 550 operai."}
{"id":"b","candidate":"Il museo riapre","text":null}
{"id":"c","candidate":null,"error":"timeout","text":"Tornano 550 operai."}
`
	o := executeWith(t, input, "check", "-", "--format", "jsonl")
	require.Zero(t, o.status, o.stderr)
	rows := jsonRows(t, o.stdout)
	require.Len(t, rows, 3)
	assert.Equal(t, "Città in festa per 650 operai", rows[0]["judged"])
	assert.Equal(t, map[string]any{"text": "650", "start": 19.0, "end": 22.0}, rows[0]["findings"].([]any)[0].(map[string]any)["span"])
	assert.Equal(t, []any{}, rows[1]["findings"])
	assert.Equal(t, "no_article", rows[1]["notes"].([]any)[0].(map[string]any)["code"])
	assert.NotContains(t, rows[2], "findings")
	assert.Contains(t, o.stderr, "Failed, and not checked: 1 of 3 rows")
	assert.Equal(t, o.stdout, executeWith(t, o.stdout, "check", "-", "--format", "jsonl").stdout, "our output is input")
}

func TestCheckKeepsEscapeCodesFromTheTerminal(t *testing.T) {
	article := tempFile(t, "article.txt", "Tornano \x1b[31m 550 operai.")
	assert.NotContains(t, succeed(t, "check", "--headline", "\x1b[2J Tornano 650 operai!", "--article", article), "\x1b")
}

func TestCheckAliasesAndStyle(t *testing.T) {
	nickname := []string{"check", "--headline", "Il museo riapre, parla la Zarina", "--article", articleFile}
	assert.Equal(t, 1, execute(t, nickname...).status)
	aliases := tempFile(t, "aliases.txt", "\ufeffla Zarina; Bellandi\r\n")
	succeed(t, append(nickname, "--aliases", aliases)...)

	labelled := []string{"check", "--headline", "Cultura: il museo riapre"}
	assert.Contains(t, succeed(t, labelled...), "style/colon")
	titles := strings.Repeat("Clima: il ghiacciaio arretra ancora\n", 20)
	style := tempFile(t, "titles.csv", "titolo\n"+titles)
	assert.NotContains(t, succeed(t, append(labelled, "--style-from", style)...), "style/colon")
	mapped := tempFile(t, "mapped.csv", "occhiello\n"+titles)
	assert.NotContains(t, succeed(t, "check", mapped, "--column", "title=occhiello", "--style-from", mapped), "style/colon")
	assert.NotContains(t, succeed(t, "check", mapped, "--column", "title=occhiello", "--style-from", style), "style/colon")

	refuse(t, "too few titles", append(labelled, "--style-from", tempFile(t, "few.csv", "titolo\nRiapre il museo\n"))...)
	refuse(t, "titles.csv", append(labelled, "--style-from", style, "--out", style)...)
	refuse(t, "aliases.txt: line 1", append(labelled, "--aliases", tempFile(t, "aliases.txt", "Zarina"))...)
	refuse(t, "choose among number, name", append(labelled, "--ignore", "numbers")...)
}
