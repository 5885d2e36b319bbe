package gattina_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
	"gattina/sbert"
)

// tiny returns options that run every kind of model with no download.
func tiny(t testing.TB, metrics ...gattina.Metric) gattina.Options {
	return gattina.Options{
		Profile: gattina.Builtin,
		Metrics: metrics,
		SBERT:   testmodels.Folder(t, "paper-sbert"),
		HA:      testmodels.Folder(t, "paper-ha"),
		NS:      testmodels.Folder(t, "one-logit"),
	}
}

// assertPyTorchScores checks the three models' scores against those that follow from PyTorch's outputs.
func assertPyTorchScores(t *testing.T, judge gattina.Scorer, nsModel string) {
	const headline, reference, article = 0, 1, 11
	texts := testmodels.Texts(t)
	cosine := func(model string, other int) float64 {
		outputs := testmodels.PyTorch(t, model)
		return sbert.Cosine(outputs[headline].Values, outputs[other].Values)
	}
	logit := float64(testmodels.PyTorch(t, nsModel)[headline].Values[0])

	got := score(t, judge, gattina.Item{Headline: texts[headline], Article: texts[article], Reference: texts[reference]})[0]
	s := got.Scores
	assert.InDelta(t, cosine("paper-sbert", reference), s[gattina.SBERT], 1e-3)
	assert.InDelta(t, max(0, cosine("paper-ha", article)), s[gattina.HA], 1e-3)
	assert.InDelta(t, 1-1/(1+math.Exp(-logit)), s[gattina.NS], 1e-3)
	assert.InDelta(t, (s["rouge_l"]+s["sbert"]+s["ha"]+s["ns"])/4, s[gattina.Overall], 1e-15)
	assert.Contains(t, codes(got), gattina.NoteArticleCut)
}

func TestScoresFollowPyTorch(t *testing.T) { assertPyTorchScores(t, open(t, tiny(t)), "one-logit") }

func TestOnlyChosenMetricsAreReturned(t *testing.T) {
	all, alone := score(t, open(t, tiny(t)), museum)[0], score(t, open(t, tiny(t, gattina.Overall)), museum)[0]
	assert.Equal(t, map[gattina.Metric]float64{gattina.Overall: all.Scores[gattina.Overall]}, alone.Scores)
}

func TestBuiltinHasNoSBERT(t *testing.T) {
	offline(t)
	judge := open(t, gattina.Options{Profile: gattina.Builtin})
	assert.Equal(t, metrics("rouge_l ha ns facts quality ra sa ar"), judge.Metrics())
	assert.ElementsMatch(t, judge.Metrics(), present(score(t, judge, museum)[0]))
	assert.Equal(t, gattina.Builtin, gattina.ProfileOf(judge.Signature()))
}

func TestALongHeadlineIsReportedAsCut(t *testing.T) {
	judge := open(t, tiny(t, gattina.SBERT))
	for words, want := range map[int][]string{509: nil, 510: nil, 511: {gattina.NoteTextCut}, 5000: {gattina.NoteTextCut}} {
		assert.Equal(t, want, codes(score(t, judge, gattina.Item{Headline: strings.Repeat("a ", words), Reference: "a"})[0]), words)
	}
}

func TestSignature(t *testing.T) {
	sign := func(change func(*gattina.Options)) string {
		opts := tiny(t, gattina.SBERT)
		change(&opts)
		judge := open(t, opts)
		assert.Equal(t, judge.Signature(), score(t, judge, museum)[0].Signature)
		return judge.Signature()
	}
	want := sign(func(*gattina.Options) {})
	assert.Regexp(t, `^metrics:2\|profile:builtin\+custom\|sbert:folder@[0-9a-f]{12}\|engine:native\|precision:accurate\|words:exact$`, want)
	assert.Equal(t, want, sign(func(o *gattina.Options) { o.Threads, o.SBERT = 3, testmodels.Copy(t, "paper-sbert") }))
	assert.NotEqual(t, want, sign(func(o *gattina.Options) { o.SBERT = testmodels.Folder(t, "xlmr") }))
	assert.Contains(t, sign(func(o *gattina.Options) { o.Precision = gattina.Fast }), "|precision:fast|")
	assert.Contains(t, sign(func(o *gattina.Options) { o.Engine = new(probe).engine() }), "|engine:probe|")
}

// A probe is an engine that computes nothing, and shows what it is asked.
type probe struct {
	during func(ctx context.Context) // called for each text

	mu    sync.Mutex
	loads int
	runs  []string
}

func (p *probe) engine() gattina.Engine {
	return gattina.Engine{Name: "probe", Load: func(folder string) (sbert.Transformer, error) {
		p.loads++
		model := &probedModel{probe: p, folder: folder}
		config, err := os.ReadFile(filepath.Join(folder, "config.json"))
		if err != nil {
			return nil, err
		}
		return model, json.Unmarshal(config, model)
	}}
}

type probedModel struct {
	*probe
	folder string
	Hidden int `json:"hidden_size"`
}

func (m *probedModel) HiddenStates(ctx context.Context, ids []int32) ([][]float32, error) {
	m.mu.Lock()
	m.runs = append(m.runs, fmt.Sprint(m.folder, ids))
	m.mu.Unlock()
	if m.during != nil {
		m.during(ctx)
	}
	return slices.Repeat([][]float32{slices.Repeat([]float32{0.1}, m.Hidden)}, len(ids)), ctx.Err()
}

func tenCandidates() (items []gattina.Item) {
	for i := range 10 {
		items = append(items, gattina.Item{Headline: fmt.Sprintf("Il museo apre %d sale", i), Article: museum.Article, Reference: museum.Reference})
	}
	return items
}

// countRuns scores ten candidates of one article, together and one by one, and wants the same runs of both.
func countRuns(t *testing.T, opts gattina.Options) (loads, runs int) {
	var together, apart probe
	items := tenCandidates()
	opts.Engine = together.engine()
	score(t, open(t, opts), items...)
	opts.Engine = apart.engine()
	judge := open(t, opts)
	for _, item := range items {
		score(t, judge, item)
	}
	assert.ElementsMatch(t, together.runs, apart.runs)
	return apart.loads, len(apart.runs)
}

func TestAnArticleIsEncodedOnce(t *testing.T) {
	loads, runs := countRuns(t, tiny(t, gattina.HA))
	assert.Equal(t, 1, loads)
	assert.Equal(t, 10+1, runs)
}

func TestCompactEncodesEachTextOnce(t *testing.T) {
	testenv.RealModels(t)
	loads, runs := countRuns(t, gattina.Options{})
	assert.Equal(t, 1, loads)
	assert.Equal(t, 10+1+1, runs, "the headlines, the reference and an article of one window")
}

func TestCompact(t *testing.T) {
	testenv.RealModels(t)
	unrelated := gattina.Item{Headline: "La Juventus vince il derby ai rigori", Article: museum.Article, Reference: museum.Reference}
	results := score(t, open(t, gattina.Options{}), museum, unrelated)
	assert.ElementsMatch(t, gattina.DefaultMetrics(), present(results[0]))
	for _, m := range metrics("sbert ha overall") {
		assert.Greater(t, results[0].Scores[m], results[1].Scores[m], m)
	}

	replaced := score(t, open(t, gattina.Options{SBERT: testmodels.Folder(t, "bert")}), museum)[0]
	assert.Equal(t, results[0].Scores[gattina.HA], replaced.Scores[gattina.HA], "the head keeps its own encoder")
	assert.NotEqual(t, results[0].Scores[gattina.SBERT], replaced.Scores[gattina.SBERT])

	folders, err := gattina.Pull(t.Context(), gattina.Options{})
	require.NoError(t, err)
	require.Len(t, folders, 1)
	offline(t)
	assert.Equal(t, results[0].Scores, score(t, open(t, gattina.Options{SBERT: folders[0]}), museum)[0].Scores, "a copy serves the heads too")
}

func TestOneFolderForSBERTAndHAIsLoadedOnce(t *testing.T) {
	folder := testmodels.Folder(t, "bert")
	loads, runs := countRuns(t, gattina.Options{Metrics: metrics("sbert ha"), SBERT: folder, HA: folder})
	assert.Equal(t, 1, loads)
	assert.Equal(t, 10+1+1, runs, "the headlines, the reference and the article")
}
