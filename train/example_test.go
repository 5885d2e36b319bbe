package train_test

import (
	"context"
	"fmt"
	"log"

	"gattina"
	"gattina/dataset"
	"gattina/train"
)

func ExampleFitHA() {
	ctx := context.Background()
	articles, err := train.ReadArticles(dataset.Read(dataset.Options{}, "archive.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	encoder, name, err := gattina.OpenEncoder(ctx, gattina.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer encoder.Close()
	head, err := train.FitHA(ctx, articles, train.Options{Encoder: encoder, EncoderName: name})
	if err == nil {
		err = head.Save("my-ha")
	}
	fmt.Println(err)
}

func ExampleEvalHA() {
	ctx := context.Background()
	articles, err := train.ReadArticles(dataset.Read(dataset.Options{}, "../examples/news.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	triplets, err := train.Triplets(ctx, articles, train.Options{})
	if err != nil {
		log.Fatal(err)
	}
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		log.Fatal(err)
	}
	report, err := train.EvalHA(ctx, judge, triplets, train.Options{})
	judge.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(triplets), "triplets, accuracy", report.Accuracy.Mean)
	// Output: 6 triplets, accuracy 1
}
