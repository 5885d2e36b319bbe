// Gate decides whether a story may be published, as a hook in a CMS would. The body comes on standard input.
//
//	go run ./examples/gate "Riapre il museo con 650 reperti" < examples/article.txt
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"gattina"
	"gattina/check"
)

// mayPublish returns nil if a story may go out, and otherwise the reason to hold it.
func mayPublish(ctx context.Context, judge gattina.Scorer, title, standfirst, body string) error {
	items := []gattina.Item{{Headline: title, Article: body}}
	if standfirst != "" {
		items = append(items, gattina.Item{Headline: standfirst, Article: body, Reference: title, Field: check.Standfirst})
	}
	results, err := judge.Score(ctx, items...)
	for _, r := range results {
		if r.Findings == nil { // what was not checked never passes
			return cmp.Or(r.Err, errors.New("the story has no text to check against"))
		}
		if r.Has(check.Fact) { // the gravest finding comes first
			return fmt.Errorf("%s: %s", r.Findings[0].Field, r.Findings[0].Message)
		}
	}
	return err
}

func main() {
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: gate TITLE [STANDFIRST] < BODY")
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, title, standfirst string) error {
	body, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	judge, err := gattina.Open(ctx, gattina.Options{Metrics: []gattina.Metric{gattina.Facts}})
	if err != nil {
		return err
	}
	defer judge.Close()
	return mayPublish(ctx, judge, title, standfirst, string(body))
}
