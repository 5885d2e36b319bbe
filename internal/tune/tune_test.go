package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/hub"
	"gattina/internal/bert"
	"gattina/internal/pool"
	"gattina/internal/testenv"
	"gattina/internal/testmodels"
	"gattina/internal/vector"
	"gattina/internal/weights"
)

// windowJob is the job of curve, in tools/oracle/training.py, with any number of windows to a step.
func windowJob(t *testing.T, folder, outputs string, windows int) (Job, *Weights) {
	data, err := os.ReadFile(filepath.Join(folder, "config.json"))
	require.NoError(t, err)
	c, err := bert.ParseConfig(data)
	require.NoError(t, err)
	encoder, err := weights.Open(folder)
	require.NoError(t, err)
	t.Cleanup(func() { encoder.Close() })
	w, err := zeroWeights(c, bert.AdapterShape{Layers: c.Layers, Rank: 8}, c.Hidden)
	require.NoError(t, err)
	for _, tensor := range w.Adapter.Tensors() {
		if strings.HasSuffix(tensor.Name, ".a") {
			testmodels.Wave(tensor.Data, 1/math.Sqrt(float64(tensor.Cols)))
		}
	}
	const window = 20
	ids := testmodels.PyTorch(t, outputs)[11].IDs
	return Job{Config: c, Encoder: encoder, Pool: pool.New(2), Steps: 200, Rate: 1e-3, Draw: func(step int, _ *rand.Rand) (examples []Example) {
		for n := step * windows; n < (step+1)*windows; n++ {
			start := 7 * n % (len(ids) - window)
			examples = append(examples, labelled(ids[start:][:window], float64(start/9%2)))
		}
		return examples
	}}, w
}

func tinyJob(t *testing.T, windows, steps int) (Job, *Weights) {
	job, w := windowJob(t, testmodels.Folder(t, "bert"), "bert", windows)
	job.Steps = steps
	return job, w
}

func labelled(ids []int32, label float64) Example {
	return Example{[]bert.Input{{IDs: ids}}, func(out Outputs) float64 {
		mean := Mean(out.States[0])
		logit := vector.Dot(mean, out.Head)
		slope := float32(1/(1+math.Exp(-logit)) - label)
		MeanBack(out.Grads[0], slope, out.Head)
		AddScaled(out.HeadGrad, slope, mean)
		return math.Log1p(math.Exp(logit)) - label*logit
	}}
}

func requireFollows(t *testing.T, curve string, tolerance float64, job Job, w *Weights) {
	want, worst := testmodels.Training[[]float64](t, curve), 0.0
	job.Progress = func(p Progress) { worst = max(worst, math.Abs(p.Loss-want[p.Step-1])) }
	require.NoError(t, Run(t.Context(), job, w))
	t.Logf("PyTorch's loss goes from %.3f to %.3f; ours is within %.2g of it at every step", want[0], want[len(want)-1], worst)
	require.Less(t, worst, tolerance)
}

func TestTheLossFollowsPyTorchs(t *testing.T) {
	job, w := tinyJob(t, 4, 200)
	requireFollows(t, "curve-bert", 1e-4, job, w)
}

func TestRealModelsLossFollowsPyTorchs(t *testing.T) {
	testenv.RealModels(t)
	const compact = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	folder, err := hub.Fetch(t.Context(), hub.Model{ID: compact}, hub.Options{})
	require.NoError(t, err)
	job, w := windowJob(t, folder, compact, 4)
	job.Rate = 2e-4
	requireFollows(t, "curve-compact", 0.02, job, w)
}

func TestAStoppedRunEndsWithTheSameBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	job, want := tinyJob(t, 50, 6)
	job.Pool = pool.New(1)
	require.NoError(t, Run(t.Context(), job, want))

	checkpoint, steps := filepath.Join(t.TempDir(), "checkpoint"), 0
	for attempt := range 3 {
		job, w := tinyJob(t, 50, 6)
		ctx, stop := context.WithCancel(t.Context())
		job.Checkpoint, job.Pool = checkpoint, pool.New(2+attempt)
		job.Progress = func(p Progress) {
			if steps++; p.Step%2 == 0 {
				stop()
			}
		}
		err := Run(ctx, job, w)
		if stop(); attempt < 2 {
			require.ErrorIs(t, err, context.Canceled)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, want.Adapter.Values, w.Adapter.Values)
		require.Equal(t, want.Bytes(), w.Bytes())
	}
	require.Equal(t, 6, steps)

	job.Checkpoint, job.Identity = checkpoint, "other rows"
	require.ErrorContains(t, Run(t.Context(), job, want), "other data or settings")
}

func TestASecondRunLeavesTheCheckpointOfARunningOneAlone(t *testing.T) {
	job, w := tinyJob(t, 4, 1)
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	second, other := tinyJob(t, 4, 1)
	second.Checkpoint, second.Identity = job.Checkpoint, "other rows"
	job.Progress = func(Progress) { assert.ErrorContains(t, Run(t.Context(), second, other), "another run") }
	require.NoError(t, Run(t.Context(), job, w))
	assert.ErrorContains(t, Run(t.Context(), second, other), "other data", "the first run has let go")
}

func TestExamplesWithNoInputsHaveNoGradient(t *testing.T) {
	job, w := tinyJob(t, 4, 1)
	learner, err := bert.LoadLearner(job.Config, job.Encoder, bert.Options{Pool: job.Pool, Adapter: w.Adapter})
	require.NoError(t, err)
	w.Head[0] = 1
	g := &gradients{learner: learner, config: job.Config, weights: w, threads: 1}
	used, err := g.compute(job.Draw(0, nil))
	require.NoError(t, err)
	g.recycle(used)
	sum, err := g.compute([]Example{{Loss: func(Outputs) float64 { return 0 }}})
	require.NoError(t, err)
	assert.Zero(t, sum.length())
}

func TestALossThatIsNotFiniteOverwritesNothing(t *testing.T) {
	job, w := tinyJob(t, 4, 2)
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	require.NoError(t, Run(t.Context(), job, w))
	saved, err := os.ReadFile(job.Checkpoint)
	require.NoError(t, err)
	values := slices.Clone(w.Adapter.Values)

	for _, loss := range []func(Outputs) float64{
		func(Outputs) float64 { return math.NaN() },
		func(out Outputs) float64 { out.HeadGrad[0] = float32(math.Inf(1)); return 1 },
	} {
		job.Steps, job.Draw = 9, func(int, *rand.Rand) []Example { return []Example{{[]bert.Input{{IDs: []int32{1, 2}}}, loss}} }
		err = Run(t.Context(), job, w)
		require.ErrorIs(t, err, ErrDiverged)
		require.ErrorContains(t, err, "step 3")
		after, err := os.ReadFile(job.Checkpoint)
		require.NoError(t, err)
		require.Equal(t, saved, after)
		require.Equal(t, values, w.Adapter.Values)
	}
}

func TestMemoryDoesNotGrowWithTheSteps(t *testing.T) {
	job, w := tinyJob(t, 4, 150)
	job.Pool = pool.New(1)
	var heap []uint64
	job.Progress = func(p Progress) {
		if p.Step == 10 || p.Step == p.Steps {
			runtime.GC()
			runtime.GC() // the second empties every sync.Pool
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			heap = append(heap, m.HeapAlloc)
		}
	}
	require.NoError(t, Run(t.Context(), job, w))
	require.Less(t, heap[1], heap[0]+256<<10) // a gradient alone takes 40 KB
}

func TestWeightsSurviveTheirFile(t *testing.T) {
	job, w := tinyJob(t, 4, 3)
	require.NoError(t, Run(t.Context(), job, w))
	w.About = About{Task: "ns", Encoder: "abc", EncoderName: "owner/name"}
	file := w.Bytes()
	got, err := Parse(file, job.Config)
	require.NoError(t, err)
	assert.Equal(t, w.About, got.About)
	assert.Equal(t, w.Head, got.Head)
	assert.InDeltaSlice(t, w.Adapter.Values, got.Adapter.Values, float64(slices.Max(w.Adapter.Values))/200)

	wider := job.Config
	wider.Intermediate++
	_, err = Parse(file, wider)
	assert.ErrorContains(t, err, "another shape")
	for cause, bad := range map[string]string{
		"cut off":            string(file[:len(file)-1]),
		"upgrade gattina":    strings.Replace(string(file), `"version":1`, `"version":2`, 1),
		"no gattina adapter": "{}",
	} {
		_, err := Parse([]byte(bad), job.Config)
		assert.ErrorContains(t, err, cause)
	}
}
