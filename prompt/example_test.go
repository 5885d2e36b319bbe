package prompt_test

import (
	"fmt"
	"log"

	"gattina/prompt"
)

func Example() {
	prompts, err := prompt.New(prompt.Options{
		Template: "Scrivi un titolo come questo:\n{titles}\n\n{article}",
		Titles:   []string{"Torna il treno notturno"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prompts.Build("Il museo riapre domani.", 0).Text)
	// Output:
	// Scrivi un titolo come questo:
	// Torna il treno notturno
	//
	// Il museo riapre domani.
}

func ExampleClean() {
	fmt.Println(prompt.Clean("Ecco un titolo:\n\n**\"Riapre il museo\"**\n\nÈ breve e chiaro."))
	// Output: Riapre il museo <nil>
}
