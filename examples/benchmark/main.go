// Benchmark has Ollama's models write headlines for a file of articles, and ranks
// them beside a plain Go function. Run it again to resume.
//
//	go run ./examples/benchmark examples/news.jsonl gemma3 llama3.2
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gattina"
	"gattina/benchmark"
	"gattina/dataset"
	"gattina/llm"
)

func main() {
	server := flag.String("base-url", "http://localhost:11434", "Ollama's address")
	folder := flag.String("dir", ".", "where to keep the runs")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: benchmark [flags] ARTICLES MODEL...")
	}
	if err := run(context.Background(), os.Stdout, *server, *folder, flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

// lastWords is a baseline that any LLM should beat: the prompt ends with the article.
func lastWords(_ context.Context, prompt string) (string, error) {
	words := strings.Fields(prompt)
	return strings.Join(words[len(words)-10:], " "), nil
}

func run(ctx context.Context, w io.Writer, server, folder, articles string, models []string) error {
	generators := map[string]gattina.Generator{"last-words": gattina.GeneratorFunc(lastWords)}
	for _, model := range models {
		client, err := llm.New(llm.Options{BaseURL: server, Settings: llm.Settings{API: llm.Ollama, Model: model}})
		if err != nil {
			return err
		}
		generators[model] = client
	}

	rows := dataset.Read(dataset.Options{Need: []dataset.Role{dataset.Text}}, articles)
	var runs []string
	for name, generator := range generators {
		path := filepath.Join(folder, url.QueryEscape(name)+".jsonl")
		if _, err := benchmark.Generate(ctx, generator, rows, path, benchmark.GenerateOptions{Name: name}); err != nil {
			return err
		}
		runs = append(runs, path)
	}

	judge, err := gattina.Open(ctx, gattina.Options{Profile: gattina.Builtin})
	if err != nil {
		return err
	}
	defer judge.Close()
	comparison, err := benchmark.Compare(ctx, judge, dataset.Read(dataset.Options{}, runs...), benchmark.CompareOptions{})
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(w, comparison.Markdown())
	return err
}
