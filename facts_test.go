package gattina_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/internal/testmodels"
)

var hiring = gattina.Item{
	Headline:  "Citt&agrave;, la fabbrica assume 650 operai",
	Article:   "<p>Novit&agrave; in citt&agrave;.</p><p>La fabbrica assume <b>550</b> operai.</p>",
	Reference: "La fabbrica assume",
}

func builtin(t *testing.T, names string) *gattina.Judge {
	return open(t, gattina.Options{Profile: gattina.Builtin, Metrics: metrics(names)})
}

func TestFindingsComeWithFactsAndPointIntoTheGivenText(t *testing.T) {
	got := score(t, builtin(t, "facts"), hiring)[0]
	require.True(t, got.Has(check.Fact))
	f := got.Findings[0]
	assert.Equal(t, "650", hiring.Headline[f.Span.RawStart:f.Span.RawEnd])
	assert.Equal(t, "La fabbrica assume <b>550</b> operai.", hiring.Article[f.EvidenceRawStart:f.EvidenceRawEnd])
	assert.Less(t, got.Scores[gattina.Facts], 0.5)

	assert.Equal(t, got.Findings, score(t, builtin(t, "quality"), hiring)[0].Findings)
	assert.Nil(t, score(t, builtin(t, "ha ns"), hiring)[0].Findings)
	assert.Nil(t, score(t, builtin(t, "facts"), gattina.Item{Headline: hiring.Headline})[0].Findings)
	assert.Equal(t, []check.Finding{}, score(t, builtin(t, "facts"), gattina.Item{Headline: "La fabbrica assume 550 operai", Article: hiring.Article})[0].Findings)
}

func TestAnEmptyHeadlineIsAFactFinding(t *testing.T) {
	got := score(t, builtin(t, "facts quality"), gattina.Item{Headline: " ?", Article: hiring.Article})[0]
	assert.Equal(t, map[gattina.Metric]float64{"facts": 0, "quality": 0}, got.Scores)
	assert.True(t, got.Has(check.Fact))
}

func TestAHeadlineIsNoEvidenceForItself(t *testing.T) {
	const headline = "Città, la fabbrica assume 650 operai"
	results := score(t, builtin(t, "facts quality"),
		gattina.Item{Headline: headline, Article: headline + "\nLa fabbrica assume 550 operai."},
		gattina.Item{Headline: headline, Article: headline})
	assert.True(t, results[0].Has(check.Fact))
	assert.Empty(t, results[1].Scores)
	assert.Equal(t, []string{gattina.NoteNoStory}, codes(results[1]))
}

func TestAPlaceholderArticleChecksNothing(t *testing.T) {
	for _, article := range []string{"null", "N/A", "[object Object]", "<p>undefined</p>"} {
		got := score(t, builtin(t, "facts quality"), gattina.Item{Headline: hiring.Headline, Article: article})[0]
		assert.Nil(t, got.Findings, article)
		assert.Empty(t, got.Scores, article)
		assert.Equal(t, []string{gattina.NoteNoStory}, codes(got), article)
	}
}

func TestQualityIsFactsTimesTheMeanOfWhatThereIs(t *testing.T) {
	bare := gattina.Item{Headline: museum.Headline, Article: museum.Article}
	full, alone := score(t, open(t, tiny(t)), museum, bare), score(t, open(t, tiny(t, gattina.Quality)), museum)[0]
	s := full[0].Scores
	assert.InDelta(t, s["facts"]*(s["rouge_l"]+max(0, s["sbert"])+s["ha"]+s["ns"])/4, s["quality"], 1e-15)
	assert.Equal(t, map[gattina.Metric]float64{"quality": s["quality"]}, alone.Scores)
	s = full[1].Scores
	assert.InDelta(t, s["facts"]*(s["ha"]+s["ns"])/2, s["quality"], 1e-15)
	s = score(t, builtin(t, ""), museum)[0].Scores
	assert.InDelta(t, s["facts"]*(s["rouge_l"]+s["ha"]+s["ns"])/3, s["quality"], 1e-15)
}

func TestFactsComeOnRequestUnderPaper(t *testing.T) {
	for want, opts := range map[bool]gattina.Options{false: {Profile: gattina.Paper}, true: {Profile: gattina.Paper, Facts: "newsroom/nli"}} {
		chosen, err := opts.ChosenMetrics()
		require.NoError(t, err)
		assert.Equal(t, want, slices.Contains(chosen, gattina.Facts))
		assert.Equal(t, want, slices.Contains(chosen, gattina.Quality))
	}
}

func TestOptionsOfTheFindingsMoveNoScore(t *testing.T) {
	judge := builtin(t, "facts")
	other, err := judge.WithCheck(check.Options{Language: check.Italian, Ignore: []check.Kind{check.Number}, Thresholds: &check.Thresholds{MaxCharacters: 20}})
	require.NoError(t, err)
	got, want := score(t, other, hiring)[0], score(t, judge, hiring)[0]
	assert.Equal(t, want.Scores, got.Scores)
	assert.Equal(t, want.Signature, got.Signature)
	has := func(r gattina.Result, kind check.Kind) bool {
		return slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Kind == kind })
	}
	assert.Equal(t, []bool{true, false, false, true}, []bool{has(want, check.Number), has(want, check.TooLong), has(got, check.Number), has(got, check.TooLong)})

	require.NoError(t, judge.Close())
	_, err = other.Score(t.Context(), hiring)
	assert.ErrorIs(t, err, gattina.ErrClosed)
}

// A fussy rule fails on one headline.
type fussy struct{ headline string }

var errFussy = errors.New("not this one")

func (fussy) Name() string { return "fussy" }
func (fussy) Doc() string  { return "fails on one headline" }

func (f fussy) Run(_ context.Context, p *check.Pass) error {
	if p.Headline == f.headline {
		return errFussy
	}
	return nil
}

func TestOneItemFailsAlone(t *testing.T) {
	judge := open(t, gattina.Options{Profile: gattina.Builtin, Check: check.Options{Rules: []check.Rule{fussy{museum.Headline}}}})
	results := score(t, judge, museum, hiring)
	require.ErrorIs(t, results[0].Err, errFussy)
	assert.Empty(t, results[0].Scores)
	assert.Nil(t, results[0].Findings)
	assert.Equal(t, score(t, judge, hiring)[0], results[1])
}

func TestAnEntailmentModelReadsTheArticle(t *testing.T) {
	facts := func(label string) gattina.Result {
		folder := testmodels.Edited(t, "two-logits", "config.json", `"`+label+`"`, `"ENTAILMENT"`)
		return score(t, open(t, gattina.Options{Profile: gattina.Builtin, Facts: folder}), museum)[0]
	}
	first, second := facts("generated"), facts("human")
	assert.NotEqual(t, first.Scores[gattina.Facts], second.Scores[gattina.Facts])
	assert.NotEqual(t, first.Signature, second.Signature)
	assert.Regexp(t, `\|profile:builtin\+custom\|.*\|facts:folder@`, first.Signature)

	_, err := gattina.Open(t.Context(), gattina.Options{Profile: gattina.Builtin, Facts: testmodels.Folder(t, "two-logits")})
	assert.ErrorContains(t, err, `none of the labels ["generated" "human"] is "entailment"`)
}

func TestDefine(t *testing.T) {
	words := gattina.Definition{Name: "words", Min: 0, Max: math.Inf(1), Direction: gattina.Lower}
	require.NoError(t, gattina.Define(words))
	require.NoError(t, gattina.Define(words))
	m, err := gattina.ParseMetric("Words")
	require.NoError(t, err)
	assert.Equal(t, words, m.Definition())

	_, err = gattina.Open(t.Context(), gattina.Options{Metrics: metrics("words")})
	assert.ErrorContains(t, err, "a Scorer of your own")
	for want, d := range map[string]gattina.Definition{
		"already defined": {Name: gattina.HA}, "lower-case": {Name: "My metric"}, "Min below": {Name: "x", Min: 1}, "direction": {Name: "x", Direction: 7},
	} {
		assert.ErrorContains(t, gattina.Define(d), want)
	}
}
