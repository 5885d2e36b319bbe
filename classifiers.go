package gattina

import (
	"context"
	"fmt"

	"gattina/classifier"
	"gattina/hub"
	"gattina/internal/model"
)

func locateHA(l *locator) (source, error) {
	return family[*classifier.HA]{
		builtin: classifier.BuiltinHA, compact: classifier.CompactHA, stored: classifier.OpenHA,
		published: func(l *locator, at model.Location) (func() (*classifier.HA, error), error) {
			return func() (*classifier.HA, error) {
				encoder, err := l.Encoder(at.Folder) // it may be SBERT's too
				return classifier.CosineHA(encoder), err
			}, nil
		},
	}.locate(l, HA, plainly)
}

func locateNS(l *locator) (source, error) {
	return family[*classifier.NS]{
		builtin: classifier.BuiltinNS, compact: classifier.CompactNS, stored: classifier.OpenNS,
		published: func(l *locator, at model.Location) (_ func() (*classifier.NS, error), err error) {
			opts := l.classifierOptions()
			if at.ID == paperNS || at.ID == paperPrintedNS || l.opts.Profile == Paper && !model.HasTokenizer(at.Folder) {
				opts.Tokenizer, err = l.Fetch(hub.Model{ID: paperTokenizer, TokenizerOnly: true})
			}
			return func() (*classifier.NS, error) { return classifier.OpenNS(at.Folder, opts) }, err
		},
	}.locate(l, NS, plainly)
}

// A family is the classifiers that can compute one metric.
type family[C classifier.Classifier] struct {
	builtin, compact func(classifier.Options) (C, error)
	// stored opens a folder.
	stored func(string, classifier.Options) (C, error)
	// published, if set, replaces stored for a Hugging Face model, and fetches what else that needs.
	published func(*locator, model.Location) (open func() (C, error), err error)
}

// locate chooses the member that the options ask for. wrap makes a scorer of it.
func (f family[C]) locate(l *locator, m Metric, wrap func(classifier.Classifier) scorer) (source, error) {
	s, open, err := f.choose(l, m)
	s.open = func() (scorer, error) {
		c, err := open()
		if err != nil {
			return nil, err
		}
		l.Own(c)
		return wrap(c), nil
	}
	return s, err
}

func (f family[C]) choose(l *locator, m Metric) (s source, open func() (C, error), err error) {
	switch {
	case l.opts.model(m) != "":
		return f.chooseNamed(l, m)
	case l.opts.Profile == Builtin:
		open, err = onEncoder(l, model.Need{}, f.builtin)
		return source{name: string(Builtin)}, open, err
	}
	open, err = onEncoder(l, model.Need{Name: compactEncoder}, f.compact)
	return source{name: string(Compact)}, open, err
}

func (f family[C]) chooseNamed(l *locator, m Metric) (s source, open func() (C, error), err error) {
	at, s, err := l.find(m)
	if err != nil {
		return s, nil, err
	}
	info, err := classifier.Inspect(at.Folder)
	if err != nil {
		return s, nil, err
	}
	if !info.Head && f.published != nil {
		open, err = f.published(l, at)
		return s, open, err
	}
	need := model.Need{Name: info.EncoderName, Hash: info.EncoderHash}
	open, err = onEncoder(l, need, func(opts classifier.Options) (C, error) { return f.stored(at.Folder, opts) })
	if err != nil {
		err = fmt.Errorf("the model in %s needs the encoder that it was fitted to, with weights %.12s (if that has moved, give it as --sbert): %w",
			at.Folder, info.EncoderHash, err)
	}
	return s, open, err
}

// onEncoder fetches the encoder that a classifier needs, if any, and returns a function that opens the two.
func onEncoder[C any](l *locator, need model.Need, open func(classifier.Options) (C, error)) (func() (C, error), error) {
	opts := l.classifierOptions()
	if need == (model.Need{}) {
		return func() (C, error) { return open(opts) }, nil
	}
	folder, err := l.FindEncoder(need, l.opts.model(SBERT))
	return func() (none C, err error) {
		// The classifier has it packed if it embeds texts. One that merges an adapter into it does not.
		if opts.Encoder, err = l.Unpacked(folder); err != nil {
			return none, err
		}
		return open(opts)
	}, err
}

func (l *locator) classifierOptions() classifier.Options {
	return classifier.Options{Options: l.Options}
}

// plain computes a metric that is a classifier's score and nothing more.
type plain struct{ classifier.Classifier }

func plainly(c classifier.Classifier) scorer { return plain{c} }

func (p plain) score(ctx context.Context, m Metric, batch []*candidate) error {
	inputs := make([]classifier.Input, len(batch))
	for i, c := range batch {
		inputs[i] = classifier.Input{Headline: c.Headline, Article: c.Article, Title: c.Reference}
	}
	outputs, err := p.Classify(ctx, inputs)
	for i, out := range outputs {
		if batch[i].Scores[m] = out.Score; out.Cut {
			batch[i].note(NoteArticleCut, "the article was cut: HA read only as much as its model takes")
		}
	}
	return err
}
