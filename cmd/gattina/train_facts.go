package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/train"
)

func (f *trainFlags) trainFacts(cmd *cobra.Command, files []string) error {
	if f.export != "" {
		return errors.New("--export writes the paper's data sets for ha and ns, and there is none for facts")
	}
	if err := train.CheckFolder(f.folder, gattina.Facts); err != nil {
		return err
	}
	claims, err := f.readClaims(cmd, files)
	if err != nil {
		return err
	}
	training, test := train.Split(claims)
	err = f.withEncoder(cmd, func(opts train.Options) error {
		opts.Epochs, opts.Checkpoint = f.epochs, filepath.Join(f.folder, train.CheckpointName)
		adapter, err := train.TuneFacts(cmd.Context(), training, opts)
		if err != nil {
			return afterSplit(err)
		}
		return adapter.Save(f.folder)
	})
	if err != nil {
		return err
	}
	f.models.opts.Facts = f.folder
	faithful := func(c train.Claim) bool { return c.Faithful }
	bothLabels := slices.ContainsFunc(test, faithful) && len(slices.DeleteFunc(slices.Clone(test), faithful)) > 0
	return f.report(cmd, gattina.Facts, bothLabels, func(out *output) error { return f.measureFacts(cmd, test, out) })
}
