// Editor serves a page on this machine that scores and checks a headline as you type it.
//
//	go run ./examples/editor
//	go run ./examples/editor -profile builtin -api ollama -base-url http://localhost:11434 -model gemma3
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"gattina"
	"gattina/check"
	"gattina/llm"
	"gattina/suggest"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("editor: ", err)
	}
}

func run() error {
	port := flag.Int("port", 8417, "port on 127.0.0.1; 0 takes a free one")
	profile := flag.String("profile", "compact", "models: compact (downloads 470 MB, once), paper or builtin")
	lang := flag.String("lang", "en", "language of the findings: en or it")
	model := flag.String("model", "", "LLM that suggests headlines; without one, the page only judges")
	baseURL := flag.String("base-url", "", "address of the LLM's server")
	api := flag.String("api", "openai", "its protocol: openai or ollama")
	flag.Parse()

	var generator gattina.Generator
	if *model != "" || *baseURL != "" {
		client, err := llm.New(llm.Options{
			BaseURL:  *baseURL,
			Settings: llm.Settings{API: llm.API(*api), Model: *model, Temperature: suggest.Temperature},
		})
		if err != nil {
			return err
		}
		generator = client
	}
	log.Printf("loading the %s profile", *profile)
	judge, err := gattina.Open(context.Background(), gattina.Options{Profile: gattina.Profile(*profile)})
	if err != nil {
		return err
	}
	defer judge.Close()
	handler, err := newEditor(judge, generator, check.Options{Language: check.Language(*lang)})
	if err != nil {
		return err
	}

	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
