package gattina

import (
	"cmp"
	"fmt"
	"slices"

	"gattina/check"
	"gattina/hub"
	"gattina/sbert"
)

// Precision trades accuracy for speed.
type Precision = sbert.Precision

const (
	// Accurate is the default. It keeps every score within 0.001 of PyTorch's float32.
	Accurate = sbert.Accurate
	// Fast multiplies 8-bit integers, and keeps 99 scores in 100 within 0.02.
	Fast = sbert.Fast
)

// An Engine runs the transformers. The zero value is our own; package
// gattina/sbert/cybertron has another.
type Engine = sbert.Engine

// Progress is the state of one file's download.
type Progress = hub.Progress

// Options configure [Open] and [Pull]. The zero value is the default.
type Options struct {
	Profile Profile
	// Metrics are the metrics to compute. If there are none, they are the profile's defaults.
	Metrics []Metric

	// SBERT, HA and NS each replace that part of the profile with a folder, a
	// Hugging Face id, or an id@revision.
	SBERT, HA, NS string
	// Facts replaces the model that reads the article, and is named in the same way. It is a
	// pair classifier whose labels name "entailment", or a folder that package train wrote.
	Facts string
	// Reader has an LLM read the article in that model's place. It is asked once for each headline,
	// and is the only way in which a Judge sends text out of the process.
	Reader        Generator
	ReaderOptions ReaderOptions
	// Check configures the findings: their language, the kinds to leave out, and the limits of
	// style. Of these settings only your own aliases and rules move a score.
	Check check.Options

	Precision Precision
	Engine    Engine
	// Threads bounds the CPU work of all callers together; GOMAXPROCS if 0.
	Threads int
	// Stem makes the word metrics match Italian words by their Snowball stems.
	Stem bool

	// ModelDir replaces the Hugging Face cache with a folder that Pull fills.
	// Open only reads it, and needs no network or home folder.
	ModelDir string
	// Progress, if set, is called as a download advances.
	Progress func(Progress)
}

func (o Options) withDefaults() (Options, error) {
	o.Profile = cmp.Or(o.Profile, Compact)
	if profileModels[o.Profile] == nil {
		return o, fmt.Errorf("unknown profile %q; choose compact, paper or builtin", o.Profile)
	}
	if o.Threads < 0 {
		return o, fmt.Errorf("threads is %d; give a positive number, or 0 for every CPU", o.Threads)
	}
	var err error
	o.Metrics, err = o.ChosenMetrics()
	return o, err
}

// ChosenMetrics returns the metrics that a Judge with these options gives, without opening one.
func (o Options) ChosenMetrics() (metrics []Metric, err error) {
	chosen := o.Metrics
	if len(chosen) == 0 {
		chosen = DefaultMetrics()
		if o.Profile == Paper && !o.namesReader() {
			chosen = slices.DeleteFunc(chosen, func(m Metric) bool { return m == Facts || m == Quality })
		}
	}
	for _, name := range chosen {
		m, err := ParseMetric(string(name))
		if err != nil {
			return nil, err
		}
		if _, ours := recipeOf(m); !ours {
			return nil, fmt.Errorf("a Judge cannot compute %s, which comes from a Scorer of your own", m)
		}
		if !o.lacks(m) && !slices.Contains(metrics, m) {
			metrics = append(metrics, m)
		}
	}
	return metrics, nil
}

// lacks reports whether the profile has no model for m.
func (o Options) lacks(m Metric) bool {
	return o.Profile == Builtin && o.SBERT == "" && (m == SBERT || m == Overall)
}

// recipes returns those of the chosen metrics and of their parts, in the order of computing.
func (o Options) recipes() []recipe {
	needed := slices.Clone(o.Metrics)
	for _, m := range o.Metrics {
		r, _ := recipeOf(m)
		needed = append(needed, r.parts...)
	}
	return slices.DeleteFunc(slices.Clone(recipes), func(r recipe) bool { return !slices.Contains(needed, r.Name) || o.lacks(r.Name) })
}

// model returns the folder or id of a metric's model, or "" for an embedded head or none.
func (o Options) model(m Metric) string { return cmp.Or(o.replacement(m), profileModels[o.Profile][m]) }

func (o Options) replacement(m Metric) string {
	return map[Metric]string{SBERT: o.SBERT, HA: o.HA, NS: o.NS, Facts: o.Facts}[m]
}
