package train_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/check"
	"gattina/dataset"
	"gattina/internal/testenv"
	"gattina/train"
)

// verdicts is a Scorer that gives each headline a fixed result.
type verdicts map[string]gattina.Result

func (v verdicts) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, _ error) {
	for _, item := range items {
		results = append(results, v[item.Headline])
	}
	return results, nil
}

func verdict(score float64, group check.Group, start, end int) gattina.Result {
	return gattina.Result{
		Scores:   map[gattina.Metric]float64{gattina.Facts: score},
		Findings: []check.Finding{{Group: group, Span: check.Span{RawStart: start, RawEnd: end}}},
	}
}

func TestEvalFacts(t *testing.T) {
	scorer := verdicts{
		"vero": verdict(0.95, check.Style, 0, 4), "dubbio": verdict(0.35, check.Doubt, 0, 6),
		"è già tre": verdict(0.05, check.Fact, 6, 7), "è già sei": verdict(0.35, check.Doubt, 0, 6),
		"chiude": verdict(0.65, check.Style, 0, 6), "vende": verdict(0.15, check.Doubt, 0, 5),
		"guasto": {Err: errors.New("no reply")},
	}
	claims := []train.Claim{
		{Headline: "vero", Faithful: true}, {Headline: "dubbio", Faithful: true}, {Headline: "guasto", Faithful: true},
		{Headline: "è già tre", Span: "tre", Kind: "number"}, {Headline: "è già sei", Span: "sei", Kind: "number"},
		{Headline: "chiude", Span: "chiude", Kind: "opposite"}, {Headline: "vende"},
	}
	r, err := train.EvalFacts(t.Context(), scorer, claims, train.Options{})
	require.NoError(t, err)
	assert.Equal(t, 1, r.Failed)
	assert.InDelta(t, (4+2.5)/8, r.AUC, 1e-9)
	// A faithful headline weighs a quarter and an unfaithful one an eighth. The two at 0.35 share a band.
	assert.InDelta(t, 0.05/4+(0.65/4-0.35/8)+(0.05+0.65+0.15)/8, r.CalibrationError, 1e-9)
	assert.Equal(t, []float64{0.75, 0.5, 0.25, 0, 0.5}, []float64{r.Caught.Mean, r.Alarms.Mean, r.FactCaught.Mean, r.FactAlarms.Mean, r.SpanOverlap.Mean})
	require.Len(t, r.Kinds, 2)
	assert.Equal(t, []any{"number", 3.5 / 4, 1.0, 0.5}, []any{r.Kinds[0].Kind, r.Kinds[0].AUC, r.Kinds[0].Caught.Mean, r.Kinds[0].FactCaught.Mean})

	_, err = train.EvalFacts(t.Context(), scorer, claims[:2], train.Options{})
	assert.ErrorContains(t, err, "both faithful and unfaithful")
	_, err = train.EvalFacts(t.Context(), scorer, claims[2:], train.Options{})
	assert.ErrorContains(t, err, "no reply")
	_, err = train.EvalFacts(t.Context(), verdicts{}, claims, train.Options{})
	assert.ErrorContains(t, err, "gave no facts")
}

func TestReadClaims(t *testing.T) {
	read := func(file string) ([]train.Claim, error) {
		claims, err := train.ReadClaims(dataset.Read(dataset.Options{Stdin: strings.NewReader(file), Need: []dataset.Role{dataset.Text}}, "-"))
		for i := range claims {
			claims[i].Key = ""
		}
		return claims, err
	}
	want := []train.Claim{
		{Headline: "Apre", Article: "Il museo apre.", Faithful: true},
		{Headline: "Chiude", Article: "Il museo apre.", Span: "Chiude", Kind: "opposite"},
	}
	for _, file := range []string{
		"text,candidate,Label,span,kind\nIl museo apre.,Apre,Faithful ,,\nIl museo apre.,Chiude,unfaithful,Chiude,opposite\n",
		"text,candidate,label,span,error\nIl museo apre.,Apre,faithful,,\nIl museo apre.,Chiude,unfaithful,Chiude,opposite\n",
		`{"text": "Il museo apre.", "faithful": "Apre", "unfaithful": "Chiude", "span": "Chiude", "error": "opposite"}`,
	} {
		claims, err := read(file)
		require.NoError(t, err, file)
		assert.Equal(t, want, claims, file)
	}
	_, err := read("text,candidate,label\nIl museo apre.,Apre,1\n")
	assert.ErrorContains(t, err, `:2: the column label must say faithful or unfaithful, and it says "1"`)
	_, err = read("text,candidate,label\n,Apre,faithful\n")
	assert.ErrorContains(t, err, "needs words")
}

// The bounds are a little looser than the figures of docs/facts.md.
func TestBuiltinFactsKeepsItsAccuracy(t *testing.T) {
	testFactsAccuracy(t, gattina.Builtin, 0.82, 0.07, 0.34)
}

func TestRealCompactFactsKeepsItsAccuracy(t *testing.T) {
	testenv.RealModels(t)
	testFactsAccuracy(t, gattina.Compact, 0.86, 0.08, 0.4)
}

func testFactsAccuracy(t *testing.T, profile gattina.Profile, auc, calibration, caught float64) {
	articles := map[string]string{}
	for _, name := range []string{"it_articles", "it_articles2", "it_science", "it_headlines"} {
		for row, err := range dataset.Read(dataset.Options{Need: []dataset.Role{dataset.Text}}, testenv.Data(t, name+".jsonl.gz")) {
			require.NoError(t, err)
			articles[row.ID] = row.Text
		}
	}
	claims, err := train.ReadClaims(func(yield func(dataset.Row, error) bool) {
		for row, err := range dataset.Read(dataset.Options{Need: []dataset.Role{dataset.ID}}, testenv.Data(t, "it_fact_free.jsonl")) {
			if row.Text = articles[row.ID]; !yield(row, err) {
				return
			}
		}
	})
	require.NoError(t, err)
	judge, err := gattina.Open(t.Context(), gattina.Options{Profile: profile, Metrics: []gattina.Metric{gattina.Facts}})
	require.NoError(t, err)
	defer judge.Close()
	r, err := train.EvalFacts(t.Context(), judge, claims, train.Options{})
	require.NoError(t, err)
	assert.Greater(t, r.AUC, auc)
	assert.Less(t, r.CalibrationError, calibration)
	assert.Greater(t, r.Caught.Mean, caught)
	assert.Less(t, r.Alarms.Mean, 0.05)
}
