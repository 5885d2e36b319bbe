package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A funcFlag hands each of a flag's values to a parser, so that a bad one is refused before any work.
type funcFlag struct {
	shown string // the default, for the help
	parse func(string) error
}

func (f funcFlag) String() string     { return f.shown }
func (f funcFlag) Set(s string) error { return f.parse(s) }
func (f funcFlag) Type() string       { return "string" }

// choiceFlag adds a flag that takes one of choices, which the shell completes. The first is the default.
func choiceFlag[T ~string](cmd *cobra.Command, target *T, name, usage string, choices ...T) {
	names := asStrings(choices)
	*target = choices[0]
	cmd.Flags().Var(funcFlag{names[0], func(s string) error {
		if *target = T(strings.ToLower(s)); !slices.Contains(choices, *target) {
			return fmt.Errorf("choose one of %s", strings.Join(names, ", "))
		}
		return nil
	}}, name, usage+": "+strings.Join(names, ", "))
	complete(cmd, name, names...)
}

// complete makes the shell offer values for a flag.
func complete(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func asStrings[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}
