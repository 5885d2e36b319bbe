package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gattina"
)

func pullCommand() *cobra.Command {
	var models modelFlags
	cmd := &cobra.Command{
		Use:   "pull [PROFILE]",
		Short: "Download a profile's models, for work offline",
		Long: `Pull downloads the models of a profile (compact, unless another is named) to the
Hugging Face cache, and prints their folders. With --dir it also writes them as
plain files, which --model-dir loads with no network and no home folder.`,
		Example: `  gattina pull
  gattina pull paper --dir models`,
		ValidArgs: asStrings(profiles),
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, finish := models.options(cmd)
			if len(args) == 1 {
				if cmd.Flags().Changed("profile") && args[0] != string(opts.Profile) {
					return errors.New("the argument and --profile name two profiles; give one")
				}
				opts.Profile = gattina.Profile(args[0])
			}
			folders, err := gattina.Pull(cmd.Context(), opts)
			finish()
			if err == nil && len(folders) == 0 {
				warn(cmd, "there is nothing to download for this choice of models")
			}
			for _, folder := range folders {
				fmt.Fprintln(cmd.OutOrStdout(), folder)
			}
			return err
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&models.opts.ModelDir, "dir", "", "also write the models to this `folder`")
	_ = cmd.MarkFlagDirname("dir")
	models.addChoice(cmd)
	models.addMetrics(cmd)
	_ = cmd.Flags().MarkHidden("stem")
	return cmd
}
