package bert

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina/internal/kernel"
	"gattina/internal/pool"
	"gattina/internal/testmodels"
	"gattina/internal/vector"
	"gattina/internal/weights"
)

func tinyModel(t *testing.T, name string) (Config, Tensors) {
	folder := testmodels.Folder(t, name)
	data, err := os.ReadFile(filepath.Join(folder, "config.json"))
	require.NoError(t, err)
	c, err := ParseConfig(data)
	require.NoError(t, err)
	w, err := weights.Open(folder)
	require.NoError(t, err)
	t.Cleanup(func() { w.Close() })
	return c, w
}

func wavyAdapter(t *testing.T, c Config, layers int) *Adapter {
	a, err := NewAdapter(c, AdapterShape{Layers: layers, Rank: 3, Marks: 3, LinkKinds: 2})
	require.NoError(t, err)
	for _, tensor := range a.Tensors() {
		testmodels.Wave(tensor.Data, 0.1)
	}
	return a
}

// markedInputs are those of gradients, in tools/oracle/training.py.
func markedInputs(c Config) (inputs []Input) {
	for _, size := range [][2]int{{5, 5}, {70, 19}, {33, 1}} {
		in := Input{Wanted: size[1], Second: size[0] / 2 * (c.TokenTypes - 1)}
		for t := range size[0] {
			in.IDs, in.Marks = append(in.IDs, int32(5+t*t%400)), append(in.Marks, uint32(t%8))
			in.Links = append(in.Links, Link{t, (3*t + 1) % size[0], t % 2})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// gradient also returns the states that the loss saw.
func gradient(t *testing.T, c Config, w Tensors, opts Options) (grad *Adapter, seen [][]float32) {
	learner, err := LoadLearner(c, w, opts)
	require.NoError(t, err)
	grad = wavyAdapter(t, c, opts.Adapter.Layers) // what was there must not matter
	for range 2 {                                 // nor what a tape held before
		seen = nil
		require.NoError(t, learner.Gradient(markedInputs(c), func(states, grads []kernel.Matrix) {
			for i, g := range grads {
				g.CopyFrom(kernel.Dense(testmodels.Wave(make([]float32, g.Rows*g.Cols), 1), g.Rows, g.Cols))
				seen = append(seen, make([]float32, g.Rows*g.Cols))
				kernel.Dense(seen[i], g.Rows, g.Cols).CopyFrom(states[i])
			}
		}, grad))
	}
	return grad, seen
}

func TestGradientsEqualPyTorchs(t *testing.T) {
	for _, name := range []string{"bert", "xlmr"} {
		c, w := tinyModel(t, name)
		want := testmodels.Training[map[string][]float32](t, "gradients-"+name)
		for _, set := range kernel.Available() {
			grad, _ := gradient(t, c, w, Options{Pool: pool.New(2), Adapter: wavyAdapter(t, c, c.Layers), kernels: set})
			require.Len(t, grad.Tensors(), len(want))
			for _, got := range grad.Tensors() {
				where, right := name+" "+set.Name+" "+got.Name, want[got.Name]
				assert.Less(t, distance(right, got.Data), 1e-5, where)
				assert.InEpsilon(t, vector.Dot(right, right), vector.Dot(got.Data, got.Data), 0.005, where)
			}
		}
	}
}

func TestAGradientIgnoresTheNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	c, w := tinyModel(t, "bert")
	want, _ := gradient(t, c, w, Options{Pool: pool.New(1), Adapter: wavyAdapter(t, c, 2)})
	for _, threads := range []int{2, 7} {
		got, _ := gradient(t, c, w, Options{Pool: pool.New(threads), Adapter: wavyAdapter(t, c, 2)})
		require.Equal(t, want.Values, got.Values)
	}
}

func TestAMergedAdapterGivesWhatTrainingSaw(t *testing.T) {
	for name, layers := range map[string]int{"bert": 1, "xlmr": 2} {
		c, w := tinyModel(t, name)
		opts := Options{Pool: pool.New(2), Adapter: wavyAdapter(t, c, layers)}
		_, seen := gradient(t, c, w, opts)
		m, err := Load(c, w, opts)
		require.NoError(t, err)
		require.NoError(t, m.RunInputs(t.Context(), markedInputs(c), func(i int, states []float32) {
			assert.Less(t, distance(seen[i], states), 1e-6, name)
		}))
	}
}

func TestANewAdapterChangesNothing(t *testing.T) {
	c := shape(64, 2, 96, 2)
	a, err := NewAdapter(c, AdapterShape{Layers: 2, Rank: 4})
	require.NoError(t, err)
	a.Start(rand.New(rand.NewPCG(1, 2)))
	require.Positive(t, slices.Max(a.Values))
	texts := sequences(9, 40)
	require.Equal(t, run(t, loadNoise(t, c, Options{}, 1), AllTokens, texts...), run(t, loadNoise(t, c, Options{Adapter: a}, 1), AllTokens, texts...))
}

func TestInputsThatTheModelCannotTakeAreRefused(t *testing.T) {
	c := shape(32, 1, 32, 1)
	c.TokenTypes = 1
	m, ids := loadNoise(t, c, Options{}, 1), []int32{1, 2}
	for cause, in := range map[string]Input{
		"second type": {IDs: ids, Second: 1},
		"wanted":      {IDs: ids, Wanted: 3},
		"a mark":      {IDs: ids, Marks: []uint32{0, 1}},
		"a link":      {IDs: ids, Links: []Link{{0, 1, 0}}},
	} {
		assert.ErrorContains(t, m.RunInputs(t.Context(), []Input{in}, nil), cause)
	}
	_, err := NewAdapter(c, AdapterShape{Layers: 2, Rank: 4})
	assert.ErrorContains(t, err, "the encoder has 1 layers")
}
