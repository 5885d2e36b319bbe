package suggest_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/suggest"
)

// Long enough for a wrong number to be a fact, not a doubt.
var article = "Il museo riapre sabato con 550 reperti. " + strings.Repeat("Le sale del museo sono state rinnovate dopo i lavori. ", 25)

// scores gives HA and NS by headline.
type scores map[string][2]float64

func (s scores) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, _ error) {
	for _, item := range items {
		pair := s[item.Headline]
		results = append(results, gattina.Result{Scores: map[gattina.Metric]float64{gattina.HA: pair[0], gattina.NS: pair[1]}})
	}
	return results, nil
}

// script gives its replies in turn, and fails for "".
type script struct {
	mu               sync.Mutex
	replies, prompts []string
}

var errDown = errors.New("down")

func (s *script) Generate(_ context.Context, prompt string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.replies[len(s.prompts)%len(s.replies)]
	s.prompts = append(s.prompts, prompt)
	if reply == "" {
		return "", errDown
	}
	return reply, nil
}

func headlines(r suggest.Result) (all []string) {
	for _, s := range r.Suggestions {
		all = append(all, s.Headline)
	}
	return all
}

const wrong, right, plain = "Il museo riapre con 650 reperti", "Il museo riapre con 550 reperti", "Riapre il museo"

func TestRanking(t *testing.T) {
	llm := &script{replies: []string{wrong, "Titolo: " + plain, "**" + plain + "**", right, "", "<think>", "?!"}}
	result, err := suggest.Headlines(t.Context(), llm, scores{wrong: {1, 1}, plain: {0.9, 0.1}, right: {0.6, 0.6}}, article, suggest.Options{Count: 7})
	require.NoError(t, err)
	assert.Equal(t, []string{right, plain, wrong}, headlines(result))
	assert.Len(t, result.Failures, 3)

	distinct := map[string]bool{}
	for _, prompt := range llm.prompts {
		distinct[prompt] = true
	}
	assert.Len(t, distinct, 7, "each prompt has its own examples")
}

func TestDuplicatesIgnoreCaseAndPunctuation(t *testing.T) {
	result, err := suggest.Headlines(t.Context(), &script{replies: []string{plain, "Riapre il Museo."}}, scores{}, article, suggest.Options{})
	require.NoError(t, err)
	assert.Len(t, result.Suggestions, 1)
}

func TestFeedback(t *testing.T) {
	llm := &script{replies: []string{wrong, right}}
	result, err := suggest.Headlines(t.Context(), llm, scores{}, article, suggest.Options{Count: 1, Feedback: 3})
	require.NoError(t, err)
	assert.Equal(t, []string{right, wrong}, headlines(result))
	assert.Equal(t, 2, result.Suggestions[0].Round)
	require.Len(t, llm.prompts, 2, "a round with no finding is the last")

	italian, err := check.New(check.Options{Language: check.Italian})
	require.NoError(t, err)
	report, err := italian.Check(wrong, article)
	require.NoError(t, err)
	assert.Contains(t, llm.prompts[1], wrong+"\n  Problema: "+report.Findings[0].Message)
	assert.NotEqual(t, report.Findings[0].Message, result.Suggestions[1].Findings[0].Message, "the user reads English")
}

func TestErrors(t *testing.T) {
	llm := &script{replies: []string{plain}}
	_, err := suggest.Headlines(t.Context(), &script{replies: []string{""}}, scores{}, article, suggest.Options{})
	assert.ErrorIs(t, err, errDown)
	_, err = suggest.Headlines(t.Context(), llm, scores{}, " <br> ", suggest.Options{})
	assert.ErrorContains(t, err, "no words")
	_, err = suggest.Headlines(t.Context(), llm, scores{}, article, suggest.Options{Count: -1})
	assert.ErrorContains(t, err, "1 to 100")

	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.SA}})
	require.NoError(t, err)
	defer judge.Close()
	_, err = suggest.Headlines(t.Context(), llm, judge, article, suggest.Options{})
	assert.ErrorContains(t, err, "gives no ha")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = suggest.Headlines(ctx, llm, scores{}, article, suggest.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}
