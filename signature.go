package gattina

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// metricVersion goes up with any change that moves a score under the same models and options.
const metricVersion = 2

// A Signature is all that a Judge's scores depend on. Results and files hold it as a line of
// text, which [Signature.String] writes and [ParseSignature] reads.
type Signature struct {
	// Version is that of the metrics' definitions.
	Version int
	Profile Profile
	// Custom is set if one of the profile's models was replaced.
	Custom bool
	// Models has "name@hash" for each metric whose model was loaded.
	Models map[Metric]string
	// Checks is a hash of the user's own aliases and rules, if facts was computed with any.
	Checks    string
	Engine    string
	Precision Precision
	Stem      bool
}

func sign(opts Options, parts []part) Signature {
	s := Signature{
		Version: metricVersion, Profile: opts.Profile, Models: map[Metric]string{},
		Engine: opts.Engine.String(), Precision: opts.Precision, Stem: opts.Stem,
	}
	for _, p := range parts {
		s.Models[p.Name] = fmt.Sprintf("%s@%.12s", p.name, p.hash)
		s.Custom = s.Custom || p.custom
	}
	if s.Models[Facts] != "" {
		s.Custom = s.Custom || opts.Reader != nil
		s.Checks = hashChecks(opts.Check)
	}
	return s
}

// IsCurrent reports whether this release computes the metrics as the signer did.
func (s Signature) IsCurrent() bool { return s.Version == metricVersion }

const customSuffix = "+custom"

// String returns the signature as results hold it.
func (s Signature) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "metrics:%d|profile:%s", s.Version, s.Profile)
	if s.Custom {
		b.WriteString(customSuffix)
	}
	// The known metrics come in the order of tables, and any others after them.
	rest := maps.Clone(s.Models)
	for _, m := range append(AllMetrics(), slices.Sorted(maps.Keys(rest))...) {
		if model, ok := rest[m]; ok {
			fmt.Fprintf(&b, "|%s:%s", m, model)
			delete(rest, m)
		}
	}
	if s.Checks != "" {
		b.WriteString("|checks:" + s.Checks)
	}
	words := "exact"
	if s.Stem {
		words = "stemmed"
	}
	fmt.Fprintf(&b, "|engine:%s|precision:%s|words:%s", s.Engine, s.Precision, words)
	return b.String()
}

// ParseSignature reads the signature of a Judge, of this release or an earlier one.
// A Scorer of your own may sign with any text, and that is an error here.
func ParseSignature(line string) (Signature, error) {
	s := Signature{Models: map[Metric]string{}}
	for field := range strings.SplitSeq(line, "|") {
		if key, value, ok := strings.Cut(field, ":"); !ok || !s.set(key, value) {
			return Signature{}, fmt.Errorf("%q is not a signature of gattina's: it has the field %q", line, field)
		}
	}
	if s.Version == 0 || s.Profile == "" {
		return Signature{}, fmt.Errorf("%q is not a signature of gattina's: it lacks a version or a profile", line)
	}
	return s, nil
}

// set stores one field, and reports whether its value is a valid one.
func (s *Signature) set(key, value string) bool {
	switch key {
	case "metrics":
		s.Version, _ = strconv.Atoi(value)
		return s.Version > 0
	case "profile":
		value, s.Custom = strings.CutSuffix(value, customSuffix)
		s.Profile = Profile(value)
	case "checks":
		s.Checks = value
	case "engine":
		s.Engine = value
	case "precision":
		if value == Fast.String() {
			s.Precision = Fast
		}
		return value == s.Precision.String()
	case "words":
		s.Stem = value == "stemmed"
		return s.Stem || value == "exact"
	default:
		s.Models[Metric(key)] = value
	}
	return true
}

// ProfileOf returns the profile that a signature names, or "" if it names none.
// If a model was replaced, it ends in "+custom", and so equals none of the three.
func ProfileOf(signature string) Profile {
	s, _ := ParseSignature(signature)
	if s.Custom {
		return s.Profile + customSuffix
	}
	return s.Profile
}
