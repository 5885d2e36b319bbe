package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"gattina/classifier"
	"gattina/internal/head"
	"gattina/train"
)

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

func (p *profile) writeHA(ctx context.Context) error { return p.write(ctx, head.HA) }
func (p *profile) writeNS(ctx context.Context) error { return p.write(ctx, head.NS) }

func (p *profile) write(ctx context.Context, task string) error {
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
