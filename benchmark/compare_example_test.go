package benchmark_test

import (
	"context"
	"fmt"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
)

func ExampleCompare() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	rows := dataset.Read(dataset.Options{}, "../examples/news.jsonl", "../examples/news-b.jsonl")
	c, err := benchmark.Compare(ctx, judge, rows, benchmark.CompareOptions{By: gattina.RougeL})
	if err != nil {
		panic(err)
	}
	for _, model := range c.Models {
		fmt.Printf("%d %s %.3f\n", model.Rank, model.Name, model.Scores[c.By].Mean)
	}
	fmt.Println(c.Verdict())
	// Output:
	// 1 model-a 0.589
	// 2 model-b 0.401
	// model-a leads on rouge_l, and the lead is real: it is significantly ahead of every other model (corrected p at most 0.046).
}
