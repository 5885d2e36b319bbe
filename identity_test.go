package gattina_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/internal/testmodels"
)

func TestEverySettingThatMovesAScoreIsInTheSignature(t *testing.T) {
	const settings, pooling = "sentence_bert_config.json", "1_Pooling/config.json"
	for _, c := range []struct {
		metric                        gattina.Metric
		model, file, old, replacement string
	}{
		{gattina.SBERT, "bert", pooling, "", `{"pooling_mode": "cls"}`},
		{gattina.HA, "bert", pooling, "", `{"pooling_mode": "cls"}`},
		{gattina.SBERT, "bert", settings, "512", "5"},
		{gattina.SBERT, "unigram", settings, "false", "true"},
		{gattina.SBERT, "bert", "tokenizer_config.json", `"do_lower_case": true`, `"do_lower_case": false`},
		{gattina.SBERT, "f16", "vocab.txt", "\nmuseo\n", "\nmusei\n"},
		{gattina.SBERT, "bert", "config.json", "1e-12", "0.1"},
		{gattina.SBERT, "bert-dense", "2_Dense/config.json", "activation.Tanh", "linear.Identity"},
		{gattina.NS, "one-logit", "config.json", `"0": "LABEL_0"`, `"0": "human"`},
		{gattina.NS, "two-logits", "config.json", "{", `{"problem_type": "multi_label_classification",`},
	} {
		judged := func(folder string) gattina.Result {
			return score(t, open(t, gattina.Options{Metrics: []gattina.Metric{c.metric}, SBERT: folder, HA: folder, NS: folder}), museum)[0]
		}
		before, after := judged(testmodels.Folder(t, c.model)), judged(testmodels.Edited(t, c.model, c.file, c.old, c.replacement))
		assert.NotEqual(t, before.Scores, after.Scores, c)
		assert.NotEqual(t, before.Signature, after.Signature, c)
	}
}

func TestAHeadKeepsThePoolingThatItWasFittedTo(t *testing.T) {
	original := testmodels.Copy(t, "bert")
	otherPooling := testmodels.Edited(t, "bert", "1_Pooling/config.json", "", `{"pooling_mode": "cls"}`)
	opts := gattina.Options{Metrics: metrics("ns"), NS: writeHead(t, gattina.Options{SBERT: original})}
	want := score(t, open(t, opts), museum)[0]

	opts.SBERT = otherPooling
	assert.Equal(t, want, score(t, open(t, opts), museum)[0], "equal weights do not make a copy")
	require.NoError(t, os.Remove(filepath.Join(original, "config.json")))
	assert.NotEqual(t, want.Signature, open(t, opts).Signature(), "with the original gone, the signature tells")
}

func TestWeightsRewrittenUnderAnOpenJudge(t *testing.T) {
	for name, inPlace := range map[string]bool{"in place": true, "by renaming": false} {
		folder := testmodels.Copy(t, "bert")
		path := filepath.Join(folder, "model.safetensors")
		want := score(t, open(t, gattina.Options{Metrics: metrics("sbert"), SBERT: testmodels.Folder(t, "bert")}), museum)
		judge := open(t, gattina.Options{Metrics: metrics("sbert"), SBERT: folder})

		info, err := os.Stat(path)
		require.NoError(t, err)
		weights, err := os.ReadFile(path)
		require.NoError(t, err)
		clear(weights[len(weights)/8:])
		if !inPlace && os.Remove(path) != nil {
			continue // Windows keeps an open file
		}
		require.NoError(t, os.WriteFile(path, weights, 0o600))
		require.NoError(t, os.Chtimes(path, info.ModTime(), info.ModTime())) // as cp -p may leave it

		for range 2 { // the second call would find a wrong vector in the cache
			got, err := judge.Score(t.Context(), museum)
			if inPlace {
				assert.ErrorContains(t, err, "changed while the model was open", name)
			} else {
				assert.Equal(t, want, got, name)
			}
		}
	}
}

func TestANewTimeOnTheWeightsIsNoChange(t *testing.T) {
	folder := testmodels.Copy(t, "bert")
	judge := open(t, gattina.Options{Metrics: metrics("sbert"), SBERT: folder})
	require.NoError(t, os.Chtimes(filepath.Join(folder, "model.safetensors"), time.Time{}, time.Now().Add(-time.Hour)))
	assert.Equal(t, score(t, open(t, gattina.Options{Metrics: metrics("sbert"), SBERT: folder}), museum), score(t, judge, museum))
}

func TestNSHonoursWhatTheLogitsMean(t *testing.T) {
	sigmoid := func(model string, logit int) float64 {
		return 1 / (1 + math.Exp(-float64(testmodels.PyTorch(t, model)[0].Values[logit])))
	}
	labelled := func(label string) string {
		return testmodels.Edited(t, "one-logit", "config.json", `"0": "LABEL_0"`, `"0": "`+label+`"`)
	}
	posed := func(problem string) string {
		return testmodels.Edited(t, "two-logits", "config.json", "{", `{"problem_type": "`+problem+`",`)
	}
	for folder, want := range map[string]float64{
		labelled("human"): sigmoid("one-logit", 0), labelled("not_generated"): sigmoid("one-logit", 0),
		labelled("AI-generated"): 1 - sigmoid("one-logit", 0), labelled("non umano"): 1 - sigmoid("one-logit", 0),
		posed("multi_label_classification"): sigmoid("two-logits", 1),
	} {
		got := score(t, open(t, gattina.Options{Metrics: metrics("ns"), NS: folder}), gattina.Item{Headline: testmodels.Texts(t)[0]})[0]
		assert.InDelta(t, want, got.Scores[gattina.NS], 1e-3)
	}
	for folder, want := range map[string]string{labelled("positive"): "cannot tell which class", posed("regression"): "problem_type is regression"} {
		_, err := gattina.Open(t.Context(), gattina.Options{Metrics: metrics("ns"), NS: folder})
		assert.ErrorContains(t, err, want)
	}
}

func TestOfflineAdviceFetchesWhatIsMissing(t *testing.T) {
	offline(t)
	for want, opts := range map[string]gattina.Options{
		"gattina pull":                                                {},
		"gattina pull paper":                                          {Profile: gattina.Paper},
		"gattina pull paper --metrics facts,ns":                       {Profile: gattina.Paper, Metrics: metrics("facts ns")},
		"gattina pull --sbert newsroom/encoder@v2":                    {SBERT: "newsroom/encoder@v2"},
		"gattina pull builtin --facts newsroom/nli --dir 'my models'": {Profile: gattina.Builtin, Facts: "newsroom/nli", ModelDir: "my models"},
		"gattina pull --ha newsroom/fit --metrics ha":                 {HA: "newsroom/fit", NS: "newsroom/unused", Metrics: metrics("ha")},
	} {
		_, err := gattina.Open(t.Context(), opts)
		require.Error(t, err)
		assert.Equal(t, "`"+want+"`", regexp.MustCompile("`.*`").FindString(err.Error()))
		assert.Equal(t, opts.SBERT+opts.HA+opts.Facts == "", strings.Contains(err.Error(), "--profile builtin"), "only where it would help: %v", err)
	}
}

func TestParseSignature(t *testing.T) {
	const first = "metrics:1|profile:paper+custom|sbert:a/b@12|ns:folder@34|engine:cybertron|precision:fast|words:stemmed"
	s, err := gattina.ParseSignature(first)
	require.NoError(t, err)
	assert.Equal(t, gattina.Signature{
		Version: 1, Profile: gattina.Paper, Custom: true, Models: map[gattina.Metric]string{"sbert": "a/b@12", "ns": "folder@34"},
		Engine: "cybertron", Precision: gattina.Fast, Stem: true,
	}, s)
	assert.Equal(t, first, s.String())
	assert.False(t, s.IsCurrent())

	line := open(t, gattina.Options{Profile: gattina.Builtin, Check: check.Options{Aliases: [][]string{{"Uno", "Due"}}}}).Signature()
	s, err = gattina.ParseSignature(line)
	require.NoError(t, err)
	assert.Equal(t, line, s.String())
	assert.True(t, s.IsCurrent())
	assert.NotEmpty(t, s.Checks)

	for _, other := range []string{"", "mine", "model:mine", "metrics:x|profile:paper", "metrics:1|profile:paper|precision:half"} {
		_, err := gattina.ParseSignature(other)
		assert.Error(t, err, other)
	}
}
