package gattina

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/model"
	"gattina/internal/testmodels"
	"gattina/internal/vector"
)

// This file adds a model-backed metric as docs/architecture.md says to, and touches nothing but recipes.

const closeness Metric = "closeness"

var closenessModel string // a hub id or a folder

func locateCloseness(l *locator) (source, error) {
	at, err := l.Find(closenessModel)
	return source{name: "encoder", open: func() (scorer, error) {
		encoder, err := l.Encoder(at.Folder)
		return closenessScorer{encoder}, err
	}}, err
}

type closenessScorer struct{ encoder *model.Model }

func (s closenessScorer) Hash() (string, error) { return s.encoder.Identity() }

func (s closenessScorer) score(ctx context.Context, m Metric, batch []*candidate) error {
	for _, c := range batch {
		vectors, err := s.encoder.Encode(ctx, []string{c.Headline, c.Article})
		if err != nil {
			return err
		}
		c.Scores[m] = vector.Cosine(vectors[0], vectors[1])
	}
	return nil
}

func TestAModelBackedMetricIsOneFileAndOneRow(t *testing.T) {
	added := []recipe{
		{Definition: ranking(closeness, article, -1), model: locateCloseness},
	}
	before, definedBefore := recipes, defined.list
	t.Cleanup(func() { recipes, defined.list = before, definedBefore })
	recipes, closenessModel = slices.Concat(recipes, added), testmodels.Folder(t, "bert")
	require.NoError(t, Define(added[0].Definition)) // init does this for a row that is written in the list

	judge, err := Open(t.Context(), Options{Profile: Builtin})
	require.NoError(t, err)
	defer judge.Close()
	texts, want := testmodels.Texts(t), testmodels.PyTorch(t, "bert")
	results, err := judge.Score(t.Context(), Item{Headline: texts[0], Article: texts[1]}, Item{Headline: texts[0]})
	require.NoError(t, err)
	assert.InDelta(t, vector.Cosine(want[0].Values, want[1].Values), results[0].Scores[closeness], 1e-3)
	assert.NotContains(t, results[1].Scores, closeness)
	assert.Contains(t, results[0].Signature, "|closeness:encoder@")
}
