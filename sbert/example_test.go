package sbert_test

import (
	"context"
	"fmt"

	"gattina/sbert"
)

// The model here is a toy. Package hub fetches real ones.
func Example() {
	model, err := sbert.Open("../testdata/models/bert", sbert.Options{})
	if err != nil {
		panic(err)
	}
	defer model.Close()

	vectors, err := model.Encode(context.Background(), []string{
		"Riapre il museo di Valdirosa dopo tre anni di restauri",
		"Valdirosa, il museo torna ad accogliere i visitatori",
	})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%d dimensions, cosine %.2f\n", model.Dimensions(), sbert.Cosine(vectors[0], vectors[1]))
	// Output: 64 dimensions, cosine 0.77
}

func ExampleClassifier() {
	classifier, err := sbert.OpenClassifier("../testdata/models/two-logits", "", sbert.Options{})
	if err != nil {
		panic(err)
	}
	defer classifier.Close()

	logits, err := classifier.Logits(context.Background(), []string{"Il Papa e il papà"})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s %.2f\n", classifier.Labels(), logits[0])
	// Output: [generated human] [0.35 0.44]
}
