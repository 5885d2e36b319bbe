package gattina

import (
	"context"
	"errors"
	"fmt"
	"io"

	"gattina/classifier"
	"gattina/sbert"
)

// cachedVectors is how many embeddings an encoder keeps, at 1.5 to 3 KB each.
// Through them SBERT, HA and NS share the encoding of a headline.
const cachedVectors = 4096

// OpenEncoder returns the SBERT model that opts name, as for training a head on
// it, and the id or absolute path by which [Open] can find it again.
func OpenEncoder(ctx context.Context, opts Options) (encoder *sbert.Model, name string, err error) {
	if opts, err = opts.withDefaults(); err != nil {
		return nil, "", err
	}
	if name = opts.model(SBERT); name == "" {
		return nil, "", fmt.Errorf("the %s profile has no encoder; choose another, or name one with --sbert", opts.Profile)
	}
	folder, err := newLocator(ctx, opts).folder(name)
	if err != nil {
		return nil, "", err
	}
	if isFolder(name) {
		name = folder
	}
	encoder, err = sbert.Open(folder, opts.running(sbert.NewPool(opts.Threads)))
	return encoder, name, err
}

// models is all that a Judge has loaded.
type models struct {
	parts []part

	running  sbert.Options
	encoders map[string]*sbert.Model // by folder
	opened   []io.Closer
}

func loadModels(ctx context.Context, opts Options, threads *sbert.Pool) (*models, error) {
	sources, err := newLocator(ctx, opts).locateAll()
	if err != nil {
		return nil, err
	}
	m := &models{running: opts.running(threads), encoders: map[string]*sbert.Model{}}
	for _, s := range sources {
		if ctx.Err() != nil {
			break
		}
		if err := m.add(s, opts.Profile); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", s.metric, err), m.close())
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, errors.Join(err, m.close())
	}
	return m, nil
}

func (m *models) add(s source, profile Profile) error {
	model, err := m.open(s, profile)
	if err != nil {
		return err
	}
	hash, err := model.Hash()
	m.parts = append(m.parts, part{s.metric.Definition(), fmt.Sprintf("%s@%.12s", s.name, hash), model})
	return err
}

func (m *models) open(s source, profile Profile) (model, error) {
	if s.open != nil {
		return s.open(m)
	}
	opts := classifier.Options{Options: m.running, Tokenizer: s.tokenizer}
	if s.isEncoder {
		encoder, err := m.encoder(s.folder)
		if s.metric == HA {
			return fit{classifier.CosineHA(encoder, opts)}, err
		}
		return similarity{encoder, m.running.Pool}, err
	}
	if s.encoder != "" {
		var err error
		if opts.Encoder, err = m.encoder(s.encoder); err != nil {
			return nil, err
		}
	}
	if s.metric == HA {
		ha, err := openClassifier(m, s.folder, profile, opts, classifier.OpenHA, classifier.CompactHA, classifier.BuiltinHA)
		return fit{ha}, err
	}
	ns, err := openClassifier(m, s.folder, profile, opts, classifier.OpenNS, classifier.CompactNS, classifier.BuiltinNS)
	return naturalness{ns}, err
}

func openClassifier[C io.Closer](m *models, folder string, profile Profile, opts classifier.Options,
	stored func(string, classifier.Options) (C, error), compact, builtin func(classifier.Options) (C, error),
) (c C, err error) {
	switch {
	case folder != "":
		c, err = stored(folder, opts)
	case profile == Compact:
		c, err = compact(opts)
	default:
		c, err = builtin(opts)
	}
	if err == nil {
		m.opened = append(m.opened, c)
	}
	return c, err
}

func (m *models) encoder(folder string) (*sbert.Model, error) {
	if m.encoders[folder] == nil {
		encoder, err := sbert.Open(folder, m.running)
		if err != nil {
			return nil, err
		}
		m.encoders[folder], m.opened = encoder, append(m.opened, encoder)
	}
	return m.encoders[folder], nil
}

func (m *models) close() (err error) {
	for _, model := range m.opened {
		err = errors.Join(err, model.Close())
	}
	*m = models{}
	return err
}
