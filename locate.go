package gattina

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gattina/hub"
	"gattina/internal/model"
	"gattina/internal/pool"
	"gattina/sbert"
)

// Pull downloads or updates the models that [Open] needs under the same options,
// and returns their folders. They go to the Hugging Face cache, and from there to
// opts.ModelDir if that is set.
func Pull(ctx context.Context, opts Options) (folders []string, err error) {
	if opts, err = opts.withDefaults(); err != nil {
		return nil, err
	}
	l := newLocator(ctx, opts)
	l.Fetch = func(m hub.Model) (folder string, err error) {
		if download := (hub.Options{Update: true, Progress: opts.Progress}); opts.ModelDir == "" {
			folder, err = hub.Fetch(ctx, m, download)
		} else {
			folder, err = hub.Export(ctx, m, opts.ModelDir, download)
		}
		folders = append(folders, folder)
		return folder, err
	}
	if _, err := l.locateAll(); err != nil {
		return nil, err
	}
	return folders, nil
}

// OpenEncoder returns the SBERT model that opts name, as for training a head on
// it, and the id or absolute path by which [Open] can find it again.
func OpenEncoder(ctx context.Context, opts Options) (encoder *sbert.Model, name string, err error) {
	opts.Metrics = []Metric{SBERT}
	if opts, err = opts.withDefaults(); err != nil {
		return nil, "", err
	}
	if name = opts.model(SBERT); name == "" {
		return nil, "", fmt.Errorf("the %s profile has no encoder; choose another, or name one with --sbert", opts.Profile)
	}
	l := newLocator(ctx, opts)
	at, err := l.Find(name)
	if err != nil {
		return nil, "", err
	}
	if at.ID == "" {
		name = at.Folder
	}
	encoder, err = sbert.Open(at.Folder, l.Options)
	return encoder, name, err
}

// cachedVectors is how many embeddings an encoder keeps, at 1.5 to 3 KB each.
// Through them SBERT, HA and NS share the encoding of a headline.
const cachedVectors = 4096

// A locator finds the models that some options name, in a library that then loads them.
type locator struct {
	opts Options
	model.Library
}

func newLocator(ctx context.Context, opts Options) *locator {
	return &locator{opts, model.Library{
		Options: model.Options{Precision: opts.Precision, Engine: opts.Engine, Pool: pool.New(opts.Threads), Cache: cachedVectors},
		Pins:    map[string]*hub.Pin{compactEncoder: compactPin},
		Fetch: func(m hub.Model) (string, error) {
			folder, err := hub.Fetch(ctx, m, hub.Options{Dir: opts.ModelDir, Progress: opts.Progress})
			if errors.Is(err, hub.ErrUnavailable) {
				err = fmt.Errorf("%w; %s", err, opts.offlineAdvice())
			}
			return folder, err
		},
	}}
}

// locateAll returns a part, not yet loaded, for each metric that needs a model.
func (l *locator) locateAll() (parts []part, err error) {
	needed := slices.DeleteFunc(l.opts.recipes(), func(r recipe) bool { return r.model == nil })
	for _, r := range needed { // a mistyped path should not wait for a download
		if err := model.CheckName(l.opts.replacement(r.Name)); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	for _, r := range needed {
		s, err := r.model(l)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{recipe: r, source: s})
	}
	return parts, nil
}

// find fetches the model that the options or the profile name for a metric.
func (l *locator) find(m Metric) (model.Location, source, error) {
	name := l.opts.model(m)
	at, err := l.Find(name)
	// A path would differ between machines, so the signature says only that there was one.
	return at, source{name: cmp.Or(at.ID, "folder"), custom: name != profileModels[l.opts.Profile][m]}, err
}

// offlineAdvice gives the command that fetches all that these options need.
func (o Options) offlineAdvice() string {
	command, replaced := "gattina pull", false
	if o.Profile != Compact {
		command += " " + string(o.Profile)
	}
	for _, r := range o.recipes() {
		if name := o.replacement(r.Name); name != "" {
			command, replaced = fmt.Sprintf("%s --%s %s", command, r.Name, shellWord(name)), true
		}
	}
	// Without the list, pull would fetch models that are not needed, or leave out one that comes on request.
	defaults := o
	defaults.Metrics = nil
	if usual, _ := defaults.ChosenMetrics(); !slices.Equal(usual, o.Metrics) && (replaced || o.Profile == Paper) {
		command += " --metrics " + strings.ReplaceAll(strings.Trim(fmt.Sprint(o.Metrics), "[]"), " ", ",")
	}
	if o.ModelDir != "" {
		command += " --dir " + shellWord(o.ModelDir)
	}
	if replaced {
		return fmt.Sprintf("run `%s` with a network", command)
	}
	return fmt.Sprintf("run `%s` with a network, or use --profile builtin, which needs no download", command)
}

var plainWord = regexp.MustCompile(`^[\w@+=:,./-]+$`)

// shellWord quotes s if a shell would take it apart.
func shellWord(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
