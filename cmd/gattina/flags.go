package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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

// once is a flag that refuses a second value, which would replace the first in silence.
func once(target *string) funcFlag {
	given := false
	return funcFlag{parse: func(s string) error {
		if given {
			return errors.New("the flag is given twice, and takes one value")
		}
		*target, given = s, true
		return nil
	}}
}

// checkTyped refuses a text from the command line that is not UTF-8.
func checkTyped(texts ...string) error {
	for _, s := range texts {
		if !utf8.ValidString(s) {
			return fmt.Errorf("%.80q is not UTF-8; set the terminal or the script to UTF-8", s)
		}
	}
	return nil
}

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
