package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
)

// signedAs returns a signature's value for a name, such as "fast" for "precision".
func signedAs(signature, name string) string {
	_, rest, _ := strings.Cut(signature, "|"+name+":")
	value, _, _ := strings.Cut(rest, "|")
	return value
}

// adopt sets the flags to those that stored scores were made with. It takes no model's name
// from the signature: a file of scores must not decide what is downloaded.
func (f *modelFlags) adopt(signature string, metrics []gattina.Metric) error {
	profile, custom := strings.CutSuffix(string(gattina.ProfileOf(signature)), "+custom")
	if !slices.Contains(profiles, gattina.Profile(profile)) {
		return errors.New("the stored scores name no profile that this release has")
	}
	if custom && f.opts.SBERT+f.opts.HA+f.opts.NS == "" {
		return errors.New("the stored scores come from models of your own; name them with --sbert, --ha or --ns")
	}
	f.opts.Profile, f.opts.Stem = gattina.Profile(profile), signedAs(signature, "words") == "stemmed"
	f.precision, f.engine = signedAs(signature, "precision"), signedAs(signature, "engine")
	// The signature names every model that was loaded, even one that gave no score.
	f.opts.Metrics = slices.Clone(metrics)
	for _, metric := range gattina.AllMetrics() {
		if signedAs(signature, string(metric)) != "" && !slices.Contains(metrics, metric) {
			f.opts.Metrics = append(f.opts.Metrics, metric)
		}
	}
	return nil
}

// overruled returns a flag that was given, but that the signature does not bear out.
func (f *modelFlags) overruled(cmd *cobra.Command, signature string) string {
	profile, custom := strings.CutSuffix(string(gattina.ProfileOf(signature)), "+custom")
	for _, flag := range []struct {
		name  string
		holds bool
	}{
		{"profile", profile == string(f.opts.Profile)},
		{"precision", signedAs(signature, "precision") == f.precision},
		{"engine", signedAs(signature, "engine") == f.engine},
		{"stem", (signedAs(signature, "words") == "stemmed") == f.opts.Stem},
		{"sbert", custom}, {"ha", custom}, {"ns", custom},
	} {
		if cmd.Flags().Changed(flag.name) && !flag.holds {
			return flag.name
		}
	}
	return ""
}
