package train_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/internal/testmodels"
	"gattina/train"
)

func tuning(t *testing.T, model string, threads int) train.Options {
	encoder, name, err := gattina.OpenEncoder(t.Context(), gattina.Options{SBERT: testmodels.Folder(t, model), Threads: threads})
	require.NoError(t, err)
	t.Cleanup(func() { encoder.Close() })
	return train.Options{Encoder: encoder, EncoderName: name, Epochs: 1}
}

func TestTunedHeadsJudgeUnseenArticles(t *testing.T) {
	articles, titles := archive(40, 1)
	unseenArticles, unseenTitles := archive(20, 2)
	for _, model := range []string{"bert-cls", "bert-dense", "xlmr"} {
		opts := tuning(t, model, 1)
		ha, _ := saved(t, must(train.TuneHA(t.Context(), articles, opts)))
		ns, _ := saved(t, must(train.TuneNS(t.Context(), titles, opts)))
		judge := open(t, gattina.Options{HA: ha, NS: ns})
		fit := must(train.EvalHA(t.Context(), judge, must(train.Triplets(t.Context(), unseenArticles, opts)), opts))
		assert.InDelta(t, 1, fit.Accuracy.Mean, 0, model)
		assert.Greater(t, must(train.EvalNS(t.Context(), judge, unseenTitles, opts)).BalancedAccuracy.Mean, 0.9, model)
	}
}

func TestAStoppedRunResumesToTheSameBytes(t *testing.T) {
	_, titles := archive(40, 1)
	opts := tuning(t, "unigram", 1)
	opts.Epochs = 2
	_, want := saved(t, must(train.TuneNS(t.Context(), titles, opts)))

	opts = tuning(t, "unigram", 2)
	opts.Epochs, opts.Checkpoint = 2, filepath.Join(t.TempDir(), "new", "checkpoint")
	ctx, stop := context.WithCancel(t.Context())
	var steps []int
	opts.Progress = func(stage string, done, _ int) {
		if stage == "fine-tuning" {
			if steps = append(steps, done); done == 3 {
				stop()
			}
		}
	}
	_, err := train.TuneNS(ctx, titles, opts)
	require.ErrorIs(t, err, context.Canceled)
	_, err = train.TuneNS(t.Context(), titles[2:], opts)
	require.ErrorContains(t, err, "other data")

	folder, got := saved(t, must(train.TuneNS(t.Context(), titles, opts)))
	assert.True(t, got == want)
	assert.Equal(t, []int{1, 2, 3, 4}, steps[:4]) // no step was taken twice
	assert.NoFileExists(t, opts.Checkpoint)

	require.NoError(t, os.WriteFile(filepath.Join(folder, "gattina.head"), []byte(got[:len(got)-1]), 0o666))
	_, err = gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin, NS: folder})
	assert.ErrorContains(t, err, "damaged")
}
