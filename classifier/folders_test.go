package classifier_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/classifier"
	"gattina/hub"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
	"gattina/sbert"
)

func TestBiEncoderGivesPyTorchsCosine(t *testing.T) {
	ha := must(classifier.OpenHA(testmodels.Folder(t, "paper-ha"), classifier.Options{}))
	defer ha.Close()
	texts, outputs := testmodels.Texts(t), testmodels.PyTorch(t, "paper-ha")
	for a, article := range texts {
		got := must(ha.Score(t.Context(), []classifier.Pair{{Headline: texts[0], Article: article}}))[0]
		assert.InDelta(t, max(0, sbert.Cosine(outputs[0].Values, outputs[a].Values)), got.Score, 1e-3)
		assert.Equal(t, len(outputs[a].IDs) == 512, got.Cut, article)
	}
}

func assertNSEqualsPyTorch(t *testing.T, ns *classifier.NS, model string, want func(logits []float32) float64) {
	defer ns.Close()
	scores := must(ns.Score(t.Context(), testmodels.Texts(t)))
	for i, output := range testmodels.PyTorch(t, model) {
		assert.InDelta(t, want(output.Values), scores[i], 1e-3, model)
	}
}

func oneMinusSigmoid(l []float32) float64 { return 1 - 1/(1+math.Exp(-float64(l[0]))) }

func softmaxOf(class int) func([]float32) float64 {
	return func(l []float32) float64 {
		return math.Exp(float64(l[class])) / (math.Exp(float64(l[0])) + math.Exp(float64(l[1])))
	}
}

func TestOneLogitMeansGenerated(t *testing.T) {
	opts := classifier.Options{Tokenizer: testmodels.Folder(t, "paper-tokenizer")}
	assertNSEqualsPyTorch(t, must(classifier.OpenNS(testmodels.Folder(t, "paper-ns"), opts)), "paper-ns", oneMinusSigmoid)
}

func TestRealOneLogitClassifier(t *testing.T) {
	testenv.RealModels(t)
	const id = "cross-encoder/ms-marco-MiniLM-L6-v2"
	folder := must(hub.Fetch(t.Context(), hub.Model{ID: id}, hub.Options{}))
	assertNSEqualsPyTorch(t, must(classifier.OpenNS(folder, classifier.Options{})), id, oneMinusSigmoid)
}

// edited returns folder, after replacing text in one of its files.
func edited(t *testing.T, folder, name string, oldnew ...string) string {
	path := filepath.Join(folder, name)
	require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(oldnew...).Replace(string(must(os.ReadFile(path))))), 0o644))
	return folder
}

func TestTwoLogitsNeedTheHumanClass(t *testing.T) {
	open := func(first, second string) (*classifier.NS, error) {
		folder := edited(t, testmodels.Copy(t, "two-logits"), "config.json", `"generated"`, `"`+first+`"`, `"human"`, `"`+second+`"`)
		return classifier.OpenNS(folder, classifier.Options{})
	}
	assertNSEqualsPyTorch(t, must(open("generated", "human")), "two-logits", softmaxOf(1))
	assertNSEqualsPyTorch(t, must(open("Human-written", "not_human")), "two-logits", softmaxOf(0))
	_, err := open("LABEL_0", "LABEL_1")
	require.ErrorContains(t, err, "id2label")
	_, err = classifier.OpenNS(testmodels.Folder(t, "bert"), classifier.Options{})
	require.ErrorContains(t, err, "classifier")
}

// The heads in testdata have small random tables, and were written by the first
// release. If these scores move, heads that users trained have changed meaning.
func TestFormat1HeadsKeepTheirScores(t *testing.T) {
	opts := classifier.Options{Encoder: must(sbert.Open(testmodels.Folder(t, "unigram"), sbert.Options{}))}
	const headline = "L’Arno sale di 3 metri, il sindaco Ferrandi: «Restate a casa»"
	const article = "Nella notte l'Arno è salito di 3 metri. Il sindaco Paolo Ferrandi chiede ai residenti di restare a casa fino a sera."
	assert.InDelta(t, 0.25005, fit(t, must(classifier.OpenHA("testdata/ha-1", opts)), headline, article), 1e-4)
	assert.InDelta(t, 0.18706, natural(t, must(classifier.OpenNS("testdata/ns-1", opts)), headline), 1e-4)
	info := must(classifier.Inspect("testdata/ha-1"))
	assert.Equal(t, classifier.Info{Head: true, EncoderName: "unigram", EncoderHash: must(opts.Encoder.Hash())}, info)
}

func TestWrongHeadsAreRefused(t *testing.T) {
	changed := func(oldnew ...string) string {
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/ha-1")))
		return edited(t, folder, "gattina.head", oldnew...)
	}
	other := classifier.Options{Encoder: must(sbert.Open(testmodels.Folder(t, "bert"), sbert.Options{}))}
	for want, folder := range map[string]string{
		"upgrade gattina":            changed(`"format":1`, `"format":99`),
		"cut off or damaged":         changed(`"bits":6`, `"bits":7`),
		"trained for NS, not for HA": "testdata/ns-1",
		"fitted to the weights":      "testdata/ha-1",
	} {
		_, err := classifier.OpenHA(folder, other)
		assert.ErrorContains(t, err, want)
	}
	_, err := classifier.CompactNS(other)
	require.ErrorContains(t, err, "fitted to the weights")
	_, err = classifier.CompactHA(classifier.Options{})
	require.ErrorContains(t, err, "needs its encoder")
}
