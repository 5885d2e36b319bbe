package benchmark_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

func ExampleGenerate() {
	folder, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	// This stands in for an llm.Client.
	generator := gattina.GeneratorFunc(func(context.Context, string) (string, error) { return "Titolo: Riapre il museo", nil })
	articles := dataset.Read(dataset.Options{}, "../examples/news.jsonl")

	for _, n := range []int{3, 12} {
		tally, err := benchmark.Generate(context.Background(), generator, benchmark.Sample(articles, n, 0),
			filepath.Join(folder, "run.jsonl"), benchmark.GenerateOptions{Name: "parrot"})
		fmt.Println(tally.Generated, "new,", tally.Kept, "kept,", err)
	}
	// Output:
	// 3 new, 0 kept, <nil>
	// 9 new, 3 kept, <nil>
}
