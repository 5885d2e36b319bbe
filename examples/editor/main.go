// Editor serves a page on this machine that scores and checks a headline as you type it.
//
//	go run ./examples/editor
//	go run ./examples/editor -profile builtin -api ollama -base-url http://localhost:11434 -model gemma3 -reader gemma3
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
	reader := flag.String("reader", "", "LLM that reads the article for the facts, in place of the profile's model")
	replies := flag.String("reader-cache", "", "folder for the reader's replies (default: in your cache folder)")
	baseURL := flag.String("base-url", "", "address of the LLMs' server")
	api := flag.String("api", "openai", "its protocol: openai or ollama")
	flag.Parse()

	connect := func(model string, temperature float64) (*llm.Client, error) {
		return llm.New(llm.Options{BaseURL: *baseURL, Settings: llm.Settings{API: llm.API(*api), Model: model, Temperature: temperature}})
	}
	e := editor{check: check.Options{Language: check.Language(*lang)}, setup: setup{gattina.Profile(*profile), *reader, *model}}
	opts := gattina.Options{
		Profile: e.setup.Profile,
		Metrics: []gattina.Metric{gattina.Facts, gattina.Quality, gattina.HA, gattina.NS},
		Check:   e.check,

		ReaderOptions: gattina.ReaderOptions{Cache: *replies},
	}
	var err error
	if *reader != "" {
		if opts.Reader, err = connect(*reader, 0); err != nil {
			return err
		}
	}
	if *model != "" || *baseURL != "" && *reader == "" {
		if e.generator, err = connect(*model, suggest.Temperature); err != nil {
			return err
		}
	}
	log.Printf("loading the %s profile", *profile)
	judge, err := gattina.Open(context.Background(), opts)
	if err != nil {
		return err
	}
	defer judge.Close()
	e.scorer = judge
	handler, err := e.handler()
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
