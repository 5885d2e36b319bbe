package reader_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/gattinatest"
	"gattina/internal/testenv"
	"gattina/internal/testrows"
	"gattina/llm"
)

const measuredPairs = 100

type labelledPair struct{ ID, Faithful, Unfaithful, Error, Span string }

// TestAccuracy measures a model through a recording of its replies. docs/reader.md has the command.
func TestAccuracy(t *testing.T) {
	recording := os.Getenv("GATTINA_TEST_READER_RECORDING")
	if recording == "" {
		t.Skip("set GATTINA_TEST_READER_RECORDING to a recording of an LLM's replies")
	}
	pairs := testrows.Read[labelledPair](t, testenv.Data(t, "it_fact_free.jsonl"))[:measuredPairs]
	results := readPairs(t, recording, pairs)
	faithful, unfaithful := results[:len(pairs)], results[len(pairs):]

	flagged := func(r gattina.Result) bool { return r.Has(check.Fact) || r.Has(check.Doubt) }
	for _, measure := range []struct {
		name  string
		holds func(gattina.Result) bool
	}{
		{"a fact or a doubt, the rules' too", flagged},
		{"a fact", func(r gattina.Result) bool { return r.Has(check.Fact) }},
		{"facts under 0.5", func(r gattina.Result) bool { return r.Err == nil && r.Scores[gattina.Facts] < 0.5 }},
		{"a failed row", func(r gattina.Result) bool { return r.Err != nil }},
	} {
		t.Logf("%s: caught %d, alarms %d, of %d each", measure.name, count(unfaithful, measure.holds), count(faithful, measure.holds), len(pairs))
	}
	byKind, placed := map[string][]gattina.Result{}, 0
	for i, p := range pairs {
		byKind[p.Error] = append(byKind[p.Error], unfaithful[i])
		if slices.ContainsFunc(unfaithful[i].Findings, p.isMarkedBy) {
			placed++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		t.Logf("%s: caught %d of %d", kind, count(byKind[kind], flagged), len(byKind[kind]))
	}
	t.Logf("a span overlaps the marked one: %d", placed)
	assert.Greater(t, count(unfaithful, flagged), count(faithful, flagged), "the reader is no better than chance")
}

// readPairs returns the results of the faithful headlines, and then those of the others.
func readPairs(t *testing.T, recording string, pairs []labelledPair) []gattina.Result {
	articles := map[string]string{}
	for _, file := range []string{"it_articles.jsonl.gz", "it_articles2.jsonl.gz"} {
		for _, a := range testrows.Read[struct{ ID, Text string }](t, testenv.Data(t, file)) {
			articles[a.ID] = a.Text
		}
	}
	items := make([]gattina.Item, 2*len(pairs))
	for i, p := range pairs {
		require.NotEmpty(t, articles[p.ID])
		items[i] = gattina.Item{Headline: p.Faithful, Article: articles[p.ID]}
		items[len(pairs)+i] = gattina.Item{Headline: p.Unfaithful, Article: articles[p.ID]}
	}
	var live gattina.Generator
	if model, address, ok := strings.Cut(os.Getenv("GATTINA_TEST_READER"), " "); ok {
		client, err := llm.New(llm.Options{BaseURL: address, Settings: llm.Settings{Model: model}})
		require.NoError(t, err)
		live = client
	}
	judge, err := gattina.Open(t.Context(), gattina.Options{
		Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.Facts}, Reader: gattinatest.Replay(t, recording, live),
	})
	require.NoError(t, err)
	defer judge.Close()
	results, err := judge.Score(t.Context(), items...)
	require.NoError(t, err)
	return results
}

func (p labelledPair) isMarkedBy(f check.Finding) bool {
	before, _, found := strings.Cut(p.Unfaithful, p.Span)
	start := utf8.RuneCountInString(before)
	return found && f.Group != check.Style && f.Span.RawStart < start+utf8.RuneCountInString(p.Span) && start < f.Span.RawEnd
}

func count(results []gattina.Result, holds func(gattina.Result) bool) int {
	return len(results) - len(slices.DeleteFunc(slices.Clone(results), holds))
}
