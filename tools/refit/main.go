// Refit fits the models that gattina embeds, and measures them. From the repository's root:
//
//	go run ./tools/refit DATA            # writes the weights
//	go run ./tools/refit -measure DATA   # prints the figures of the manual
//
// DATA is the folder that docs/models.md describes. We do not distribute it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"

	"gattina"
	"gattina/classifier"
	"gattina/train"
)

// A task is one of the embedded models. It has no write if there is nothing to fit.
type task struct {
	write, measure func(*profile, context.Context) error
}

var tasks = map[string]task{
	"ha":        {(*profile).writeHA, (*profile).measureHA},
	"ns":        {(*profile).writeNS, (*profile).measureNS},
	"words":     {(*profile).writeWords, nil},
	"adapter":   {(*profile).writeAdapter, nil},
	"facts":     {(*profile).writeFacts, (*profile).measureFacts},
	"clickbait": {(*profile).writeClickbait, (*profile).measureClickbait},
	"sbert":     {nil, (*profile).measureSBERT},
}

var (
	measuring    = flag.Bool("measure", false, "measure the embedded models, and refitted ones, instead of writing them")
	tuning       = flag.Bool("tune", false, "with -measure: leave the test split alone, and measure on another fifth")
	profileNames = flag.String("profiles", "builtin,compact", "the profiles to work on")
	taskNames    = flag.String("tasks", "ha,ns,sbert", "the models to work on: ha, ns, words, adapter, facts, clickbait, and sbert, which is only measured")
	heldOut      = flag.Bool("held-out", true, "with -measure: also refit HA and NS without each group of outlets, and each LLM")
	keepGrammar  = flag.Bool("keep-grammar", false, "use the embedded model of word order, which saves time in a trial")
	vectors      = flag.String("vectors", "", "a file that keeps embeddings between runs")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: go run ./tools/refit [flags] DATA")
	}
	d, shared := newData(flag.Arg(0), *tuning), map[string]*train.Options{}
	for name := range strings.SplitSeq(*profileNames, ",") {
		p := &profile{name: name, data: d, shared: shared}
		if err := p.run(context.Background()); err != nil {
			log.Fatal(name, ": ", err)
		}
	}
}

// A profile is what a task works with. Its encoder is nil under builtin.
type profile struct {
	name        string
	encoder     classifier.Encoder
	encoderName string
	data        *data
	shared      map[string]*train.Options // the parts that both profiles have, by the outlets held out
}

func (p *profile) run(ctx context.Context) error {
	if p.name == "compact" {
		model, name, err := gattina.OpenEncoder(ctx, gattina.Options{Precision: gattina.Fast})
		if err != nil {
			return err
		}
		defer model.Close()
		if p.encoder, err = remember(model, *vectors); err != nil {
			return err
		}
		p.encoderName = name
	}
	for name := range strings.SplitSeq(*taskNames, ",") {
		t, known := tasks[name]
		if !known {
			return fmt.Errorf("there is no task %q", name)
		}
		do := t.write
		if *measuring {
			fmt.Printf("\n%s %s\n", p.name, strings.ToUpper(name))
			do = t.measure
		}
		if do == nil {
			continue
		}
		if err := do(p, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
