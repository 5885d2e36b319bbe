package gattina_test

import (
	"context"
	"fmt"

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
