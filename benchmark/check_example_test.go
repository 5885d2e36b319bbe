package benchmark_test

import (
	"context"
	"fmt"

	"gattina"
	"gattina/benchmark"
	"gattina/check"
	"gattina/dataset"
)

func ExampleCheck() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin, Metrics: []gattina.Metric{gattina.Facts}})
	if err != nil {
		panic(err)
	}
	defer judge.Close()

	var summary benchmark.Summary
	rows := dataset.Read(dataset.Options{NeedText: true}, "../examples/export.xml")
	for row, err := range benchmark.Check(ctx, judge, rows, benchmark.CheckOptions{}) {
		if err == nil {
			err = summary.Add(row)
		}
		if err != nil {
			panic(err)
		}
	}
	fmt.Println(benchmark.FailOn(check.Fact, &summary))
	// Output: gate failed: human: 2 of 4 rows have a fact finding
}
