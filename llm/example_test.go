package llm_test

import (
	"context"
	"fmt"
	"log"

	"gattina/internal/llmtest"
	"gattina/llm"
)

func Example() {
	server := llmtest.New(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "Riapre il museo"} })
	defer server.Close()

	client, err := llm.New(llm.Options{
		BaseURL:  server.URL, // such as http://localhost:11434
		Settings: llm.Settings{API: llm.Ollama, Model: "gemma3"},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(client.Generate(context.Background(), "Scrivi un titolo: il museo riapre domani."))
	// Output: Riapre il museo <nil>
}
