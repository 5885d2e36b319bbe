package suggest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/suggest"
)

// results is a Scorer that has a result for each headline.
type results map[string]gattina.Result

func (r results) Score(_ context.Context, items ...gattina.Item) (all []gattina.Result, _ error) {
	for _, item := range items {
		all = append(all, r[item.Headline])
	}
	return all, nil
}

// judged has HA and NS that would give the opposite order to its quality.
func judged(quality float64, findings ...check.Finding) gattina.Result {
	scores := map[gattina.Metric]float64{gattina.Quality: quality, gattina.HA: 1 - quality, gattina.NS: 1 - quality}
	return gattina.Result{Scores: scores, Findings: append([]check.Finding{}, findings...), Signature: "test"}
}

func rank(t *testing.T, scorer gattina.Scorer, candidates ...string) []string {
	t.Helper()
	ranked, err := suggest.Rank(t.Context(), scorer, article, candidates...)
	require.NoError(t, err)
	return headlines(suggest.Result{Suggestions: ranked})
}

func TestRankGoesByQualityWithFactsThenFailuresLast(t *testing.T) {
	scorer := results{
		"failed": {Err: errDown}, "false": judged(0.9, check.Finding{Group: check.Fact}), "falser": judged(0.1, check.Finding{Group: check.Fact}),
		"doubted": judged(0.6, check.Finding{Group: check.Doubt}), "dull": judged(0.3), "as dull": judged(0.3), "best": judged(0.7),
	}
	assert.Equal(t, []string{"best", "doubted", "dull", "as dull", "false", "falser", "failed"},
		rank(t, scorer, "failed", "falser", "false", "dull", "as dull", "doubted", "best"))
	assert.Empty(t, rank(t, scorer))
}

func TestRankFallsBackOnHAAndNSAndOnTheRules(t *testing.T) {
	assert.Equal(t, []string{right, plain, wrong, ""}, rank(t, scores{wrong: {1, 1}, plain: {0.9, 0.1}, right: {0.6, 0.6}}, "", wrong, plain, right))

	_, err := suggest.Rank(t.Context(), results{}, article, plain)
	assert.ErrorContains(t, err, "gives no ha")
	_, err = suggest.Rank(t.Context(), scores{}, "<p></p>", plain)
	assert.ErrorContains(t, err, "no words")
}

func TestRankRowsGathersEachArticle(t *testing.T) {
	rows := []dataset.Row{
		{Text: "L'uno.", Candidate: "b"}, {Text: "Due.", Candidate: "c"}, {Text: "L'uno.", Error: "timeout"},
		{Text: "L’uno.", Candidate: "a"}, {Candidate: "alone"},
		{Text: "Tre.", Title: "b", Human: true}, {Text: "Tre.", Title: "a", Human: true},
	}
	articles, err := suggest.RankRows(t.Context(), results{"a": judged(0.9), "b": judged(0.5), "c": judged(0.1)}, func(yield func(dataset.Row, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}, check.Options{})
	require.NoError(t, err)
	got := make([][]string, len(articles))
	for i, candidates := range articles {
		for _, s := range candidates {
			got[i] = append(got[i], s.Row.Headline()+s.Row.Error)
		}
	}
	assert.Equal(t, [][]string{{"a", "b", "timeout"}, {"c"}, {"alonenot judged: there is no article to check the headline against"}, {"a", "b"}}, got)
}

func TestFeedbackTellsOfAModelsFindings(t *testing.T) {
	const invented = "Il sindaco inaugura il museo"
	marked := check.Finding{Group: check.Doubt, Kind: check.Role, Span: check.Span{Text: "sindaco"}, Message: "wrong part", Evidence: "Il museo riapre."}
	llm := &script{replies: []string{invented, plain}}
	result, err := suggest.Headlines(t.Context(), llm, results{invented: judged(0.2, marked), plain: judged(0.6)}, article, suggest.Options{Count: 1, Feedback: 2})
	require.NoError(t, err)
	assert.Equal(t, []string{plain, invented}, headlines(result))
	require.Len(t, llm.prompts, 2)
	assert.Contains(t, llm.prompts[1], invented+"\n  Problema: nell'articolo «sindaco» ha un altro ruolo\n  Nell'articolo: Il museo riapre.")
}

func TestCheckOptionsReachAJudgesFindings(t *testing.T) {
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin})
	require.NoError(t, err)
	defer judge.Close()
	message := func(opts check.Options) string {
		result, err := suggest.Headlines(t.Context(), &script{replies: []string{wrong}}, judge, article, suggest.Options{Count: 1, Check: opts})
		require.NoError(t, err)
		return result.Suggestions[0].Findings[0].Message
	}
	assert.Contains(t, message(check.Options{Language: check.Italian}), "l'articolo")
	assert.Contains(t, message(check.Options{}), "the article")
}
