package benchmark_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

func ExampleScore() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		log.Fatal(err)
	}
	defer judge.Close()

	var summary benchmark.Summary
	for scored, err := range benchmark.Score(ctx, judge, dataset.Read(dataset.Options{}, "../examples/news.jsonl")) {
		if err == nil {
			err = summary.Add(scored)
		}
		if err != nil {
			panic(err)
		}
	}
	fmt.Println(benchmark.Gate{gattina.RougeL: 0.6}.Check(&summary))
	// Output: gate failed: model-a: mean rouge_l is 0.589121, below 0.6
}

const echo gattina.Metric = "echo"

// An echoScorer gives each headline, which is a number, as its score.
type echoScorer struct{ refuse string }

func (e echoScorer) Score(_ context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	results := make([]gattina.Result, len(items))
	for i, item := range items {
		n, err := strconv.ParseFloat(item.Headline, 64)
		if err != nil || item.Headline == e.refuse {
			return nil, &gattina.ItemError{Index: i, Err: errors.New("refused")}
		}
		results[i] = gattina.Result{Scores: map[gattina.Metric]float64{echo: n}, Signature: "echo"}
	}
	return results, nil
}

// countingRows yields n rows, every tenth of them failed, and then last if it is not nil.
func countingRows(n int, last error, read *atomic.Int64) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		for i := range n {
			row := dataset.Row{File: "f", Line: i, Text: strconv.Itoa(i / 3), Candidate: strconv.Itoa(i)}
			if i%10 == 9 {
				row.Candidate, row.Error = "", "timeout"
			}
			if read.Add(1); !yield(row, nil) {
				return
			}
		}
		if last != nil {
			yield(dataset.Row{}, last)
		}
	}
}

func TestScoreKeepsOrderAndReadsLittleAhead(t *testing.T) {
	var read atomic.Int64
	broken, n := errors.New("broken"), 0
	var last error
	for scored, err := range benchmark.Score(t.Context(), echoScorer{}, countingRows(5000, broken, &read)) {
		if last = err; err != nil {
			continue
		}
		if n%10 == 9 {
			require.Empty(t, scored.Result.Scores)
		} else {
			require.Equal(t, float64(n), scored.Result.Scores[echo])
		}
		require.Less(t, int(read.Load()), n+1000)
		n++
	}
	assert.Equal(t, 5000, n, "the rows before an error are scored")
	assert.Equal(t, broken, last)
}

func TestAnItemThatTheScorerRefusesIsOneFailedRow(t *testing.T) {
	var failed []int
	n := 0
	for s, err := range benchmark.Score(t.Context(), echoScorer{"212"}, countingRows(500, nil, new(atomic.Int64))) {
		require.NoError(t, err)
		if s.Result.Err != nil {
			failed = append(failed, n)
			assert.Equal(t, "not judged: refused", s.Output().Text("error"))
			assert.Nil(t, s.Output().Get("scores"))
		} else if n%10 != 9 {
			require.Equal(t, float64(n), s.Result.Scores[echo])
		}
		n++
	}
	assert.Equal(t, 500, n)
	assert.Equal(t, []int{212}, failed)
}

func TestScoreAnswersAndCancelsWhileInputWaits(t *testing.T) {
	stalled := func(yield func(dataset.Row, error) bool) {
		yield(dataset.Row{Candidate: "1"}, nil)
		<-t.Context().Done()
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range benchmark.Score(ctx, echoScorer{}, stalled) {
		errs = append(errs, err)
		cancel()
	}
	assert.Equal(t, []error{nil, context.Canceled}, errs)
}

func TestShardsSplitByArticle(t *testing.T) {
	parts := map[string][]int{}
	for index := 1; index <= 4; index++ {
		n := 0
		for row, err := range (benchmark.Shard{Index: index, Count: 4}).Of(countingRows(3000, nil, new(atomic.Int64))) {
			require.NoError(t, err)
			parts[row.Text] = append(parts[row.Text], index)
			n++
		}
		assert.InDelta(t, 750, n, 150)
	}
	assert.Len(t, parts, 1000)
	for _, indices := range parts {
		require.Equal(t, slices.Repeat(indices[:1], 3), indices)
	}
	for _, bad := range []string{"", "2", "0/8", "9/8", "1/0", "a/b"} {
		_, err := benchmark.ParseShard(bad)
		assert.Error(t, err, bad)
	}
}

func summaryOf(t *testing.T, metric gattina.Metric, scores ...float64) *benchmark.Summary {
	var s benchmark.Summary
	for _, score := range scores {
		result := gattina.Result{Scores: map[gattina.Metric]float64{metric: score}, Signature: "s"}
		require.NoError(t, s.Add(benchmark.Scored{Row: dataset.Row{Model: "m"}, Result: result}))
	}
	return &s
}

func TestSummary(t *testing.T) {
	s := summaryOf(t, gattina.AR, 0.5, 1, 2, 1000)
	assert.Equal(t, benchmark.Ratio{N: 4, Median: 1.5, Above1: 0.5, Above2: 0.25}, s.Models()[0].AR)
	assert.ErrorIs(t, s.Add(benchmark.Scored{Result: gattina.Result{Signature: "other"}}), benchmark.ErrMixedSignatures)
}

func TestGate(t *testing.T) {
	withFailure := summaryOf(t, gattina.HA, 1)
	require.NoError(t, withFailure.Add(benchmark.Scored{Row: dataset.Row{Model: "m", Error: "timeout"}}))
	zero := benchmark.Gate{gattina.HA: 0}
	for want, err := range map[string]error{
		"there are no rows":  zero.Check(summaryOf(t, gattina.HA)),
		"no row has ha":      zero.Check(summaryOf(t, gattina.NS, 1)),
		"is -0.1, below 0":   zero.Check(summaryOf(t, gattina.HA, -0.1)),
		"is NaN":             zero.Check(summaryOf(t, gattina.HA, math.NaN())),
		"1 of 2 rows failed": zero.Check(withFailure),
		"below NaN":          benchmark.Gate{gattina.HA: math.NaN()}.Check(summaryOf(t, gattina.HA, 1)),
	} {
		assert.ErrorIs(t, err, benchmark.ErrGate)
		assert.ErrorContains(t, err, want)
	}
	assert.NoError(t, benchmark.Gate{gattina.HA: 0.5}.Check(summaryOf(t, gattina.HA, 0.25, 0.75)))

	for _, bad := range []string{"", "ha", "ha=NaN", "ha=0,5", "=1", "ha=1,ha=0"} {
		_, err := benchmark.ParseGate(bad)
		assert.Error(t, err, bad)
	}
}

func TestStoredRefusesADamagedScore(t *testing.T) {
	stored := func(cell string) (gattina.Result, error) {
		table := "candidate;format;article_key;judged;rouge_l;ha;voto;notes;signature\na;1;k;a;0,5;" + cell + ";7;;s\n"
		rows, err := dataset.ReadAll(dataset.Options{Stdin: strings.NewReader(table)}, "-")
		require.NoError(t, err)
		return benchmark.Stored(rows[0])
	}
	for _, cell := range []string{"5.714.285", "57%", "#VALORE!", "NaN", "571"} {
		_, err := stored(cell)
		assert.ErrorContains(t, err, "stdin:2: ha is ")
		assert.ErrorContains(t, err, cell)
	}
	for _, absent := range []string{"", " ", "NA"} {
		result, err := stored(absent)
		require.NoError(t, err)
		assert.Equal(t, map[gattina.Metric]float64{gattina.RougeL: 0.5, "voto": 7}, result.Scores)
	}
}
