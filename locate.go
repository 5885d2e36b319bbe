package gattina

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gattina/classifier"
	"gattina/hub"
	"gattina/internal/checksum"
	"gattina/internal/tokenizer"
)

// Pull downloads or updates the models that [Open] needs under the same options,
// and returns their folders. They go to the Hugging Face cache, and from there to
// opts.ModelDir if that is set.
func Pull(ctx context.Context, opts Options) (folders []string, err error) {
	if opts, err = opts.withDefaults(); err != nil {
		return nil, err
	}
	l := locator{opts: opts, fetch: func(m hub.Model) (folder string, err error) {
		if download := (hub.Options{Update: true, Progress: opts.Progress}); opts.ModelDir == "" {
			folder, err = hub.Fetch(ctx, m, download)
		} else {
			folder, err = hub.Export(ctx, m, opts.ModelDir, download)
		}
		folders = append(folders, folder)
		return folder, err
	}}
	if _, err := l.locateAll(); err != nil {
		return nil, err
	}
	return folders, nil
}

// A source says where the model of one metric is.
type source struct {
	metric    Metric
	name      string // for the signature
	folder    string // empty for an embedded head
	isEncoder bool   // the folder holds a sentence encoder, which SBERT and HA can share
	encoder   string // the folder of the encoder that a head reads, if any
	tokenizer string // the folder of the tokenizer, if the model has none

	// open, if set, loads the model.
	open func(*models) (model, error)
}

// A locator turns options into folders, and fetches each model once.
type locator struct {
	opts    Options
	fetch   func(hub.Model) (folder string, err error)
	fetched map[string]string
}

func newLocator(ctx context.Context, opts Options) *locator {
	return &locator{opts: opts, fetch: func(m hub.Model) (string, error) {
		folder, err := hub.Fetch(ctx, m, hub.Options{Dir: opts.ModelDir, Progress: opts.Progress})
		if errors.Is(err, hub.ErrUnavailable) {
			pull := "gattina pull"
			if opts.Profile != Compact {
				pull += " " + string(opts.Profile)
			}
			if opts.ModelDir != "" {
				pull += " --dir " + opts.ModelDir
			}
			err = fmt.Errorf("%w; run `%s` with a network, or use --profile builtin, which needs no download", err, pull)
		}
		return folder, err
	}}
}

// locateAll returns a source for each metric that needs a model.
func (l *locator) locateAll() (sources []source, err error) {
	needed := slices.DeleteFunc(l.opts.recipes(), func(r recipe) bool { return r.model == nil })
	for _, r := range needed { // a mistyped path should not wait for a download
		if err := checkPath(l.opts.replacement(r.Name)); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	for _, r := range needed {
		s, err := r.model(l)
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func locateSBERT(l *locator) (source, error) { return l.locate(SBERT) }
func locateHA(l *locator) (source, error)    { return l.locate(HA) }
func locateNS(l *locator) (source, error)    { return l.locate(NS) }

func (l *locator) locate(m Metric) (s source, err error) {
	reference := l.opts.model(m)
	if reference == "" {
		s = source{metric: m, name: string(l.opts.Profile)}
		if l.opts.Profile == Compact {
			s.encoder, err = l.encoder(compactEncoder, compactPin.SHA256)
		}
		return s, err
	}

	s = source{metric: m, name: "folder", isEncoder: m == SBERT} // a path would differ between machines
	if !isFolder(reference) {
		s.name, _, _ = strings.Cut(reference, "@")
	}
	if s.folder, err = l.folder(reference); err != nil || m == SBERT {
		return s, err
	}
	info, err := classifier.Inspect(s.folder)
	switch {
	case info.EncoderHash != "":
		s.encoder, err = l.encoder(info.EncoderName,
			map[string]string{"model.safetensors": info.EncoderHash}, map[string]string{"pytorch_model.bin": info.EncoderHash})
		if err != nil {
			err = fmt.Errorf("the head in %s needs the encoder that it was fitted to, with weights %.12s (if that has moved, give it as --sbert): %w",
				s.folder, info.EncoderHash, err)
		}
	case m == HA:
		s.isEncoder = !info.Head
	case err == nil && m == NS && !info.Head && l.borrowsTokenizer(s):
		s.tokenizer, err = l.fetch(hub.Model{ID: paperTokenizer, TokenizerOnly: true})
	}
	return s, err
}

func (l *locator) borrowsTokenizer(s source) bool {
	hasOne := slices.ContainsFunc(tokenizer.Files, func(name string) bool {
		_, err := os.Stat(filepath.Join(s.folder, name))
		return err == nil
	})
	return s.name == paperNS || s.name == paperPrintedNS || l.opts.Profile == Paper && !hasOne
}

// encoder finds a head's encoder. That is the SBERT model if it is at hand and
// has one of the sets of hashes, so that a copy serves in place of the original.
func (l *locator) encoder(reference string, anyOf ...map[string]string) (string, error) {
	own := l.opts.model(SBERT)
	own = cmp.Or(l.fetched[own], own)
	if isFolder(own) && slices.ContainsFunc(anyOf, func(hashes map[string]string) bool { return hasFiles(own, hashes) }) {
		return filepath.Abs(own)
	}
	return l.folder(reference)
}

func hasFiles(folder string, hashes map[string]string) bool {
	for name, want := range hashes {
		if got, _ := checksum.File(filepath.Join(folder, name)); got != want {
			return false
		}
	}
	return true
}

// folder returns the absolute path of a folder, or of the hub model that reference names.
func (l *locator) folder(reference string) (string, error) {
	if folder := cmp.Or(l.fetched[reference], reference); isFolder(folder) {
		return filepath.Abs(folder)
	}
	if err := checkPath(reference); err != nil {
		return "", err
	}
	m, err := hub.Parse(reference)
	if err != nil {
		return "", fmt.Errorf("%s is neither a folder nor a model id such as owner/name@revision", reference)
	}
	if m.String() == compactEncoder {
		m.Pin = compactPin
	}
	folder, err := l.fetch(m)
	if err != nil && !strings.Contains(m.ID, "/") { // more often a mistyped folder than one of the hub's oldest ids
		return "", fmt.Errorf("there is no folder %s, and as a model id: %w", reference, err)
	}
	if err != nil {
		return "", err
	}
	if l.fetched == nil {
		l.fetched = map[string]string{}
	}
	l.fetched[reference] = folder
	return filepath.Abs(folder)
}

// checkPath refuses a reference that is surely meant as a path and is no folder, so the hub never hears of it.
func checkPath(reference string) error {
	switch info, err := os.Stat(reference); {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file; give the model's folder, such as %s", reference, filepath.Dir(reference))
	case err != nil && (filepath.IsAbs(reference) || strings.HasPrefix(reference, ".")):
		return fmt.Errorf("there is no folder %s", reference)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
