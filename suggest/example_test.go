package suggest_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"gattina"
	"gattina/check"
	"gattina/suggest"
)

func Example() {
	ctx := context.Background()
	// This stands in for an llm.Client. It mends its figure when told to.
	generator := gattina.GeneratorFunc(func(_ context.Context, prompt string) (string, error) {
		if strings.Contains(prompt, "Problema:") {
			return "Il museo riapre con 550 reperti", nil
		}
		return "Il museo riapre con 650 reperti", nil
	})
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		log.Fatal(err)
	}
	defer judge.Close()

	result, err := suggest.Headlines(ctx, generator, judge, article, suggest.Options{Feedback: 1})
	if err != nil {
		log.Print(err)
		return
	}
	for _, s := range result.Suggestions {
		fmt.Println(s.Headline, "- findings:", len(s.Findings))
	}
	// Output:
	// Il museo riapre con 550 reperti - findings: 0
	// Il museo riapre con 650 reperti - findings: 1
}

func ExampleRank() {
	ctx := context.Background()
	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		log.Fatal(err)
	}
	defer judge.Close()

	ranked, err := suggest.Rank(ctx, judge, article, "Il museo riapre con 650 reperti", "Il museo riapre con 550 reperti")
	if err != nil {
		log.Print(err)
		return
	}
	for _, s := range ranked {
		fmt.Println(s.Headline, "- contradicted:", s.Has(check.Fact))
	}
	// Output:
	// Il museo riapre con 550 reperti - contradicted: false
	// Il museo riapre con 650 reperti - contradicted: true
}
