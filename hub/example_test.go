package hub_test

import (
	"context"
	"fmt"
	"log"

	"gattina/hub"
)

func ExampleFetch() {
	model := hub.Model{ID: "sentence-transformers/all-MiniLM-L6-v2"}
	folder, err := hub.Fetch(context.Background(), model, hub.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(folder) // ready for sbert.Open
}

func ExampleParse() {
	model, err := hub.Parse("sentence-transformers/all-MiniLM-L6-v2@refs/pr/1")
	fmt.Println(model.ID, model.Revision, err)
	// Output: sentence-transformers/all-MiniLM-L6-v2 refs/pr/1 <nil>
}
