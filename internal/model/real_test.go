package model

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"gattina/hub"
	"gattina/internal/stats"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
	"gattina/internal/testrows"
	"gattina/internal/vector"
)

const compact = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

func fetch(t testing.TB, id string) string {
	testenv.RealModels(t)
	folder, err := hub.Fetch(t.Context(), hub.Model{ID: id}, hub.Options{})
	require.NoError(t, err)
	return folder
}

func TestRealModelsMatchPyTorch(t *testing.T) {
	for _, id := range []string{
		compact,
		"sentence-transformers/all-MiniLM-L6-v2",
		"google-bert/bert-base-multilingual-cased",
		"FacebookAI/xlm-roberta-base",
	} {
		t.Run(id, func(t *testing.T) {
			m := open(t, fetch(t, id), Options{})
			require.False(t, m.Fits(testmodels.Texts(t)[11]), "the last text should be past the limit")
			assertMatchesPyTorch(t, m, id)
		})
	}
}

func TestRealClassifierMatchesPyTorch(t *testing.T) {
	const id = "cross-encoder/ms-marco-MiniLM-L6-v2"
	c, err := OpenClassifier(fetch(t, id), "", Options{})
	require.NoError(t, err)
	defer c.Close()
	assertLogitsMatchPyTorch(t, c, id, 4e-3) // a sigmoid's slope is at most 1/4, so the score is within 1e-3
}

// Accurate stands in for PyTorch here, as the data is not ours to store results for.
func TestFastOnRealWeights(t *testing.T) {
	var texts []string
	for i, row := range testrows.Read[struct{ Title, Candidate string }](t, testenv.Data(t, "it_candidates.jsonl.gz")) {
		if i%4 == 0 {
			texts = append(texts, row.Title, row.Candidate)
		}
	}
	for _, id := range []string{compact, "google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base"} {
		cosines := func(precision Precision) (scores []float64) {
			for pair := range slices.Chunk(encode(t, open(t, fetch(t, id), Options{Precision: precision}), texts...), 2) {
				scores = append(scores, vector.Cosine(pair[0], pair[1]))
			}
			return scores
		}
		want, got := cosines(Accurate), cosines(Fast)
		gaps := make([]float64, len(want))
		for i := range gaps {
			gaps[i] = math.Abs(want[i] - got[i])
		}
		slices.Sort(gaps)
		gap, rho := stat.Quantile(0.99, stat.Empirical, gaps, nil), stats.Spearman(want, got)
		t.Logf("%s, %d pairs: 99%% within %.4f, Spearman's ρ %.5f", id, len(want), gap, rho)
		assert.LessOrEqual(t, gap, 0.02, id)
		assert.GreaterOrEqual(t, rho, 0.995, id)
	}
}

func BenchmarkOpen(b *testing.B) {
	folder := fetch(b, compact)
	for b.Loop() {
		m, err := Open(folder, Options{})
		require.NoError(b, err)
		require.NoError(b, m.Close())
	}
}

func BenchmarkEncodeHeadline(b *testing.B) {
	m, headline := open(b, fetch(b, compact), Options{}), testmodels.Texts(b)[0]
	b.ReportAllocs()
	for b.Loop() {
		encode(b, m, headline)
	}
}
