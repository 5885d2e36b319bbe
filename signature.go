package gattina

import (
	"fmt"
	"strings"
)

// metricVersion goes up with any change that moves a score under the same models and options.
const metricVersion = 1

func sign(opts Options, parts []part) string {
	fields := []string{fmt.Sprint("metrics:", metricVersion), "profile:" + string(opts.Profile)}
	for _, p := range parts {
		fields = append(fields, string(p.metric)+":"+p.name)
	}
	words := "exact"
	if opts.Stem {
		words = "stemmed"
	}
	return strings.Join(append(fields, "words:"+words), "|")
}

// ProfileOf returns the profile that a signature names, or "" if it names none.
func ProfileOf(signature string) Profile {
	_, rest, _ := strings.Cut(signature, "|profile:")
	profile, _, _ := strings.Cut(rest, "|")
	return Profile(profile)
}
