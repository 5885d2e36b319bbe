// Score judges one fictional headline with the default models, which it downloads once (470 MB).
package main

import (
	"context"
	"fmt"
	"log"

	"gattina"
)

func main() {
	item := gattina.Item{
		Headline:  "Il museo civico riapre sabato dopo due anni di lavori",
		Reference: "Sabato torna il museo civico, gratis per un mese",
		Article: "Dopo due anni di restauri il museo civico riapre sabato alle 10. " +
			"Per il primo mese l'ingresso sarà gratuito, ha annunciato la sindaca.",
	}
	if err := score(context.Background(), item); err != nil {
		log.Fatal(err)
	}
}

func score(ctx context.Context, item gattina.Item) error {
	judge, err := gattina.Open(ctx, gattina.Options{})
	if err != nil {
		return err
	}
	defer judge.Close()
	results, err := judge.Score(ctx, item)
	if err != nil {
		return err
	}
	for _, metric := range judge.Metrics() {
		fmt.Printf("%-8s %.3f\n", metric, results[0].Scores[metric])
	}
	return nil
}
