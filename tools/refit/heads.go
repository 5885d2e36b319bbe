package main

import (
	"cmp"
	"context"
	"log"
	"os"
	"path/filepath"

	"gattina/classifier"
	"gattina/internal/head"
	"gattina/train"
)

// options fits the parts that heads share, once for each group of outlets that is held out.
func (p *profile) options(ctx context.Context, task, outlets string) (opts train.Options, err error) {
	if p.shared[outlets] == nil {
		p.shared[outlets] = &train.Options{}
	}
	shared, out := p.shared[outlets], holdout{outlets: outlets}
	if shared.Grammar == nil && !*keepGrammar {
		italian, foreign := p.data.sentences(out)
		shared.Grammar, err = train.FitGrammar(ctx, italian, foreign, train.Options{})
	}
	if shared.Substance == nil && task == head.HA && err == nil {
		shared.Substance, err = train.FitSubstance(ctx, p.data.forHA(out), *shared)
	}
	opts = *shared
	opts.Encoder, opts.EncoderName = p.encoder, p.encoderName
	return opts, err
}

// fit fits a head and saves it in a temporary folder, which the caller removes.
func (p *profile) fit(ctx context.Context, task string, out holdout) (folder string, err error) {
	opts, err := p.options(ctx, task, out.outlets)
	if err != nil {
		return "", err
	}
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
	h, err := head.Parse(string(file))
	if err != nil {
		return err
	}
	files, err := h.EmbeddedFiles(p.name)
	for name, content := range files {
		log.Printf("%s: %d bytes", name, len(content))
		err = cmp.Or(err, os.WriteFile(filepath.Join("internal", "head", "fitted", name), []byte(content), 0o666))
	}
	return err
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
