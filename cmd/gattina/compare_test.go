package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/atomicfile"
	"gattina/internal/llmtest"
	"gattina/internal/testenv"
)

const (
	secondNewsFile = "../../examples/news-b.jsonl"
	// storedScoresFile has scores of format 1, and the articles' keys in place of their texts.
	storedScoresFile = "testdata/compare_scores.jsonl"
)

func scoredNews(t *testing.T, args ...string) string {
	return succeed(t, append([]string{"score", newsFile, secondNewsFile, "--profile", "builtin", "--format", "jsonl"}, args...)...)
}

func TestCompareFormats(t *testing.T) {
	for _, format := range []string{"table", "markdown", "latex"} {
		golden(t, "compare_"+format, succeed(t, "compare", storedScoresFile, "--format", format))
	}
	records := jsonRows(t, succeed(t, "compare", storedScoresFile, "--format", "jsonl"))
	assert.Equal(t, "model", records[0]["kind"])
	assert.InDelta(t, (0.9+0.8+0.85)/3, records[0]["ha"], 1e-12)
	assert.Regexp(t, `^kind,source,model,rank,n,failed,.*ha,ha_low,ha_high,ha_n`, succeed(t, "compare", storedScoresFile, "--format", "csv"))
}

// No flag names the profile of the scored files: the control rows take it from their signature.
func TestCompareGivesShardsAndSortedFilesTheSameBytes(t *testing.T) {
	results := func(args ...string) string {
		report := filepath.Join(t.TempDir(), "report.html")
		out := succeed(t, append([]string{"compare", "--format", "jsonl", "--controls", "7", "--html", report}, args...)...)
		page, err := os.ReadFile(report)
		require.NoError(t, err)
		return out + string(page)
	}
	want := results(newsFile, secondNewsFile, "--profile", "builtin", "--stem")
	require.Contains(t, want, `"kind":"control"`)

	var shards []string
	for i := 3; i > 0; i-- {
		shards = append(shards, tempFile(t, "part.jsonl", scoredNews(t, "--stem", "--shard", fmt.Sprint(i, "/3"))))
	}
	assert.Equal(t, want, results(append(shards, tempFile(t, "empty-part.jsonl", ""))...))

	lines := slices.Collect(strings.Lines(scoredNews(t, "--stem")))
	slices.Reverse(lines)
	assert.Equal(t, want, results(tempFile(t, "reversed.jsonl", strings.Join(lines, ""))))
	assert.Equal(t, want, results(tempFile(t, "scores.csv", scoredNews(t, "--stem", "--format", "csv"))))
}

func TestCompareAndSignatures(t *testing.T) {
	exact, stemmed := tempFile(t, "exact.jsonl", scoredNews(t)), tempFile(t, "stemmed.jsonl", scoredNews(t, "--stem"))
	refuse(t, "different signatures", "compare", exact, stemmed)
	refuse(t, "--rescore", "compare", stemmed, newsFile, "--profile", "builtin")
	assert.Contains(t, succeed(t, "compare", exact, stemmed, "--profile", "builtin", "--rescore"), "count once")
	assert.Contains(t, succeed(t, "compare", exact, "--profile", "paper", "--format", "markdown"), "not made with this --profile")

	refuse(t, "not made with this --reader; add --rescore", "compare", exact, "--controls", "0", "--reader", "m", "--base-url", llmtest.Start(t, nil).URL)
	refuse(t, "--rescore", "compare", "testdata/v1/scored.jsonl", newsFile, words)
	old := succeed(t, "compare", "../../benchmark/testdata/v1/scored.jsonl", "--format", "markdown")
	assert.Contains(t, old, "Ranked by ha")
	assert.Regexp(t, `\*first sentence\* \| \*2\* \| \*0\* \| \*–\* \| \*0\.\d{3}\*`, old, "the controls keep the metrics that need no model")

	foreign := tempFile(t, "foreign.jsonl", strings.ReplaceAll(scoredNews(t), "|ha:", "|ha:older-"))
	out := succeed(t, "compare", foreign, "--format", "markdown")
	assert.Contains(t, out, "no control rows: the models at hand have another signature")
	assert.Contains(t, out, "model-a vs model-b")
}

func TestCompareTellsTwoModelsOfOnesOwnApart(t *testing.T) {
	const models = "../../testdata/models/"
	compare := []string{"compare", tempFile(t, "own.jsonl", scoredNews(t, "--ns", models+"one-logit")), "--controls", "0", "--format", "markdown"}
	assert.NotContains(t, succeed(t, append(compare, "--ns", models+"one-logit")...), "not made with")
	assert.Contains(t, succeed(t, append(compare, "--ns", models+"two-logits")...), "not made with this --ns")

	_, flags := startReader(t)
	scored := succeed(t, append([]string{"score", lawsuitFile(t, "in.jsonl", soundHeadline, swappedHeadline), "--format", "jsonl"}, flags...)...)
	compare = append([]string{"compare", tempFile(t, "read.jsonl", scored), "--controls", "0"}, flags...)
	succeed(t, compare...)
	refuse(t, "not made with this --reader", append(compare, "--reader", "altro")...)
}

func TestCompareByAMetricOnRequest(t *testing.T) {
	assert.Contains(t, succeed(t, "compare", newsFile, "--profile", "builtin", "--by", "rouge_2"), "Ranked by rouge_2")
	refuse(t, "cannot rank by sa", "compare", newsFile, "--by", "sa")
}

// Five metrics with their intervals, as the default profile gives, are wider than 80 columns.
func TestCompareKeepsAWideLeaderboardInOneBlock(t *testing.T) {
	out := succeed(t, "compare", newsFile, secondNewsFile, "--profile", "builtin", "--metrics", "rouge_l,rouge_1,rouge_2,ha,ns,ra,sa,ar", "--by", "rouge_l")
	verdict, rest, _ := strings.Cut(out, "\n\n")
	assert.Contains(t, verdict, "model-a leads on rouge_l")
	assert.True(t, strings.HasSuffix(out, verdict+"\n"))
	assert.Regexp(t, `^Leaderboard\n# model +n( +\w+){5}\n1 model-a +12( +0\.\d{3}){5}\n( +±0\.\d{3}){5}\n`, rest)
	assert.Regexp(t, `\nmodel +n +ar +ar median +ar > 1 +ar > 2\n`, rest)
	for line := range strings.Lines(rest) {
		assert.True(t, utf8.RuneCountInString(line) <= defaultWidth+1 || strings.HasPrefix(line, "Signature"), line)
	}
}

func TestCompareSaysWhatItsRunsHide(t *testing.T) {
	server, folder := llmtest.Start(t, nil), t.TempDir()
	var runs []string
	for i, more := range [][]string{{"--shard", "1/2"}, {"--shard", "2/2"}, {"--system", "Sii breve"}} {
		runs = append(runs, filepath.Join(folder, fmt.Sprint(i, ".jsonl")))
		succeed(t, generateArgs(server, newsFile, runs[i], more...)...)
	}
	compare := func(files ...string) string {
		return succeed(t, append([]string{"compare", "--metrics", "rouge_l", "--format", "markdown"}, files...)...)
	}
	assert.NotRegexp(t, "pools runs|unfinished", compare(runs[:2]...))
	assert.Contains(t, compare(runs...), "m pools runs with different prompts or settings")
	require.NoError(t, os.WriteFile(runs[0]+".failed", nil, 0o666))
	assert.Contains(t, compare(runs[:2]...), "0.jsonl is unfinished")
	for _, command := range []string{"score", "compare"} {
		assert.Equal(t, 1, execute(t, command, runs[0], "--metrics", "rouge_l", "--min", "rouge_l=0").status, command)
		succeed(t, command, runs[1], "--metrics", "rouge_l", "--min", "rouge_l=0")
	}
}

func TestCompareGate(t *testing.T) {
	whole := tempFile(t, "scores.jsonl", scoredNews(t))
	succeed(t, "compare", whole, "--min", "rouge_l=0.2")
	for file, gate := range map[string]string{whole: "rouge_l=0.5", storedScoresFile: "ha=0", newsFile: "sbert=0"} {
		o := execute(t, "compare", file, "--profile", "builtin", "--min", gate)
		assert.Equal(t, 1, o.status, gate)
		assert.Contains(t, o.stdout, "Leaderboard")
	}
}

func TestSkippedRowsFailAGate(t *testing.T) {
	file := tempFile(t, "a.jsonl", `{"title":"Riapre il museo","candidate":"Riapre il museo"}`+"\n{broken\n")
	for _, command := range []string{"score", "compare"} {
		succeed(t, command, file, words, "--skip-bad")
		o := execute(t, command, file, words, "--skip-bad", "--min", "rouge_l=0.5")
		assert.Equal(t, 1, o.status, command)
		assert.Contains(t, o.stderr, "gate failed: 1 bad row skipped")
		refuse(t, `unknown metric "luck"`, command, newsFile, words, "--min", "luck=1")
	}
}

func TestCompareTakesAStoredMetricThatItDoesNotKnow(t *testing.T) {
	stored, err := os.ReadFile(storedScoresFile)
	require.NoError(t, err)
	file := tempFile(t, "own.jsonl", strings.ReplaceAll(string(stored), `"ns":`, `"verve":`))
	o := execute(t, "compare", file, "--by", "verve", "--min", "verve=0.5")
	assert.Contains(t, o.stdout, "big leads on verve")
	assert.Contains(t, o.stderr, "small_v2: mean verve is 0.316667, below 0.5")
	refuse(t, "luck", "compare", newsFile, "--profile", "builtin", "--by", "luck")
}

func TestNoOutputReplacesARunThatIsBeingWritten(t *testing.T) {
	path := tempFile(t, "run.jsonl", "paid for")
	lock, err := atomicfile.TakeLock(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, lock.Release()) })
	for _, args := range [][]string{{"score", "--out"}, {"check", "--out"}, {"check", "--html"}, {"compare", "--out"}, {"compare", "--html"}} {
		refuse(t, "run.jsonl", args[0], newsFile, "--profile", "builtin", args[1], path)
	}
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "paid for", string(kept))
}

func TestCompareKeepsItsInputs(t *testing.T) {
	scores := scoredNews(t)
	file := tempFile(t, "scores.jsonl", scores)
	for _, args := range [][]string{{"--html", file}, {"--out", file}, {"--out", file, "--format", "latex"}} {
		refuse(t, "input", append([]string{"compare", file}, args...)...)
	}
	after, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, scores, string(after))

	paper := filepath.Join(t.TempDir(), "table.tex")
	refuse(t, "a file of its own", "compare", file, "--format", "latex", "--out", paper, "--html", paper)
	succeed(t, "compare", file, "--out", paper)
	after, err = os.ReadFile(paper)
	require.NoError(t, err)
	assert.Equal(t, succeed(t, "compare", file, "--format", "latex"), string(after))
}

func TestCompareKeepsEscapeCodesFromTheTerminal(t *testing.T) {
	rows := strings.NewReplacer("model-a", `a\u001b[2J`, "Orizzonte", `\u001b[31m`).Replace(scoredNews(t))
	for _, format := range []string{"table", "markdown", "latex"} {
		o := executeWith(t, rows, "compare", "-", "--format", format)
		assert.Contains(t, o.stdout, "2J")
		assert.NotContains(t, o.stdout, "\x1b")
	}
}

func TestCompareModelsWithNoArticleInCommon(t *testing.T) {
	out := succeed(t, "compare", testenv.Data(t, "it_candidates.jsonl.gz"), "--profile", "builtin", "--format", "markdown")
	assert.Contains(t, out, "The 3 models share no articles, so they cannot be tested in pairs")
	assert.NotContains(t, out, "Paired tests")
}
