package gattina

import (
	"fmt"
	"strings"
)

// metricVersion goes up with any change that moves a score under the same models and options.
const metricVersion = 1

func sign(opts Options, parts []part) string {
	profile, models, words := string(opts.Profile), "", "exact"
	for _, p := range parts {
		models += fmt.Sprintf("|%s:%s", p.metric, p.name)
		if opts.model(p.metric) != profileModels[opts.Profile][p.metric] {
			profile = string(opts.Profile) + "+custom"
		}
	}
	if opts.Stem {
		words = "stemmed"
	}
	return fmt.Sprintf("metrics:%d|profile:%s%s|engine:%s|precision:%s|words:%s",
		metricVersion, profile, models, opts.Engine, opts.Precision, words)
}

// ProfileOf returns the profile that a signature names, or "" if it names none.
// If a model was replaced, it ends in "+custom", and so equals none of the three.
func ProfileOf(signature string) Profile {
	_, rest, _ := strings.Cut(signature, "|profile:")
	profile, _, _ := strings.Cut(rest, "|")
	return Profile(profile)
}
