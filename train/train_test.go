package train_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gattina"
	"gattina/dataset"
	"gattina/internal/testmodels"
	"gattina/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// archive makes articles of invented names in Italian frames, with a generated title for each in a style of its own.
func archive(n int, seed uint64) (articles []train.Article, titles []train.Title) {
	random := rand.New(rand.NewPCG(seed, 0))
	name := func() string {
		s := string("BCDFGLMNPRSTV"[random.IntN(13)])
		for range 3 {
			s += string("aeiou"[random.IntN(5)]) + string("bcdglmnprstv"[random.IntN(12)])
		}
		return s + "o"
	}
	for range n {
		person, town := name(), name()
		body := fmt.Sprintf("Ieri sera %s ha vinto le elezioni nel comune di %s, dopo una lunga campagna. ", person, town)
		for range 4 {
			body += fmt.Sprintf("Secondo %s il risultato di %s era atteso da tempo, ma %s chiede un nuovo conteggio. ", name(), town, name())
		}
		a := train.Article{Title: fmt.Sprintf("%s è il nuovo sindaco di %s", person, town), Text: body}
		articles = append(articles, a)
		titles = append(titles, train.Title{Text: a.Title, Key: body},
			train.Title{Text: fmt.Sprintf("La sorprendente svolta di %s che cambia il futuro", town), Generated: true, Key: body})
	}
	return articles, titles
}

func saved(t *testing.T, head *train.Head) (folder, file string) {
	folder = filepath.Join(t.TempDir(), "head")
	require.NoError(t, head.Save(folder))
	return folder, string(must(os.ReadFile(filepath.Join(folder, "gattina.head"))))
}

func open(t *testing.T, opts gattina.Options) *gattina.Judge {
	opts.Profile = gattina.Builtin
	judge := must(gattina.Open(t.Context(), opts))
	t.Cleanup(func() { judge.Close() })
	return judge
}

func TestFittedHeadsJudgeUnseenArticles(t *testing.T) {
	encoder, name, err := gattina.OpenEncoder(t.Context(), gattina.Options{SBERT: testmodels.Folder(t, "unigram")})
	require.NoError(t, err)
	defer encoder.Close()
	articles, titles := archive(40, 1)
	unseenArticles, unseenTitles := archive(20, 2)
	for _, opts := range []train.Options{{}, {Encoder: encoder, EncoderName: name}} {
		ha, _ := saved(t, must(train.FitHA(t.Context(), articles, opts)))
		ns, _ := saved(t, must(train.FitNS(t.Context(), titles, opts)))
		judge := open(t, gattina.Options{HA: ha, NS: ns})

		fit := must(train.EvalHA(t.Context(), judge, must(train.Triplets(t.Context(), unseenArticles, opts)), opts))
		assert.InDelta(t, 1, fit.Accuracy.Mean, 0)
		assert.Less(t, fit.PositiveDistance, 0.5)
		assert.Greater(t, fit.NegativeDistance, 0.5)
		assert.Greater(t, must(train.EvalNS(t.Context(), judge, unseenTitles, opts)).BalancedAccuracy.Mean, 0.9)
	}
}

func TestTheSeedDecidesTheHead(t *testing.T) {
	articles, _ := archive(40, 1)
	fit := func(seed uint64, threads int) string {
		_, file := saved(t, must(train.FitHA(t.Context(), articles, train.Options{Seed: seed, Threads: threads})))
		return file
	}
	first := fit(1, 1)
	assert.True(t, first == fit(1, 4))
	assert.True(t, first != fit(2, 1))
	assert.False(t, strings.Contains(strings.ToLower(first), "elezioni"))
}

func TestCancellingStopsAFit(t *testing.T) {
	articles, titles := archive(40, 1)
	cancelling := func() (context.Context, train.Options) {
		ctx, cancel := context.WithCancel(t.Context())
		return ctx, train.Options{Progress: func(stage string, _, _ int) {
			if stage == "fitting" {
				cancel()
			}
		}}
	}
	ctx, opts := cancelling()
	_, err := train.FitHA(ctx, articles, opts)
	require.ErrorIs(t, err, context.Canceled)
	ctx, opts = cancelling()
	_, err = train.FitNS(ctx, titles, opts)
	require.ErrorIs(t, err, context.Canceled)
}

func TestTooLittleData(t *testing.T) {
	articles, titles := archive(10, 1)
	_, err := train.FitHA(t.Context(), articles, train.Options{})
	require.ErrorIs(t, err, train.ErrTooLittle)
	_, err = train.FitHA(t.Context(), slices.Repeat(articles[:1], 50), train.Options{})
	require.ErrorContains(t, err, "every article repeats")
	_, err = train.FitNS(t.Context(), titles, train.Options{})
	require.ErrorContains(t, err, "10 human and 10 generated")
	_, err = train.FitNS(t.Context(), titles[:1], train.Options{})
	require.ErrorContains(t, err, "one class only")
}

func TestTripletsFollowTheRecipe(t *testing.T) {
	story := func(title, words string) train.Article {
		return train.Article{Title: title, Text: strings.TrimSpace(strings.Repeat(words+" ", 30))}
	}
	articles := []train.Article{
		story("museo", "museo mare reperti"),
		{Title: "short", Text: "museo mare reperti"},
		story("treni", "treni sciopero venerdì"),
		story("copy", "neve monte rifugio"),
		story("binari", "treni sciopero binari"),
		story("another copy", "rifugio monte neve"),
		story("anfore", "museo mare anfore"),
	}
	assert.Equal(t, []train.Triplet{
		{Anchor: articles[0].Text, Positive: "museo", Negative: "anfore"},
		{Anchor: articles[2].Text, Positive: "treni", Negative: "binari"},
	}, must(train.Triplets(t.Context(), articles, train.Options{})))
}

func TestLabelledFollowsTheRecipe(t *testing.T) {
	_, titles := archive(100, 1)
	set := must(train.Labelled(titles, 7))
	articles, generated := map[string]bool{}, 0
	for _, title := range set {
		if articles[title.Key] = true; title.Generated {
			generated++
		}
	}
	assert.Equal(t, []int{100, 100, 40}, []int{len(set), len(articles), generated})
	assert.Equal(t, set, must(train.Labelled(titles, 7)))
	assert.NotEqual(t, set, must(train.Labelled(titles, 8)))
}

func TestReadTitlesTakesLabelsAsPeopleWriteThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "titles.csv")
	require.NoError(t, os.WriteFile(path, []byte("title,label\nUno,1\nDue,1.0\nTre,Generated\nQuattro,0.0\nCinque,human\nSei,sport\n"), 0o600))
	var generated []bool
	for _, title := range must(train.ReadTitles(dataset.Read(dataset.Options{}, path))) {
		generated = append(generated, title.Generated)
	}
	assert.Equal(t, []bool{true, true, true, false, false, false}, generated)
}

func TestReadTitlesKeepsAnArticleTogether(t *testing.T) {
	rows := `{"URL": "a", "text": "Uno", "title": "T1", "candidate": "C1", "model": "m"}
{"URL": "a", "text": "Uno, corretto", "title": "T2", "candidate": null, "error": "timeout"}
{"URL": "b", "text": "Uno", "title": "T1", "candidate": "C2", "model": "human"}`
	assert.Equal(t, []train.Title{
		{Text: "T1", Key: "a"}, {Text: "C1", Generated: true, Author: "m", Key: "a"},
		{Text: "T2", Key: "a"},
		{Text: "T1", Key: "a"}, {Text: "C2", Author: "human", Key: "a"},
	}, must(train.ReadTitles(dataset.Read(dataset.Options{Stdin: strings.NewReader(rows)}, "-"))))
}

// literal scores a headline as the number that it spells.
type literal struct{}

func (literal) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, err error) {
	for _, item := range items {
		scores := map[gattina.Metric]float64{}
		if score, err := strconv.ParseFloat(item.Headline, 64); err == nil {
			scores[gattina.HA], scores[gattina.NS] = score, score
		}
		results = append(results, gattina.Result{Scores: scores})
	}
	return results, nil
}

func TestReportsByArithmetic(t *testing.T) {
	ha := must(train.EvalHA(t.Context(), literal{}, []train.Triplet{{Positive: "0.9", Negative: "0.1"}, {Positive: "0.5", Negative: "0.5"}}, train.Options{}))
	assert.InDeltaSlice(t, []float64{0.5, 0.3, 0.7, 0.4, 3.5 / 4}, []float64{ha.Accuracy.Mean, ha.PositiveDistance, ha.NegativeDistance, ha.Margin, ha.AUC}, 1e-12)

	titles := []train.Title{{Text: "1"}, {Text: "0.75"}, {Text: "0.25"}, {Text: "0.25", Generated: true}, {Text: "0.65", Generated: true}}
	ns := must(train.EvalNS(t.Context(), literal{}, titles, train.Options{}))
	assert.InDeltaSlice(t, []float64{3.0 / 5, (2.0/3 + 0.5) / 2, 0.5, 4.5 / 6, (0.25 + 0.5 + 0.65) / 5},
		[]float64{ns.Accuracy.Mean, ns.BalancedAccuracy.Mean, ns.F1, ns.AUC, ns.CalibrationError}, 1e-12)

	_, err := train.EvalHA(t.Context(), literal{}, []train.Triplet{{Positive: "1", Negative: "absent"}}, train.Options{})
	require.ErrorContains(t, err, `no ha for "absent"`)
}

func TestSaveLeavesOtherModelsAlone(t *testing.T) {
	articles, titles := archive(40, 1)
	folder, file := saved(t, must(train.FitHA(t.Context(), articles, train.Options{})))
	ns := must(train.FitNS(t.Context(), titles, train.Options{}))
	require.ErrorContains(t, ns.Save(folder), "holds an HA head")
	assert.True(t, file == string(must(os.ReadFile(filepath.Join(folder, "gattina.head")))))
	require.ErrorContains(t, ns.Save(testmodels.Copy(t, "bert")), "holds another model")
	require.ErrorContains(t, ns.Save(filepath.Join(folder, "gattina.head")), "is a file")
}

func TestSubstanceIsLearnedFromAnArchive(t *testing.T) {
	articles, _ := archive(60, 1)
	opts := train.Options{Substance: must(train.FitSubstance(t.Context(), articles, train.Options{}))}
	folder, _ := saved(t, must(train.FitHA(t.Context(), articles, opts)))
	unseen, _ := archive(1, 2)
	words := strings.Fields(unseen[0].Title)
	results := must(open(t, gattina.Options{HA: folder}).Score(t.Context(), gattina.Item{Headline: unseen[0].Title, Article: unseen[0].Text},
		gattina.Item{Headline: words[0] + " e " + words[len(words)-1] + ": cosa sappiamo", Article: unseen[0].Text}))
	assert.Greater(t, results[0].Scores[gattina.HA], 0.5)
	assert.Less(t, results[1].Scores[gattina.HA], 0.5)
}
