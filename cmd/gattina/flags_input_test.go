package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/llmtest"
)

func TestTypedValuesAreNeverDroppedOrGarbled(t *testing.T) {
	for _, flag := range []string{"--reference", "--headline", "--article", "--out", "--encoding"} {
		refuse(t, "given twice", "score", flag, "a", flag, "b")
	}
	for command, flags := range map[string][]string{
		"check": {"--aliases", "--style-from", "--html"}, "compare": {"--out", "--html"},
		"generate": {"--out", "--template", "--titles", "--system", "--extra"},
	} {
		for _, flag := range flags {
			refuse(t, "given twice", command, flag, "a", flag, "b")
		}
	}
	refuse(t, "not UTF-8", "suggest", "--article", articleFile, "--model", "m", "--base-url", llmtest.Start(t, nil).URL, "--system", "Citt\xe0")
	refuse(t, `"Citt\xe0" is not UTF-8`, "score", "--profile", "builtin", "--headline", "Citt\xe0")
	refuse(t, "not UTF-8", "score", "--profile", "builtin", "--headline", "a", "--reference", "Citt\xe0")
}

func TestOneEncodingFlagLeavesUTF8Alone(t *testing.T) {
	excel, utf8 := tempFile(t, "excel.csv", "candidate\nCitt\xe0\n"), tempFile(t, "utf8.jsonl", `{"candidate":"Città"}`)
	rows := jsonRows(t, succeed(t, "score", excel, utf8, "--encoding", "windows-1252", "--profile", "builtin", "--format", "jsonl"))
	assert.Equal(t, []any{"Città", "Città"}, []any{rows[0]["judged"], rows[1]["judged"]})
}

func TestWhatIsLeftOutIsCountedAndFailsNoGate(t *testing.T) {
	const attachment = `{"type":"attachment","title":{"rendered":"Foto"}}`
	reply := tempFile(t, "reply.json", `[`+attachment+`,`+attachment+`,{"title":{"rendered":"Riapre il museo"},"content":{"rendered":"Il museo riapre."}}]`)
	out := succeed(t, "score", reply, "--profile", "builtin", "--min", "ns=0")
	assert.Contains(t, out, "Left out, as they are not stories: 2 attachments.")
}

func TestAStoryHasTheSameFindingsInEveryFormat(t *testing.T) {
	const headline = "Il museo del mare riapre con 650 reperti"
	article, err := os.ReadFile(articleFile)
	require.NoError(t, err)
	content := "<p>" + strings.ReplaceAll(strings.TrimSpace(string(article)), "\n\n", "</p><p>") + "</p>"
	title, escaped := "<title>"+headline+"</title>", html.EscapeString(content)
	page := tempFile(t, "page.html", "<!doctype html>"+title+`<ul><li><a href="/">Prima pagina</a></ul><div><h1>`+headline+"</h1>"+content+
		`<div><b>Leggi anche</b> <a href="/a">Trovati 650 reperti in un relitto</a></div></div>`)
	findings := func(args ...string) (all []any) {
		o := execute(t, append([]string{"check", "--profile", "builtin", "--format", "jsonl"}, args...)...)
		require.Equal(t, 1, o.status, o.stderr)
		for _, f := range jsonRows(t, o.stdout)[0]["findings"].([]any) {
			f := f.(map[string]any)
			all = append(all, f["group"], f["span"], f["message"], f["evidence"])
		}
		return all
	}
	want := findings("--headline", headline, "--article", articleFile)
	assert.Equal(t, want, findings("--headline", headline, "--article", page))
	for _, file := range []string{
		page, filepath.Dir(page),
		tempFile(t, "feed.rss", "<rss><channel><item>"+title+"<description>"+escaped+"</description></item></channel></rss>"),
		tempFile(t, "feed.atom", `<feed><entry>`+title+`<content type="html">`+escaped+"</content></entry></feed>"),
		tempFile(t, "export.xml", "<rss><channel><item>"+title+"<wp:post_type>post</wp:post_type><content:encoded>"+escaped+"</content:encoded></item></channel></rss>"),
		tempFile(t, "reply.json", fmt.Sprintf(`[{"title":{"rendered":%q},"content":{"rendered":%q}}]`, headline, content)),
	} {
		assert.Equal(t, want, findings(file), file)
	}
}
