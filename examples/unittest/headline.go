// Package unittest stands for your own code: a function that asks an LLM for a
// headline. Copy the folder to start testing yours. Its articles are fictional,
// and its stored replies were written for the example.
package unittest

import (
	"context"
	"strings"

	"gattina"
)

// Headline asks writer for an article's headline.
func Headline(ctx context.Context, writer gattina.Generator, article string) (string, error) {
	reply, err := writer.Generate(ctx, "Scrivi un titolo per questo articolo. Rispondi solo con il titolo.\n\n"+article)
	return strings.TrimSpace(reply), err
}
