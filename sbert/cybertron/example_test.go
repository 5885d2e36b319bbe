package cybertron_test

import (
	"context"
	"fmt"

	"gattina/sbert"
	"gattina/sbert/cybertron"
)

func Example() {
	model, err := sbert.Open("../../testdata/models/bert", sbert.Options{Engine: cybertron.Backend()})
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
	fmt.Printf("%.2f\n", sbert.Cosine(vectors[0], vectors[1]))
	// Output: 0.77
}
