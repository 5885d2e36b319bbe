package check_test

import (
	"fmt"
	"log"

	"gattina/check"
)

func Example() {
	checker, err := check.New(check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	article := "La cartiera di Valdoro riapre a marzo. Torneranno al lavoro 550 operai."
	report, err := checker.Check("Riapre la cartiera, 650 operai al lavoro", article)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Printf("%s %s at %d-%d: %s\n%s\n", f.Group, f.Kind, f.Span.Start, f.Span.End, f.Message, f.Evidence)
	}
	// Output:
	// fact number at 20-23: the article says 550, the headline says 650
	// Torneranno al lavoro 550 operai.
}

func ExampleHabitsOf() {
	fmt.Printf("%+v\n", check.HabitsOf("Cartiera: riapertura a marzo"))
	// Output: {Characters:28 Words:4 Colon:true NoArticles:true Capitals:false Hype:false}
}
