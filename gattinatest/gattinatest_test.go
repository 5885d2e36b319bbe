package gattinatest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
)

var rewrite = flag.Bool("update", false, "rewrite the golden files")

var _, _ TestingT = testing.TB(nil), assert.TestingT(nil)

// A spy collects failures.
type spy struct{ strings.Builder }

func (s *spy) Errorf(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// A fake scores rouge_l and ar with the real code, under a signature that never changes.
type fake func([]gattina.Result) ([]gattina.Result, error)

func (f fake) Score(ctx context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	results, err := Shared(gattina.Options{Metrics: []gattina.Metric{gattina.RougeL, gattina.AR}}).Score(ctx, items...)
	if err != nil {
		return nil, err
	}
	for i := range results {
		results[i].Signature = "test"
	}
	return f(results)
}

var (
	words  = fake(func(r []gattina.Result) ([]gattina.Result, error) { return r, nil })
	broken = fake(func([]gattina.Result) ([]gattina.Result, error) { return nil, errors.New("no model") })
	mute   = fake(func([]gattina.Result) ([]gattina.Result, error) { return nil, nil })
	nan    = fake(func(r []gattina.Result) ([]gattina.Result, error) {
		r[0].Scores[gattina.RougeL] = math.NaN()
		return r, nil
	})

	museum = gattina.Item{Headline: "Il museo apre domenica", Article: "Il museo riapre sabato.", Reference: "Il museo torna sabato"}
	rain   = gattina.Item{Headline: "Piove su Roma", Article: "Piove su Roma da ieri.", Reference: "Piove su Roma"}
	set    = []gattina.Item{museum, rain} // rouge_l 0.5 and 1
	worse  = []gattina.Item{museum, with(rain, "Che tempo a Roma oggi")}
)

const baseline, recording = "testdata/baseline-v1.json", "testdata/recording-v1.json"

func with(item gattina.Item, headline string) gattina.Item {
	item.Headline = headline
	return item
}

func switchesOff(t *testing.T) {
	t.Setenv(updateSwitch, "")
	t.Setenv(recordSwitch, "0")
}

func TestPasses(t *testing.T) {
	switchesOff(t)
	assert.True(t, AtLeast(t, words, museum, gattina.RougeL, 0.5))
	assert.True(t, AtMost(t, words, with(museum, "?!"), gattina.RougeL, 0))
	assert.True(t, MeanAtLeast(t, words, set, gattina.RougeL, 0.75))
	assert.True(t, MeanAtMost(t, words, set, gattina.RougeL, 0.75))
	assert.True(t, NoWorse(t, words, []gattina.Item{rain, museum}, gattina.RougeL, baseline, 0))
	assert.True(t, NoWorse(t, words, worse, gattina.RougeL, baseline, 0.375))
}

func golden(t *testing.T, failures map[string]func(TestingT) bool) {
	switchesOff(t)
	for name, assertion := range failures {
		t.Run(name, func(t *testing.T) {
			var got spy
			assert.False(t, assertion(&got))
			path := filepath.Join("testdata", "failures", name+".txt")
			if *rewrite {
				require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o666))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(want), got.String())
		})
	}
}

func TestFailureTexts(t *testing.T) {
	const m = gattina.RougeL
	golden(t, map[string]func(TestingT) bool{
		"at-least":      func(t TestingT) bool { return AtLeast(t, words, with(museum, "\a?!"), m, 0.3) },
		"at-most-zero":  func(t TestingT) bool { return AtMost(t, words, museum, m, 0) },
		"mean-at-least": func(t TestingT) bool { return MeanAtLeast(t, words, set, m, 0.7501) },
		"mean-at-most":  func(t TestingT) bool { return MeanAtMost(t, words, set, m, 0.6) },
		"absent":        func(t TestingT) bool { return MeanAtMost(t, words, set, gattina.AR, 100) },
		"no-reference":  func(t TestingT) bool { return AtMost(t, words, gattina.Item{Headline: "Piove"}, m, 1) },
		"error":         func(t TestingT) bool { return AtMost(t, broken, museum, m, 1) },
		"worse":         func(t TestingT) bool { return NoWorse(t, words, worse, m, baseline, 0.1) },
		"no-baseline":   func(t TestingT) bool { return NoWorse(t, words, set, m, "testdata/none.json", 1) },
		"missing-item":  func(t TestingT) bool { return NoWorse(t, words, set[1:], m, baseline, 1) },
		"new-item":      func(t TestingT) bool { return NoWorse(t, words, append(worse, rain), m, baseline, 1) },
		"unranked":      func(t TestingT) bool { return NoWorse(t, words, set, gattina.SA, baseline, 1) },
		"unrecorded": func(t TestingT) bool {
			_, err := Replay(t, recording, nil).Generate(context.Background(), "Un altro prompt")
			return err == nil
		},
	})
}

func TestNothingPassesForLackOfEvidence(t *testing.T) {
	switchesOff(t)
	for name, c := range map[string]struct {
		scorer gattina.Scorer
		items  []gattina.Item
		metric gattina.Metric
		slack  float64
		want   string
	}{
		"an error":         {broken, set, gattina.RougeL, 9, "no model"},
		"a failed open":    {Shared(gattina.Options{Profile: "tiny"}), set, gattina.RougeL, 9, "unknown profile"},
		"no results":       {mute, set, gattina.RougeL, 9, "gave 0 results"},
		"a NaN score":      {nan, set, gattina.RougeL, 9, "rouge_l is NaN"},
		"a NaN bound":      {words, set, gattina.RougeL, math.NaN(), "on rouge_l is NaN"},
		"an absent metric": {words, set, gattina.HA, 9, "ha is absent"},
		"an empty set":     {words, nil, gattina.RougeL, 9, "no items"},
	} {
		t.Run(name, func(t *testing.T) {
			var got spy
			passed := []bool{
				MeanAtLeast(&got, c.scorer, c.items, c.metric, -c.slack),
				MeanAtMost(&got, c.scorer, c.items, c.metric, c.slack),
				NoWorse(&got, c.scorer, c.items, c.metric, baseline, c.slack),
			}
			for _, item := range c.items {
				passed = append(passed, AtLeast(&got, c.scorer, item, c.metric, -c.slack), AtMost(&got, c.scorer, item, c.metric, c.slack))
			}
			assert.NotContains(t, passed, true)
			assert.Equal(t, len(passed), strings.Count(got.String(), c.want), got.String())
		})
	}
}

func TestAHundredAssertionsOpenOneJudge(t *testing.T) {
	judges := map[*gattina.Judge]bool{}
	for range 100 {
		scorer := Shared(gattina.Options{Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.RougeL, gattina.NS}})
		AtLeast(t, scorer, rain, gattina.RougeL, 1)
		judge, err := scorer.(*lazyScorer).open()
		require.NoError(t, err)
		judges[judge] = true
	}
	assert.Len(t, judges, 1)
}

func TestUpdateStoresABaseline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "baseline.json")
	items := append(slices.Clone(worse), rain) // one article twice
	t.Setenv(updateSwitch, "1")
	assert.False(t, NoWorse(new(spy), broken, items, gattina.RougeL, path, 0))
	assert.NoFileExists(t, path)
	NoWorse(t, words, items, gattina.RougeL, path, 0)

	switchesOff(t)
	slices.Reverse(items)
	NoWorse(t, words, items, gattina.RougeL, path, 0)
	items[0].Headline = "Piove"
	assert.False(t, NoWorse(new(spy), words, items, gattina.RougeL, path, 0))
}

func TestOtherFilesAreNeitherReadNorOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": 2, "entries": {}}`:       "has format 2",
		`{"format": 1, "kind": "recording"}`: "is not a baseline",
		"titolo;testo":                       "is not a baseline",
	} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
		for _, updating := range []string{"0", "1"} {
			t.Setenv(updateSwitch, updating)
			var got spy
			NoWorse(&got, words, set, gattina.RougeL, path, 1)
			assert.Contains(t, got.String(), want)
		}
		after, _ := os.ReadFile(path)
		assert.Equal(t, content, string(after))
	}
}

func TestRecordAndReplay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "llm.json")
	calls := 0
	live := gattina.GeneratorFunc(func(_ context.Context, prompt string) (string, error) {
		calls++
		return fmt.Sprint(prompt, calls), nil
	})
	ask := func(reporter TestingT, path string, prompts ...string) (replies []string) {
		generator := Replay(reporter, path, live)
		for _, prompt := range prompts {
			reply, _ := generator.Generate(t.Context(), prompt)
			replies = append(replies, reply)
		}
		return replies
	}
	t.Setenv(recordSwitch, "1")
	assert.Equal(t, []string{"a1", "b2", "a3"}, ask(t, path, "a", "b", "a"))
	assert.Equal(t, []string{"a1"}, ask(t, path, "a"), "a second test must not shorten the first one's replies")
	recorded.Clear() // as in a later go test
	ask(t, path, "b")

	switchesOff(t)
	assert.Equal(t, []string{"b4", "a1", "a3"}, ask(t, path, "b", "a", "a"))
	var got spy
	assert.Equal(t, []string{"b4", ""}, ask(&got, path, "b", "b"))
	assert.Contains(t, got.String(), "use 2 of this prompt")
	assert.Equal(t, []string{"Riapre il museo", "Il museo torna"}, ask(t, recording, "Un titolo", "Un titolo"))
	assert.Equal(t, 4, calls)
}

func TestNoWorseFollowsAMetricsDirection(t *testing.T) {
	switchesOff(t)
	const distance gattina.Metric = "distance"
	require.NoError(t, gattina.Define(gattina.Definition{Name: distance, Max: 1, Direction: gattina.Lower}))
	scorer := fake(func(results []gattina.Result) ([]gattina.Result, error) {
		for _, r := range results {
			r.Scores[distance] = 1 - r.Scores[gattina.RougeL]
		}
		return results, nil
	})
	assert.True(t, NoWorse(t, scorer, []gattina.Item{with(museum, museum.Reference), rain}, distance, baseline, 0))
	fails(t, "distance rose by 0.375", func(t TestingT) bool { return NoWorse(t, scorer, worse, distance, baseline, 0.1) })
}
