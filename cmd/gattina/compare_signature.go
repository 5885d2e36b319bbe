package main

import (
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"gattina"
)

// modelFlagNames are the flags that replace one of a profile's models.
var modelFlagNames = []string{"reader", "facts", "sbert", "ha", "ns"}

// adopt sets the flags to those that stored scores were made with. It takes no model's name
// from the signature: a file of scores must not decide what is downloaded.
func (f *modelFlags) adopt(cmd *cobra.Command, signature string, metrics []gattina.Metric) error {
	s, err := gattina.ParseSignature(signature)
	if err != nil || !slices.Contains(profiles, s.Profile) {
		return errors.New("the stored scores name no profile that this release has")
	}
	f.opts.Profile, f.opts.Stem, f.precision, f.engine = s.Profile, s.Stem, s.Precision.String(), s.Engine
	// The signature names every model that was loaded, even one that gave no score.
	f.opts.Metrics = slices.DeleteFunc(slices.Concat(metrics, slices.Collect(maps.Keys(s.Models))), func(m gattina.Metric) bool {
		// Of an earlier release's scores, only those on words can still be matched.
		outdated := !s.IsCurrent() && (s.Models[m] != "" || m == gattina.Overall)
		return outdated || !slices.Contains(gattina.AllMetrics(), m)
	})
	switch {
	case len(f.opts.Metrics) == 0:
		return errors.New("the stored scores come from an earlier release's models; add --rescore")
	case s.IsCurrent() && s.Custom && !slices.ContainsFunc(modelFlagNames, cmd.Flags().Changed):
		return errors.New("the stored scores come from models of your own; name them with --sbert, --ha, --ns, --facts or --reader")
	}
	return nil
}

// overruled returns a flag that was given, but that the signature does not bear out.
func (f *modelFlags) overruled(cmd *cobra.Command, signature string) string {
	s, _ := gattina.ParseSignature(signature) // a signature of another kind bears out nothing
	for _, name := range modelFlagNames {
		if cmd.Flags().Changed(name) && !f.signed(cmd, s, name) {
			return name
		}
	}
	holds := map[string]bool{
		"profile": s.Profile == f.opts.Profile, "precision": s.Precision.String() == f.precision,
		"engine": s.Engine == f.engine, "stem": s.Stem == f.opts.Stem,
	}
	for _, name := range slices.Sorted(maps.Keys(holds)) {
		if cmd.Flags().Changed(name) && !holds[name] {
			return name
		}
	}
	return ""
}

// signed reports whether s has the model that a flag names. It loads that model, since only its hash can tell two folders apart.
func (f modelFlags) signed(cmd *cobra.Command, s gattina.Signature, flag string) bool {
	metric := gattina.Metric(flag)
	if flag == "reader" {
		metric = gattina.Facts
	}
	if s.Models[metric] == "" || !s.IsCurrent() {
		return s.Models[metric] != "" && s.Custom // an earlier release hashed models in another way
	}
	f.opts.Profile, f.opts.Metrics = s.Profile, []gattina.Metric{metric}
	judge, err := f.open(cmd)
	if err != nil {
		warn(cmd, "--%s: %v", flag, err)
		return false
	}
	defer judge.Close()
	own, _ := gattina.ParseSignature(judge.Signature())
	return own.Models[metric] == s.Models[metric]
}
