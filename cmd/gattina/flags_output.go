package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina/dataset"
)

// outputFlags say where a command's rows go.
type outputFlags struct{ format, path string }

// add adds --format and --out.
func (f *outputFlags) add(cmd *cobra.Command) {
	choiceFlag(cmd, &f.format, "format", "what to print", "table", "jsonl", "csv")
	cmd.Flags().Var(once(&f.path), "out", "write the rows and results to this .jsonl, .csv or .xlsx `file`")
}

// An output takes a command's rows. Defer discard, and call close before printing the summary.
type output struct {
	cmd  *cobra.Command
	rows *dataset.Writer // nil if the table is all that is wanted
	// table says that standard output is free for a table.
	table bool
}

// open starts the output. It refuses to write over one of inputs.
func (f *outputFlags) open(cmd *cobra.Command, inputs []string) (*output, error) {
	o := &output{cmd: cmd, table: f.format == "table"}
	named := slices.Contains([]string{".jsonl", ".csv", ".tsv", ".xlsx", ".gz"}, strings.ToLower(filepath.Ext(f.path)))
	var err error
	switch {
	case f.path == "-" && o.table:
		o.table = false
		o.rows, err = dataset.NewWriter(cmd.OutOrStdout(), "jsonl")
	case f.path == "-", f.path == "" && !o.table:
		o.rows, err = dataset.NewWriter(cmd.OutOrStdout(), f.format)
	case f.path == "":
	case named || o.table:
		o.rows, err = dataset.Create(f.path, inputs, binaryFormats...)
	default:
		o.rows, err = dataset.CreateAs(f.path, f.format, inputs)
	}
	return o, err
}

// onScreen reports whether rows go to a terminal as they come, where a progress bar would garble them.
func (o *output) onScreen() bool {
	c, ok := o.cmd.OutOrStdout().(*console)
	return ok && c.terminal && !o.table
}

// write adds a row, which is built only if it is wanted.
func (o *output) write(row func() dataset.Fields) error {
	if o.rows == nil {
		return nil
	}
	return o.rows.Write(row())
}

func (o *output) close() error {
	if err := o.cmd.Context().Err(); err != nil || o.rows == nil {
		return err
	}
	return o.rows.Close()
}

func (o *output) discard() {
	if o.rows != nil {
		o.rows.Discard()
	}
}

// say prints remarks under the table or, where there is none, on standard error.
func (o *output) say(lines ...string) {
	for _, line := range lines {
		if o.table {
			paragraph(o.cmd.OutOrStdout(), "", line)
		} else if line != "" {
			warn(o.cmd, "%s", line)
		}
	}
}
