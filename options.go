package gattina

import (
	"cmp"
	"fmt"
	"slices"
)

// A Profile is a choice of models for SBERT, HA and NS.
type Profile string

// The profiles. One never stands in for another.
const (
	// Compact, the default, is a multilingual encoder (a download of 470 MB) with our own HA and NS heads.
	Compact Profile = "compact"
	// Paper is the GATTINA paper's three models (1.3 GB). Only its scores compare with published ones.
	Paper Profile = "paper"
	// Builtin needs no download: it has lexical models for HA and NS, and neither SBERT nor Overall.
	Builtin Profile = "builtin"
)

// Options configure [Open] and [Pull]. The zero value is the default.
type Options struct {
	Profile Profile
	// Metrics are the metrics to compute; [DefaultMetrics] if there are none.
	Metrics []Metric

	// SBERT, HA and NS each replace that part of the profile with a folder, a
	// Hugging Face id, or an id@revision.
	SBERT, HA, NS string

	// Threads bounds the CPU work of all callers together; GOMAXPROCS if 0.
	Threads int
	// Stem makes the word metrics match Italian words by their Snowball stems.
	Stem bool

	// ModelDir replaces the Hugging Face cache with a folder that Pull fills.
	// Open only reads it, and needs no network or home folder.
	ModelDir string
}

func (o Options) withDefaults() (Options, error) {
	o.Profile = cmp.Or(o.Profile, Compact)
	if !slices.Contains([]Profile{Compact, Paper, Builtin}, o.Profile) {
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
		lacking := o.Profile == Builtin && o.SBERT == "" && (m == SBERT || m == Overall)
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
