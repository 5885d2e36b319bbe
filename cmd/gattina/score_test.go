package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/testmodels"
)

// words chooses metrics that need no model, so goldens outlive new heads.
const words = "--metrics=rouge_l,ra,sa,ar"

const mixedRows = `{"id":"a","model":"uno","title":"Il governo diviso","text":"Il governo appare spaccato","candidate":"Il governo è diviso"}
{"id":"b","model":"uno","title":"Il governo diviso","candidate":"?!"}
{"id":"c","model":"due","title":"Il governo diviso","error":"timeout"}
`

func TestScoreTables(t *testing.T) {
	golden(t, "score/news", succeed(t, "score", newsFile, words))
	golden(t, "score/mixed", succeed(t, "score", tempFile(t, "run.jsonl", mixedRows), words))
	golden(t, "score/long", succeed(t, "score", tempFile(t, "run.jsonl", strings.Repeat(mixedRows, 20)), words))
	golden(t, "score/titles", succeed(t, "score", words, tempFile(t, "a.csv", "Titolo;Testo;Uscita\nPiove a Roma;A Roma diluvia;Sole\n")))
	golden(t, "score/headline", succeed(t, "score", words, "--headline", "Il museo torna a vivere", "--article", articleFile, "--reference", "Rinasce il museo"))
}

func TestScoreLines(t *testing.T) {
	o := executeWith(t, mixedRows, "score", "-", words, "--format", "jsonl")
	golden(t, "score/mixed.jsonl", o.stdout)
	assert.Contains(t, o.stderr, "1 of 3 rows")
	golden(t, "score/mixed.csv", executeWith(t, mixedRows, "score", "-", words, "--format", "csv").stdout)
}

func TestScoreTableIsSafeAndFits(t *testing.T) {
	long := strings.Repeat("界 lungo ", 30) + `\u001b[2J\u009b\u202e`
	row := `{"id":"\u001b[31m","model":"` + long + `","title":"a b","text":"a c","candidate":"\u001b]0;x\u0007` + long + `"}` + "\n"
	o := executeWith(t, row+row, "score", "-", "--profile", "builtin", "--metrics", "rouge_l,rouge_1,rouge_2,ha,ns,ra,ra_2,ra_l,sa,sa_2,sa_l,ar,ar_2,ar_l")
	require.Zero(t, o.status, o.stderr)
	assert.False(t, strings.ContainsAny(o.stdout, "\x1b\a\u009b\u202e"))
	for line := range strings.Lines(o.stdout) {
		assert.LessOrEqual(t, uniseg.StringWidth(line), 80, line)
	}
	assert.Equal(t, "a[2Jà«\n", string(dropControls([]byte("a\x1b[2J\u009bà«\n"))))
}

func TestScoreReadsItsOwnOutput(t *testing.T) {
	inputs := []string{newsFile, tempFile(t, "run.jsonl", mixedRows), tempFile(t, "titles.csv", "title,text\n-5% in Borsa,La Borsa perde\n")}
	score := func(more ...string) string {
		return succeed(t, append([]string{"score", "--profile", "builtin"}, more...)...)
	}
	want := score(inputs...)
	for _, name := range []string{"out.jsonl", "out.jsonl.gz", "out.csv", "out.tsv", "out.xlsx"} {
		out := filepath.Join(t.TempDir(), name)
		score(append(inputs, "--out", out)...)
		assert.Equal(t, want, score(out), name)
	}
}

// The files in testdata/v1 were written by the first release. Never rewrite them.
func TestVersion1FilesStillOpen(t *testing.T) {
	want := succeed(t, "score", tempFile(t, "run.jsonl", mixedRows), words)
	for _, name := range []string{"scored.jsonl", "scored.csv", "scored.xlsx"} {
		path := filepath.Join("testdata", "v1", name)
		assert.Equal(t, want, succeed(t, "score", path, words), name)
		assert.Contains(t, succeed(t, "compare", path, "--by", "rouge_l"), "0.429", "the mean of 6/7 and 0")
	}
}

func TestScoreGate(t *testing.T) {
	assert.Zero(t, execute(t, "score", newsFile, words, "--min", "rouge_l=0.5").status)
	for _, more := range [][]string{{"--min", "rouge_l=0.6"}, {"--min", "ha=0"}, {"--min", "sa=9", "--min", "rouge_l=0", "--format", "jsonl"}} {
		o := execute(t, append([]string{"score", newsFile, words}, more...)...)
		assert.Equal(t, 1, o.status, more)
		assert.Contains(t, o.stderr, "gate failed: model-a")
		assert.NotEmpty(t, o.stdout)
	}
}

func TestScoreShardsAddUp(t *testing.T) {
	lines := func(shard string) []map[string]any {
		return jsonRows(t, succeed(t, "score", newsFile, words, "--format", "jsonl", "--shard", shard))
	}
	assert.NotEmpty(t, lines("2/2"))
	assert.ElementsMatch(t, lines("1/1"), append(lines("1/2"), lines("2/2")...))
}

func TestScoreOutputsMadeElsewhere(t *testing.T) {
	log := `{"doc":{"Title":"Riapre il museo"},"filtered_resps":["Titolo: **Riapre il museo**"]}` + "\n{broken\n"
	o := executeWith(t, log, "score", "-", words, "--format", "jsonl", "--clean", "--skip-bad", "--column", "candidate=filtered_resps.0,title=doc.Title")
	assert.Equal(t, map[string]any{"rouge_l": 1.0}, jsonRows(t, o.stdout)[0]["scores"])
	assert.Contains(t, o.stderr, "skipped stdin:2: broken JSON")
	assert.Contains(t, o.stderr, "Skipped 1 bad row.")
}

func TestScoreRefusals(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	input := tempFile(t, "in.csv", "title\na\n")
	refuse(t, "name a file", "score")
	refuse(t, "missing.csv: ", "score", "missing.csv")
	refuse(t, "a.jsonl:1: broken JSON", "score", tempFile(t, "a.jsonl", "{"))
	refuse(t, "no headline column", "score", tempFile(t, "a.csv", "a,b\n1,2\n"))
	refuse(t, "--profile builtin", "score", input)
	refuse(t, "is an input", "score", input, "--out", input)
	refuse(t, "is an input", "score", "--headline", "a", "--article", input, "--out", input)
	refuse(t, "choose one of jsonl, csv, tsv, xlsx", "score", input, "--out", "a.doc")
	refuse(t, "not both", "score", input, "--headline", "a")
	refuse(t, "go with --headline", "score", input, "--reference", "a")
	refuse(t, "--article takes a file", "score", "--headline", "a", "--article", "Ieri a Roma")
	refuse(t, "choose one of table, jsonl, csv", "score", input, "--format", "xml")
	refuse(t, "luck", "score", input, "--metrics", "luck")
	refuse(t, "unknown role", "score", input, "--column", "pezzo=text")
	refuse(t, "unknown command", "scroe")
	refuse(t, "tiny", "pull", "tiny")
}

func TestScoreLeavesNoFileAfterAnError(t *testing.T) {
	out := tempFile(t, "out.jsonl", "old")
	refuse(t, ":4: broken JSON", "score", tempFile(t, "a.jsonl", mixedRows+"{"), words, "--out", out)
	requireOnly(t, out, "old")
}

// requireOnly checks a file's content, and that nothing lies beside it.
func requireOnly(t *testing.T, path, content string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	require.Equal(t, content, string(data))
	files, _ := os.ReadDir(filepath.Dir(path))
	require.Len(t, files, 1)
}

func TestScoreOnBothEngines(t *testing.T) {
	sbert := func(engine string) map[string]any {
		return jsonRows(t, succeed(t, "score", "--headline", "Riapre il museo", "--reference", "Chiude il ponte",
			"--metrics", "sbert", "--sbert", testmodels.Folder(t, "bert"), "--engine", engine, "--format", "jsonl"))[0]
	}
	ours, theirs := sbert("native"), sbert("cybertron")
	assert.Contains(t, theirs["signature"], "engine:cybertron")
	assert.InDelta(t, ours["scores"].(map[string]any)["sbert"], theirs["scores"].(map[string]any)["sbert"], 5e-3)
}

func TestScoreJudgesMarkupAsItsText(t *testing.T) {
	file := tempFile(t, "a.csv", "title,text\nCittà senz'acqua,<b>Citt&agrave;</b> senz&#8217;acqua\nCittà senz'acqua,Città senz’acqua\n")
	rows := jsonRows(t, succeed(t, "score", file, "--profile", "builtin", "--format", "jsonl"))
	assert.Equal(t, rows[1]["scores"], rows[0]["scores"])
	assert.Equal(t, rows[1]["article_key"], rows[0]["article_key"])
	assert.Contains(t, rows[0]["text"], "<b>", "the stored row is as given")
}

func TestScoreSaysWhyAChosenMetricIsAbsent(t *testing.T) {
	o := execute(t, "score", newsFile, "--profile", "builtin", "--metrics", "sbert,rouge_l,overall", "--format", "jsonl")
	assert.Zero(t, o.status)
	assert.Contains(t, o.stderr, "no encoder: sbert, overall.")
}

func TestScoreKeepsAColumnAddedAmongTheScores(t *testing.T) {
	edited := tempFile(t, "a.csv", "title,candidate,format,article_key,judged,voto,rouge_l,notes,signature\na b,a,1,k,a,7,0.1,,s\n")
	row := jsonRows(t, succeed(t, "score", edited, "--metrics", "rouge_l", "--format", "jsonl"))[0]
	assert.Equal(t, 7.0, row["voto"])
	assert.Equal(t, map[string]any{"rouge_l": 2.0 / 3}, row["scores"])
}
