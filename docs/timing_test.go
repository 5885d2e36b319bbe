package docs

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/abstractiveness"
	"gattina/check"
	"gattina/dataset"
	"gattina/gattinatest"
	"gattina/internal/llmtest"
	"gattina/internal/testenv"
	"gattina/prompt"
	"gattina/rouge"
)

// BenchmarkCommands times whole processes, for performance.md.
func BenchmarkCommands(b *testing.B) {
	testenv.RealModels(b)
	env := append(freshBin(b), "CGO_ENABLED=0", "LLM=--model mock --base-url "+llmtest.Start(b, nil).URL)
	shell(b, "..", "go install ./cmd/gattina && gattina pull", env...)
	sizes := map[string]string{"small": "examples/news.jsonl", "large": testenv.Data(b, "it_candidates.jsonl.gz")}
	for _, command := range []string{
		"score $FILE", "score $FILE --precision fast", "score $FILE --profile builtin",
		"score $FILE --profile builtin --out $OUT.xlsx", "check $FILE || test $? = 1",
		"generate $FILE $LLM --out $OUT.jsonl", "compare $FILE --profile builtin --html $OUT.html",
		"eval ha $FILE", "eval ns $FILE", "train ha $FILE --out $OUT", "train ns $FILE --out $OUT",
		"suggest $LLM --article examples/article.txt", "pull",
	} {
		for size, file := range sizes {
			if size == "large" && !strings.Contains(command, "$FILE") || size == "small" && strings.HasPrefix(command, "train") {
				continue
			}
			b.Run(strings.ReplaceAll(command, "/", " ")+"/"+size, func(b *testing.B) {
				for b.Loop() {
					shell(b, "..", "gattina "+command, append(env, "FILE="+file, "OUT="+b.TempDir()+"/out")...)
				}
			})
		}
	}
}

// BenchmarkCalls times the packages on a sample article, and on real ones joined up to the size limit.
func BenchmarkCalls(b *testing.B) {
	testenv.RealModels(b)
	sample, err := os.ReadFile("../examples/article.txt")
	require.NoError(b, err)
	rows, err := dataset.ReadAll(dataset.Options{}, testenv.Data(b, "it_articles.jsonl.gz"))
	require.NoError(b, err)
	var joined strings.Builder
	for i := 0; joined.Len()+len(rows[i].Text) < 1e6; i++ {
		joined.WriteString(rows[i].Text + "\n")
	}

	const headline = "Portolevo, il museo del mare riapre con 550 reperti"
	checker, err := check.New(check.Options{})
	require.NoError(b, err)
	score := func(profile gattina.Profile) func(*testing.B, string) {
		return func(b *testing.B, article string) {
			b.StopTimer() // a new Judge has nothing in its caches
			judge, err := gattina.Open(b.Context(), gattina.Options{Profile: profile})
			require.NoError(b, err)
			defer judge.Close()
			b.StartTimer()
			_, err = judge.Score(b.Context(), gattina.Item{Headline: headline, Article: article, Reference: rows[0].Title})
			require.NoError(b, err)
		}
	}
	for name, call := range map[string]func(b *testing.B, article string){
		"Score, compact":     score(gattina.Compact),
		"Score, builtin":     score(gattina.Builtin),
		"rouge.L":            func(_ *testing.B, article string) { rouge.L(headline, article) },
		"abstractiveness.Of": func(_ *testing.B, article string) { abstractiveness.Of(headline, article, abstractiveness.Options{}) },
		"prompt.Build":       func(_ *testing.B, article string) { prompt.Default().Build(article, 0) },
		"prompt.Clean":       func(_ *testing.B, article string) { _, _ = prompt.Clean(article) },
		"Checker.Check":      func(_ *testing.B, article string) { _, _ = checker.Check(headline, article) },
		"gattinatest.NoFactFindings": func(b *testing.B, a string) {
			gattinatest.NoFactFindings(b, gattina.Item{Headline: "Riapre il museo", Article: a})
		},
	} {
		for size, article := range map[string]string{"small": string(sample), "large": joined.String()} {
			b.Run(name+"/"+size, func(b *testing.B) {
				for b.Loop() {
					call(b, article)
				}
			})
		}
	}
}
