package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkArgs leaves out the kind of finding that only a model makes, so that these tests outlive new models.
func checkArgs(args ...string) []string {
	return append([]string{"check", "--profile", "builtin", "--ignore", "unsupported,clickbait"}, args...)
}

func checkStatus(t *testing.T, args ...string) int {
	t.Helper()
	o := execute(t, checkArgs(args...)...)
	require.NotEqual(t, 2, o.status, o.stderr)
	return o.status
}

// The article is short, since a contradiction is a fact at any length.
const (
	factory  = "La cartiera riapre a marzo. Tornano al lavoro 550 operai."
	cleanRow = `{"id":"ok","candidate":"Tornano al lavoro 550 operai","text":"` + factory + `"}` + "\n"
)

func TestCheckPrintsFindingsAndCounts(t *testing.T) {
	file := tempFile(t, "run.jsonl", cleanRow+`{"id":"b","candidate":"Incredibile, tornano al lavoro 650 operai","text":"`+factory+`"}`)
	o := execute(t, checkArgs(file)...)
	assert.Equal(t, 1, o.status)
	assert.Regexp(t, `run.jsonl:2 \(b\)\nIncredibile, tornano al lavoro 650 operai\n  fact/number \[650\]: .*550.*\n    > Tornano al lavoro 550 operai.\n  style/hype`, o.stdout)
	assert.Regexp(t, `model +rows +with fact +with doubt +with style +clean\nrun +2 +1 +0 +1 +1\n$`, o.stdout)
	assert.Equal(t, "No findings.\n", succeed(t, checkArgs("--headline", "Riapre il museo con 550 reperti", "--article", articleFile)...))
}

func TestFailOn(t *testing.T) {
	article := tempFile(t, "a.txt", factory+" Il ministro potrebbe chiudere il porto.")
	for headline, want := range map[string][3]int{
		"Tornano al lavoro 650 operai":              {1, 1, 1},
		"Il ministro chiude il porto":               {0, 1, 1},
		"Incredibile, tornano al lavoro 550 operai": {0, 0, 1},
		"Tornano al lavoro 550 operai":              {0, 0, 0},
	} {
		args := []string{"--headline", headline, "--article", article}
		assert.Equal(t, want[0], checkStatus(t, args...), headline)
		for i, group := range []string{"fact", "doubt", "style"} {
			assert.Equal(t, want[i], checkStatus(t, append(args, "--fail-on", group, "--format", "jsonl")...), "%s: %s", group, headline)
		}
	}
	succeed(t, checkArgs("--headline", "Riapre il museo con 650 reperti", "--article", articleFile, "--ignore", "colon,number")...)
	refuse(t, "choose one of fact, doubt, style", "check", newsFile, "--fail-on", "never")
}

func TestWhatWasNotCheckedNeverPasses(t *testing.T) {
	assert.Zero(t, checkStatus(t, tempFile(t, "a.jsonl", cleanRow)))
	for row, want := range map[string]string{
		`{"candidate":"","text":"` + factory + `"}`:                                               "fact/empty",
		`{"candidate":null,"text":"` + factory + `"}`:                                             "fact/empty",
		`{"candidate":null,"error":"timeout","text":"` + factory + `"}`:                           "Failed, and not checked: 1 of 2 rows",
		`{"candidate":"La cartiera riapre a marzo","text":null}`:                                  "only the style was checked: 1 of 2 rows",
		`{"candidate":"La cartiera riapre a marzo","text":"<p> … </p><img src=\"a\">"}`:           "only the style was checked: 1 of 2 rows",
		`{"candidate":"La cartiera riapre a marzo","text":"<h1>La cartiera riapre a marzo</h1>"}`: "only the style was checked: 1 of 2 rows",
		`{broken`: "Skipped 1 bad row",
	} {
		o := execute(t, checkArgs(tempFile(t, "a.jsonl", cleanRow+row), "--skip-bad")...)
		assert.Equal(t, 1, o.status, row)
		assert.Contains(t, o.stdout, want, row)
	}

	headline := []string{"--headline", "La cartiera riapre a marzo"}
	for _, article := range []string{tempFile(t, "empty.txt", ""), tempFile(t, "null.txt", "null\n"), tempFile(t, "na.txt", "N/A"), tempFile(t, "blank.txt", " \n<p></p>"), ""} {
		o := execute(t, checkArgs(append(headline, "--article", article)...)...)
		assert.Equal(t, 1, o.status, o.stderr)
		assert.NotContains(t, o.stdout, "No findings")
	}
	assert.Equal(t, 1, checkStatus(t, "--headline", " "))

	run := tempFile(t, "run.jsonl", cleanRow)
	require.NoError(t, os.WriteFile(run+".failed", nil, 0o666))
	assert.Equal(t, 1, checkStatus(t, run), "its failed rows are set aside")
}

func TestStyleNeedsNoArticleAndNoModel(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	titles := tempFile(t, "a.csv", "titolo,pezzo\nLa cartiera riapre con 650 operai,"+factory+"\n")
	refuse(t, `"pezzo"`, "check", titles)
	succeed(t, "check", titles, "--style-only")
	succeed(t, "check", titles, "--style-only", "--column", "text=pezzo")
	assert.Contains(t, succeed(t, "check", "--headline", "La cartiera riapre a marzo"), "only the style was checked")

	o := execute(t, "check", titles, "--style-only", "--max-length", "32", "--fail-on", "style")
	assert.Equal(t, 1, o.status)
	assert.Contains(t, o.stdout, "style/too_long")
	succeed(t, "check", titles, "--style-only", "--max-length", "33", "--fail-on", "style", "--ignore", "clickbait")
	assert.Contains(t, succeed(t, checkArgs("--headline", "Riapre il museo con 550 reperti", "--article", articleFile, "--max-length", "20")...), "style/too_long")
	refuse(t, "1 or more", "check", titles, "--max-length", "0")
}

func TestCheckRows(t *testing.T) {
	input := `{"id":"a","candidate":"Citt&agrave; in festa, tornano al lavoro 650 operai","text":"` + factory + `"}
{"id":"b","candidate":"Il museo riapre sabato","text":null}
{"id":"c","candidate":null,"error":"timeout","text":"Tornano 550 operai."}
`
	args := checkArgs("-", "--format", "jsonl")
	o := executeWith(t, input, args...)
	rows := jsonRows(t, o.stdout)
	require.Len(t, rows, 3)
	assert.Equal(t, "Città in festa, tornano al lavoro 650 operai", rows[0]["judged"])
	assert.Equal(t, map[string]any{"text": "650", "start": 34.0, "end": 37.0, "raw_start": 41.0, "raw_end": 44.0}, rows[0]["findings"].([]any)[0].(map[string]any)["span"])
	assert.Equal(t, []any{}, rows[1]["findings"])
	assert.Equal(t, "no_article", rows[1]["notes"].([]any)[0].(map[string]any)["code"])
	assert.NotContains(t, rows[2], "findings")
	assert.Contains(t, o.stderr, "Failed, and not checked: 1 of 3 rows")
	assert.Equal(t, o.stdout, executeWith(t, o.stdout, args...).stdout, "our output is input")
}

func TestCheckReadsEveryField(t *testing.T) {
	file := tempFile(t, "a.csv", "titolo;occhiello;sommario;catenaccio;seo_title;push;testo\n"+
		"La cartiera riapre a marzo;Lavoro;Tornano al lavoro 550 operai.;Tornano al lavoro 650 operai.;Tornano al lavoro 750 operai;Tornano al lavoro 850 operai;"+factory+"\n")
	o := execute(t, checkArgs(file, "--format", "jsonl")...)
	assert.Equal(t, 1, o.status)
	var facts []string
	for _, f := range jsonRows(t, o.stdout)[0]["findings"].([]any) {
		if f := f.(map[string]any); f["group"] == "fact" {
			facts = append(facts, f["field"].(string)+" "+f["column"].(string)+" "+f["span"].(map[string]any)["text"].(string))
		}
	}
	assert.Equal(t, []string{"standfirst catenaccio 650", "seo_title seo_title 750", "push push 850"}, facts)
	assert.Contains(t, execute(t, checkArgs(file)...).stdout, "\nstandfirst: Tornano al lavoro 650 operai.\n  fact/number")
	assert.Contains(t, execute(t, checkArgs(file, "--format", "csv")...).stdout, "fact number (push): ")
}

func TestCheckWritesAnAudit(t *testing.T) {
	file := tempFile(t, "a.jsonl", cleanRow+`{"candidate":"Tornano al lavoro 650 operai","text":"`+factory+`"}`)
	audit := filepath.Join(t.TempDir(), "audit.html")
	assert.Equal(t, 1, checkStatus(t, file, "--html", audit, "--lang", "it"))
	page, err := os.ReadFile(audit)
	require.NoError(t, err)
	assert.Contains(t, string(page), `Tornano al lavoro <mark class="fact">650</mark> operai`)
	assert.Contains(t, string(page), "probabile errore di fatto: 1 su 2")

	styleAudit := filepath.Join(t.TempDir(), "style.html")
	succeed(t, "check", newsFile, "--style-only", "--html", styleAudit)
	style, err := os.ReadFile(styleAudit)
	require.NoError(t, err)
	assert.Contains(t, string(style), "Only the style was checked")
	assert.Contains(t, string(style), `<td data-name="error of fact">–</td>`)

	refuse(t, "is an input", checkArgs(file, "--html", file)...)
	refuse(t, "a file of its own", checkArgs(file, "--html", audit, "--out", audit)...)
	refuse(t, "broken JSON", checkArgs(tempFile(t, "b.jsonl", cleanRow+"{"), "--html", audit)...)
	requireOnly(t, audit, string(page))
}

func TestCheckKeepsEscapeCodesFromTheTerminal(t *testing.T) {
	article := tempFile(t, "article.txt", "Tornano \x1b[31m 550 operai.")
	out := execute(t, checkArgs("--headline", "\x1b[2J Tornano 650 operai!", "--article", article)...).stdout
	assert.Contains(t, out, "2J")
	assert.NotContains(t, out, "\x1b")
}

func TestCheckAliasesAndStyle(t *testing.T) {
	nickname := []string{"--headline", "Il museo riapre, parla la Zarina", "--article", articleFile}
	assert.Equal(t, 1, checkStatus(t, nickname...))
	aliases := tempFile(t, "aliases.txt", "\ufeffla Zarina; Bellandi\r\n")
	assert.Zero(t, checkStatus(t, append(nickname, "--aliases", aliases)...))

	labelled := []string{"check", "--headline", "Cultura: il museo riapre"}
	assert.Contains(t, succeed(t, labelled...), "style/colon")
	titles := strings.Repeat("Clima: il ghiacciaio arretra ancora\n", 20)
	style := tempFile(t, "titles.csv", "titolo\n"+titles)
	assert.NotContains(t, succeed(t, append(labelled, "--style-from", style)...), "style/colon")
	mapped := tempFile(t, "mapped.csv", "apertura\n"+titles)
	assert.NotContains(t, succeed(t, "check", mapped, "--style-only", "--column", "title=apertura", "--style-from", mapped), "style/colon")
	assert.NotContains(t, succeed(t, "check", mapped, "--style-only", "--column", "title=apertura", "--style-from", style), "style/colon")

	refuse(t, "too few titles", append(labelled, "--style-from", tempFile(t, "few.csv", "titolo\nRiapre il museo\n"))...)
	refuse(t, "titles.csv", append(labelled, "--style-from", style, "--out", style)...)
	refuse(t, "aliases.txt: line 1", append(labelled, "--aliases", tempFile(t, "aliases.txt", "Zarina"))...)
	refuse(t, "choose among", append(labelled, "--ignore", "numbers")...)
}
