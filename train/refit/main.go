// Refit fits the heads that gattina embeds, and measures them. From the repository's root:
//
//	go run ./train/refit DATA            # writes internal/head/fitted
//	go run ./train/refit -measure DATA   # prints the figures of docs/models.md
//
// DATA is the folder that docs/models.md describes. We do not distribute it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gattina"
	"gattina/classifier"
	"gattina/internal/head"
	"gattina/train"
)

var (
	measuring = flag.Bool("measure", false, "measure the embedded heads, and refitted ones, instead of writing them")
	tuning    = flag.Bool("tune", false, "with -measure: leave the test split alone, and measure on another fifth")
	profiles  = flag.String("profiles", "builtin,compact", "the profiles to work on")
	tasks     = flag.String("tasks", "ha,ns,sbert", "the models to work on; sbert is only measured")
	vectors   = flag.String("vectors", "", "a file that keeps embeddings between runs")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: go run ./train/refit [flags] DATA")
	}
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string) error {
	d, err := loadData(folder, *tuning)
	if err != nil {
		return err
	}
	grammars := map[string]*train.Grammar{}
	for name := range strings.SplitSeq(*profiles, ",") {
		p := &profile{name: name, data: d, grammars: grammars}
		if name == "compact" {
			model, encoderName, err := gattina.OpenEncoder(ctx, gattina.Options{})
			if err != nil {
				return err
			}
			defer model.Close()
			remembering, err := remember(model, *vectors)
			if err != nil {
				return err
			}
			p.encoder, p.encoderName = remembering, encoderName
		}
		for task := range strings.SplitSeq(*tasks, ",") {
			do := p.write
			if *measuring {
				do = p.measure
			}
			if err := do(ctx, task); err != nil {
				return fmt.Errorf("%s %s: %w", name, task, err)
			}
		}
	}
	return nil
}

type profile struct {
	name        string
	encoder     classifier.Encoder
	encoderName string
	data        *data
	grammars    map[string]*train.Grammar // by the outlets held out
}

// A holdout names what a fit must not see, beside the test split.
type holdout struct{ outlets, generator string }

func (h holdout) allows(r row) bool {
	return !r.test && (h.outlets == "" || r.outlets != h.outlets) && (h.generator == "" || r.generator != h.generator)
}

// fit fits a head and saves it in a temporary folder, which the caller removes.
func (p *profile) fit(ctx context.Context, task string, out holdout) (folder string, err error) {
	if p.grammars[out.outlets] == nil {
		italian, foreign := p.data.sentences(holdout{outlets: out.outlets})
		if p.grammars[out.outlets], err = train.FitGrammar(ctx, italian, foreign, train.Options{}); err != nil {
			return "", err
		}
	}
	opts := train.Options{Encoder: p.encoder, EncoderName: p.encoderName, Grammar: p.grammars[out.outlets]}
	var fitted *train.Head
	if task == head.HA {
		fitted, err = train.FitHA(ctx, p.data.forHA(out), opts)
	} else {
		fitted, err = train.FitNS(ctx, p.data.forNS(out), opts)
	}
	if err != nil {
		return "", err
	}
	if folder, err = os.MkdirTemp("", "refit"); err != nil {
		return "", err
	}
	return folder, fitted.Save(folder)
}

func (p *profile) write(ctx context.Context, task string) error {
	if task != head.HA && task != head.NS {
		return nil
	}
	folder, err := p.fit(ctx, task, holdout{})
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	file, err := os.ReadFile(filepath.Join(folder, head.FileName))
	if err != nil {
		return err
	}
	path := filepath.Join("internal", "head", "fitted", p.name+"-"+task+".head")
	log.Printf("%s: %d bytes", path, len(file))
	return os.WriteFile(path, file, 0o666)
}

func (p *profile) measure(ctx context.Context, task string) error {
	fmt.Printf("\n%s %s\n", p.name, strings.ToUpper(task))
	switch task {
	case head.HA:
		return p.measureHA(ctx)
	case head.NS:
		return p.measureNS(ctx)
	}
	return p.measureSBERT(ctx)
}

// refitted opens a head that was fitted without the held-out rows. With none
// held out, that is the embedded head.
func refitted[M any](ctx context.Context, p *profile, task string, out holdout,
	open func(string, classifier.Options) (*M, error), embedded func(classifier.Options) (*M, error),
) (*M, error) {
	opts := classifier.Options{Encoder: p.encoder}
	if out == (holdout{}) && !*tuning {
		return embedded(opts)
	}
	folder, err := p.fit(ctx, task, out)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	return open(folder, opts)
}
