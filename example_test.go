package gattina_test

import (
	"context"
	"fmt"
	"math"
	"unicode/utf8"

	"gattina"
)

func Example() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	article := "Dopo due anni di restauri il museo civico riapre sabato. Per un mese l'ingresso sarà gratuito."
	results, err := judge.Score(ctx,
		gattina.Item{Headline: "Il museo civico riapre sabato", Article: article},
		gattina.Item{Headline: "Treni fermi per lo sciopero", Article: article},
	)
	if err != nil {
		panic(err)
	}
	fmt.Println("the first fits better:", results[0].Scores[gattina.HA] > results[1].Scores[gattina.HA])
	_, ok := results[0].Scores[gattina.RougeL]
	fmt.Println("ROUGE-L without a reference:", ok)
	// Output:
	// the first fits better: true
	// ROUGE-L without a reference: false
}

// Word metrics need no model, under any profile.
func ExampleOptions() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Metrics: []gattina.Metric{gattina.RougeL}, Stem: true})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	results, err := judge.Score(ctx, gattina.Item{Headline: "Ministri divisi", Reference: "Il ministro è diviso"})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.2f %s\n", results[0].Scores[gattina.RougeL], results[0].Signature)
	// Output: 0.67 metrics:2|profile:compact|engine:native|precision:accurate|words:stemmed
}

func ExamplePull() {
	ctx := context.Background()
	opts := gattina.Options{ModelDir: "models"}
	if _, err := gattina.Pull(ctx, opts); err != nil { // when the image is built
		panic(err)
	}
	judge, err := gattina.Open(ctx, opts) // when it runs, with no network
	if err != nil {
		panic(err)
	}
	defer judge.Close()
}

func ExampleResult_findings() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	results, err := judge.Score(ctx, gattina.Item{Headline: "La fabbrica assume 650 operai", Article: "La fabbrica assume 550 operai."})
	if err != nil {
		panic(err)
	}
	for _, f := range results[0].Findings {
		fmt.Printf("%s %q: %s\n", f.Group, f.Span.Text, f.Message)
	}
	// Output: fact "650": the article says 550, the headline says 650
}

const length gattina.Metric = "length"

// withLength adds a metric to those of another Scorer.
type withLength struct{ gattina.Scorer }

func (w withLength) Score(ctx context.Context, items ...gattina.Item) ([]gattina.Result, error) {
	results, err := w.Scorer.Score(ctx, items...)
	for i := range results {
		results[i].Scores[length] = float64(utf8.RuneCountInString(items[i].Headline))
		results[i].Signature += "|length:1"
	}
	return results, err
}

func ExampleDefine() {
	err := gattina.Define(gattina.Definition{Name: length, Max: math.Inf(1), Direction: gattina.Lower})
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	results, err := withLength{judge}.Score(ctx, gattina.Item{Headline: "Piove in città"})
	if err != nil {
		panic(err)
	}
	fmt.Println(results[0].Scores[length], length.HigherIsBetter())
	// Output: 14 false
}
