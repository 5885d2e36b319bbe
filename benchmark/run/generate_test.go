package run

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/dataset"
	"gattina/internal/llmtest"
	"gattina/llm"
	"gattina/prompt"
)

// numberedArticles yields "Articolo 0" and so on.
func numberedArticles(n int) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		for i := range n {
			if !yield(dataset.Row{ID: fmt.Sprint(i), Text: fmt.Sprint("Articolo ", i), Title: "Un titolo"}, nil) {
				return
			}
		}
	}
}

// byNumber answers the prompts of numberedArticles.
func byNumber(answer func(n int) (string, error)) gattina.Generator {
	return gattina.GeneratorFunc(func(_ context.Context, prompt string) (string, error) {
		var n int
		if _, err := fmt.Sscan(prompt[strings.LastIndex(prompt, " "):], &n); err != nil {
			return "", err
		}
		return answer(n)
	})
}

// failingIf replies with a headline, but for some articles.
func failingIf(headline string, fails func(n int) bool) gattina.Generator {
	return byNumber(func(n int) (string, error) {
		if fails(n) {
			return "", errors.New("overloaded")
		}
		return headline, nil
	})
}

func saying(headline string) gattina.Generator {
	return failingIf(headline, func(int) bool { return false })
}

type testRun struct {
	*testing.T
	path string
}

func newTestRun(t *testing.T) testRun { return testRun{t, filepath.Join(t.TempDir(), "run.jsonl")} }

func (r testRun) try(g gattina.Generator, n int) (Tally, error) {
	return Generate(r.Context(), g, numberedArticles(n), r.path, Options{Name: "m"})
}

func (r testRun) must(g gattina.Generator, n int) Tally {
	r.Helper()
	tally, err := r.try(g, n)
	require.NoError(r, err)
	return tally
}

func (r testRun) bytes() []byte {
	data, err := os.ReadFile(r.path)
	require.NoError(r, err)
	return data
}

// outcomes returns "id=candidate" or "id=error" for each row, sorted.
func (r testRun) outcomes() (all []string) {
	rows, err := dataset.ReadAll(dataset.Options{}, r.path)
	assert.NoError(r, err)
	for _, row := range rows {
		all = append(all, row.ID+"="+row.Candidate+row.Error)
	}
	slices.Sort(all)
	return all
}

func TestGenerateWritesARow(t *testing.T) {
	r := newTestRun(t)
	client, err := llm.New(llm.Options{BaseURL: llmtest.Start(t, nil).URL, Settings: llm.Settings{Model: "piccolo"}})
	require.NoError(t, err)
	input := `{"ID":7,"Testo":"<p>Riapre il museo</p>","Title":"Museo","Date":"ieri","reply":"mia","candidate":"vecchio","error":"x"}` + "\n"
	rows := dataset.Read(dataset.Options{Stdin: strings.NewReader(input + input)}, "-")
	tally, err := Generate(t.Context(), client, rows, r.path, Options{})
	require.NoError(t, err)
	assert.Equal(t, Tally{Generated: 1, Repeated: 1}, tally)

	stored, err := os.ReadFile("testdata/run-v1.jsonl")
	require.NoError(t, err)
	assert.JSONEq(t, strings.Replace(string(stored), `"max_tokens":256`, `"max_tokens":8192`, 1), string(r.bytes()))

	require.NoError(t, os.WriteFile(r.path, stored, 0o666))
	tally, err = Generate(t.Context(), client, dataset.Read(dataset.Options{Stdin: strings.NewReader(input)}, "-"), r.path, Options{})
	require.NoError(t, err)
	assert.Equal(t, Tally{Kept: 1}, tally, "a version 1 file resumes")
}

func TestGenerateFailsRowsWithoutAHeadline(t *testing.T) {
	r := newTestRun(t)
	replies := []string{"<think>Hm", strings.Repeat("a ", 40_000), ""}
	tally := r.must(byNumber(func(n int) (string, error) { return replies[n], nil }), 3)
	assert.Equal(t, 2, tally.Failed)
	got := r.outcomes()
	assert.Contains(t, got[0], "never closed")
	assert.Contains(t, got[1], "64 KiB")
	assert.Equal(t, "2=", got[2], "saying nothing is an empty headline, which scores 0")
}

func TestGenerateMendsFailuresAndKeepsSuccesses(t *testing.T) {
	r := newTestRun(t)
	r.must(failingIf("a", func(n int) bool { return n > 0 }), 4)
	tally := r.must(saying("b"), 3)
	assert.Equal(t, Tally{Kept: 1, Generated: 2, Stale: 1}, tally)
	assert.Equal(t, []string{"0=a", "1=b", "2=b", "3=overloaded"}, r.outcomes())
	left, err := filepath.Glob(filepath.Join(filepath.Dir(r.path), "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{r.path}, left)
}

// A copy of the folder, taken as a request arrives, is what a kill at that moment would leave.
func TestGenerateShowsNoMendedFailureAfterAKill(t *testing.T) {
	r, killed := newTestRun(t), newTestRun(t)
	r.must(failingIf("a", func(n int) bool { return n > 0 }), 4)
	_, err := Generate(t.Context(), byNumber(func(n int) (string, error) {
		if n == 2 {
			assert.NoError(t, os.CopyFS(filepath.Dir(killed.path), os.DirFS(filepath.Dir(r.path))))
		}
		return "b", nil
	}), numberedArticles(4), r.path, Options{Name: "m", Concurrency: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"0=a", "1=b"}, killed.outcomes())

	aside, err := os.ReadFile(killed.path + ".failed")
	require.NoError(t, err)
	for range 2 { // The second time as if killed just before removing the failures' file.
		require.NoError(t, os.WriteFile(killed.path+".failed", aside, 0o666))
		assert.Equal(t, Tally{Kept: 2, Stale: 2}, killed.must(saying("c"), 2))
		assert.Equal(t, []string{"0=a", "1=b", "2=overloaded", "3=overloaded"}, killed.outcomes())
	}

	require.NoError(t, os.WriteFile(killed.path+".failed", aside, 0o666))
	require.NoError(t, os.Remove(killed.path))
	killed.must(saying("c"), 1)
	assert.Equal(t, []string{"0=c"}, killed.outcomes(), "a deleted run leaves no failures to the next")
}

func TestGenerateKeepsFailuresWhenTheServerIsGone(t *testing.T) {
	r := newTestRun(t)
	r.must(failingIf("", func(int) bool { return true }), 2)
	_, err := r.try(byNumber(func(int) (string, error) { return "", llm.ErrUnusable }), 2)
	require.ErrorIs(t, err, llm.ErrUnusable)
	assert.Equal(t, []string{"0=overloaded", "1=overloaded"}, r.outcomes())
}

func TestGenerateResumesFromAnyCut(t *testing.T) {
	r := newTestRun(t)
	r.must(saying("Città"), 3)
	whole := r.bytes()
	first := slices.Index(whole, '\n')
	for _, size := range []int{0, 1, 50, first, first + 1, first + 2, len(whole) - 2, len(whole) - 1} {
		require.NoError(t, os.WriteFile(r.path, whole[:size], 0o666))
		tally := r.must(saying("Città"), 4)
		assert.Equal(t, strings.Count(string(whole[:size+1]), "\n"), tally.Kept)
		assert.Equal(t, []string{"0=Città", "1=Città", "2=Città", "3=Città"}, r.outcomes())
	}
}

// A fullDisk takes half of a write.
type fullDisk struct{ *os.File }

func (f fullDisk) WriteAt(p []byte, offset int64) (int, error) {
	n, _ := f.File.WriteAt(p[:len(p)/2], offset)
	return n, syscall.ENOSPC
}

func TestGenerateStopsOnAFullDisk(t *testing.T) {
	r := newTestRun(t)
	r.must(saying("a"), 1)
	before := r.bytes()
	full := runner{Options: Options{Name: "m", Prompts: prompt.Default(), Concurrency: 1}, generator: saying("b"), promptHash: prompt.Default().Hash(), seen: map[string]bool{}}
	var err error
	full.file, err = open(r.path, full.resume)
	require.NoError(t, err)
	full.file.rows.file = fullDisk{full.file.rows.file.(*os.File)}
	require.ErrorIs(t, full.run(t.Context(), numberedArticles(3)), syscall.ENOSPC)
	require.NoError(t, full.file.close(nil))
	assert.Equal(t, before, r.bytes())
	r.must(saying("c"), 3)
	assert.Equal(t, []string{"0=a", "1=c", "2=c"}, r.outcomes())
}

func TestGenerateRefusesAnotherRun(t *testing.T) {
	r := newTestRun(t)
	r.must(saying("a"), 1)
	run := string(r.bytes())
	other, err := prompt.New(prompt.Options{Examples: 3})
	require.NoError(t, err)
	for _, c := range []struct {
		file string
		opts Options
		want string
	}{
		{run + `{"cut`, Options{Name: "n"}, `name "m", not "n"`},
		{run, Options{Name: "m", Seed: 1}, "examples_seed 0, not 1"},
		{run, Options{Name: "m", Prompts: other}, "with prompt"},
		{run, Options{Name: "human"}, "needs a name"},
		{strings.Replace(run, `"format":1`, `"format":2`, 1), Options{Name: "m"}, "upgrade"},
		{run + "{\n" + run, Options{Name: "m"}, "run.jsonl:2: this is not a row"},
		{`{"text":"un articolo"}`, Options{Name: "m"}, "not a row of a run"},
		{"appunti", Options{Name: "m"}, "not a row of a run"},
	} {
		require.NoError(t, os.WriteFile(r.path, []byte(c.file), 0o666))
		_, err := Generate(t.Context(), saying("b"), numberedArticles(2), r.path, c.opts)
		assert.ErrorContains(t, err, c.want)
		assert.Equal(t, c.file, string(r.bytes()))
	}
}

func TestGenerateLocksItsFile(t *testing.T) {
	r := newTestRun(t)
	tally := r.must(byNumber(func(int) (string, error) {
		_, err := r.try(saying("b"), 1)
		assert.ErrorContains(t, err, "another run is writing")
		return "a", nil
	}), 1)
	assert.Equal(t, 1, tally.Generated)
}

func TestGenerateStopsEarly(t *testing.T) {
	r := newTestRun(t)
	var calls atomic.Int32
	_, err := r.try(byNumber(func(int) (string, error) { calls.Add(1); return "", llm.ErrUnusable }), 30_000)
	require.ErrorIs(t, err, llm.ErrUnusable)
	assert.LessOrEqual(t, calls.Load(), int32(4))
	assert.NoFileExists(t, r.path)

	tally, err := r.try(failingIf("", func(int) bool { return true }), 30_000)
	require.ErrorContains(t, err, "first 20 rows all failed")
	assert.InDelta(t, 22, tally.Failed, 2)
}

func TestGenerateGoesPastOldFailures(t *testing.T) {
	r := newTestRun(t)
	someAlwaysFail := failingIf("a", func(n int) bool { return 0 < n && n < 40 })
	r.must(someAlwaysFail, 40)
	tally := r.must(someAlwaysFail, 50)
	assert.Equal(t, []int{1, 39, 10}, []int{tally.Kept, tally.Failed, tally.Generated})
	assert.Len(t, r.outcomes(), 50)
}

func TestGenerateReadsNoFurtherThanItMust(t *testing.T) {
	var answered atomic.Int32
	rows := func(yield func(dataset.Row, error) bool) {
		read := 0
		for row, err := range numberedArticles(200) {
			assert.LessOrEqual(t, read-int(answered.Load()), 4)
			read++
			yield(row, err)
		}
		yield(dataset.Row{}, os.ErrInvalid)
	}
	g := byNumber(func(int) (string, error) { answered.Add(1); return "a", nil })
	tally, err := Generate(t.Context(), g, rows, newTestRun(t).path, Options{Name: "m"})
	assert.ErrorIs(t, err, os.ErrInvalid)
	assert.Equal(t, 200, tally.Generated, "what was asked before a bad row is kept")
}

// BenchmarkGenerate reports the time of a run over its ideal: 5,000 replies of 50 ms, 32 at a time.
func BenchmarkGenerate(b *testing.B) {
	const articles, inFlight, latency = 5000, 32, 50 * time.Millisecond
	server := llmtest.Start(b, func(llmtest.Request) llmtest.Reply {
		time.Sleep(latency)
		return llmtest.Reply{Text: "Riapre il museo"}
	})
	client, err := llm.New(llm.Options{BaseURL: server.URL, Settings: llm.Settings{Model: "m"}})
	require.NoError(b, err)
	body := strings.Repeat(" Il museo della città riapre dopo tre anni di lavori.", 60)
	rows := func(yield func(dataset.Row, error) bool) {
		for row, err := range numberedArticles(articles) {
			if row.Text += body; !yield(row, err) {
				return
			}
		}
	}
	for b.Loop() {
		tally, err := Generate(b.Context(), client, rows, filepath.Join(b.TempDir(), "run.jsonl"), Options{Concurrency: inFlight})
		require.NoError(b, err)
		require.Equal(b, articles, tally.Generated)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(latency*articles/inFlight), "x-ideal")
}
