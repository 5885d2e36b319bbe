// This program stands for a user's module. It scores a file with a metric of its own,
// stores the scores as a table, and then gates, ranks and reports them from that table.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"gattina"
	"gattina/benchmark"
	"gattina/benchmark/html"
	"gattina/dataset"
)

const wordiness gattina.Metric = "wordiness"

type wordCounter struct{}

func (wordCounter) Score(_ context.Context, items ...gattina.Item) (results []gattina.Result, _ error) {
	for _, item := range items {
		words := float64(len(strings.Fields(item.Headline)))
		results = append(results, gattina.Result{Scores: map[gattina.Metric]float64{wordiness: words}, Signature: "words:1"})
	}
	return results, nil
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	ctx := context.Background()
	must(gattina.Define(gattina.Definition{Name: wordiness, Max: 100, Direction: gattina.Lower}))

	out, err := dataset.Create("scored.csv", nil)
	must(err)
	var summary benchmark.Summary
	for scored, err := range benchmark.Score(ctx, wordCounter{}, dataset.Read(dataset.Options{}, "in.jsonl")) {
		must(err)
		must(summary.Add(scored))
		must(out.Write(scored.Output()))
	}
	must(out.Close())
	fmt.Println(benchmark.Gate{wordiness: 4}.Check(&summary))

	c, err := benchmark.Compare(ctx, nil, dataset.Read(dataset.Options{}, "scored.csv"), benchmark.CompareOptions{Exhibits: true})
	must(err)
	fmt.Println(c.Markdown())
	must(html.Write(os.Stdout, c))
}
