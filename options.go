package gattina

import (
	"cmp"
	"fmt"
	"slices"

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
type Engine = sbert.Backend

// Progress is the state of one file's download.
type Progress = hub.Progress

// Options configure [Open] and [Pull]. The zero value is the default.
type Options struct {
	Profile Profile
	// Metrics are the metrics to compute; [DefaultMetrics] if there are none.
	Metrics []Metric

	// SBERT, HA and NS each replace that part of the profile with a folder, a
	// Hugging Face id, or an id@revision.
	SBERT, HA, NS string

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
	chosen := o.Metrics
	if len(chosen) == 0 {
		chosen = DefaultMetrics()
	}
	o.Metrics = nil
	for _, name := range chosen {
		m, err := ParseMetric(string(name))
		if err != nil {
			return o, err
		}
		lacking := o.model(SBERT) == "" && (m == SBERT || m == Overall)
		if !lacking && !slices.Contains(o.Metrics, m) {
			o.Metrics = append(o.Metrics, m)
		}
	}
	return o, nil
}

// needs reports whether m must be computed, for itself or for Overall.
func (o Options) needs(m Metric) bool {
	return slices.Contains(o.Metrics, m) || slices.Contains(o.Metrics, Overall) && slices.Contains(overallParts, m)
}

// model returns the folder or id of a metric's model, or "" for an embedded head or none.
func (o Options) model(m Metric) string { return cmp.Or(o.replacement(m), profileModels[o.Profile][m]) }

func (o Options) replacement(m Metric) string {
	return map[Metric]string{SBERT: o.SBERT, HA: o.HA, NS: o.NS}[m]
}

func (o Options) running(threads *sbert.Pool) sbert.Options {
	return sbert.Options{Precision: o.Precision, Engine: o.Engine, Pool: threads, Cache: cachedVectors}
}
