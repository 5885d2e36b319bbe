package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gattina/check"
	"gattina/dataset"
)

// checkerFlags configure the checker.
type checkerFlags struct {
	language       check.Language
	ignore         []check.Kind
	aliases, style string
	maxLength      int
}

// add adds --lang, --ignore, --max-length, --aliases and --style-from.
func (f *checkerFlags) add(cmd *cobra.Command) {
	choiceFlag(cmd, &f.language, "lang", "language of the findings", check.English, check.Italian)
	cmd.Flags().Var(funcFlag{parse: f.setIgnore}, "ignore", "`kinds` of finding to leave out, such as colon,too_long")
	complete(cmd, "ignore", asStrings(check.Kinds())...)
	cmd.Flags().Var(funcFlag{parse: f.setMaxLength}, "max-length", "the most `characters` that a headline may have")
	cmd.Flags().Var(once(&f.aliases), "aliases", "text `file` of names that stand for one another, a group a line")
	cmd.Flags().Var(once(&f.style), "style-from", "set the style thresholds from the titles in this `file`")
}

func (f *checkerFlags) setIgnore(value string) error {
	for name := range strings.SplitSeq(value, ",") {
		kind := check.Kind(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(check.Kinds(), kind) {
			return fmt.Errorf("choose among %s", strings.Join(asStrings(check.Kinds()), ", "))
		}
		f.ignore = append(f.ignore, kind)
	}
	return nil
}

func (f *checkerFlags) setMaxLength(value string) (err error) {
	if f.maxLength, err = strconv.Atoi(value); err != nil || f.maxLength < 1 {
		return errors.New("give a number of characters, 1 or more")
	}
	return nil
}

// paths returns the files that the flags name, which no output may overwrite.
func (f *checkerFlags) paths() []string { return []string{f.aliases, f.style} }

// options reads the files that the flags name. The titles of --style-from are read as in says.
func (f *checkerFlags) options(cmd *cobra.Command, in *inputFlags) (opts check.Options, err error) {
	opts = check.Options{Language: f.language, Ignore: f.ignore}
	if f.aliases != "" {
		if opts.Aliases, err = readAliases(f.aliases, in.opts.Encoding); err != nil {
			return opts, fmt.Errorf("%s: %w", f.aliases, err)
		}
	}
	thresholds := check.DefaultThresholds()
	if f.style != "" {
		thresholds, err = f.learnStyle(cmd, in)
	}
	thresholds.MaxCharacters, opts.Thresholds = cmp.Or(f.maxLength, thresholds.MaxCharacters), &thresholds
	return opts, err
}

func readAliases(path, encoding string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	list, err := dataset.ReadText(file, encoding)
	if err != nil {
		return nil, err
	}
	return check.ParseAliases(list)
}

func (f *checkerFlags) learnStyle(cmd *cobra.Command, in *inputFlags) (check.Thresholds, error) {
	opts := in.options(cmd, []string{f.style})
	opts.Need, opts.Clean, opts.Columns = []dataset.Role{dataset.Title}, nil, nil
	if in.skipBad {
		opts.Skip = func(error) {}
	}
	titles := func(opts dataset.Options) (thresholds check.Thresholds, rows int, err error) {
		var readErr error
		thresholds, err = check.LearnThresholds(func(yield func(string) bool) {
			for row, err := range dataset.Read(opts, f.style) {
				if readErr = cmp.Or(err, cmd.Context().Err()); readErr != nil || !yield(row.Title) {
					return
				}
				rows++
			}
		})
		if readErr == nil && err != nil {
			readErr = fmt.Errorf("%s: %w", f.style, err)
		}
		return thresholds, rows, readErr
	}
	thresholds, rows, err := titles(opts)
	// --column describes the files under test. This one gets it only if it has no title column by the usual names.
	if name, mapped := in.opts.Columns[dataset.Title]; err != nil && rows == 0 && mapped && f.style != "-" {
		opts.Columns = map[dataset.Role]string{dataset.Title: name}
		thresholds, _, err = titles(opts)
	}
	return thresholds, err
}

// printFindings prints each finding with the words that it is about, and its evidence.
func printFindings(w io.Writer, indent string, findings []check.Finding) {
	for _, f := range findings {
		paragraph(w, indent, fmt.Sprintf("%s/%s [%s]: %s", f.Group, f.Kind, clip(f.Span.Text, 40), clip(f.Message, 300)))
		if f.Evidence != "" {
			paragraph(w, indent+"  > ", clip(f.Evidence, 600))
		}
	}
}
