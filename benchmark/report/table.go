// Package report sets tables of results for a terminal, Markdown, LaTeX and HTML.
//
// It knows nothing of headlines: package benchmark words its results as a [Table],
// once, and each format here only lays that out. Texts are plain, and each format
// escapes them.
package report

import "slices"

// A Document is a verdict and the tables behind it.
type Document struct {
	Verdict string
	// Tables has the main table first.
	Tables []Table
	// Notes qualify the main table.
	Notes     []string
	Signature string
}

// A Table is worded and rounded for reading.
type Table struct {
	Title, Caption string
	Header         []string
	// Labels is how many columns, from the left, name a row rather than measure it. It is at least 1.
	Labels int
	// Minor lists the headers of the columns that a terminal leaves out, for want of room.
	Minor []string
	Rows  []Row
}

// A Row has a cell for each column.
type Row struct {
	Cells []Cell
	// Heading, if set, starts a part of the table above this row.
	Heading string
	// Control marks a row that is there for scale.
	Control bool
	// Remarks are lines that a terminal prints under the row.
	Remarks []string
}

// A Cell is a value, and perhaps its margin.
type Cell struct {
	Text, Margin string
	// Strong marks a best mean, or a significant difference.
	Strong bool
}

func (c Cell) String() string {
	if c.Margin == "" {
		return c.Text
	}
	return c.Text + " " + c.Margin
}

// Cells returns a cell for each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Add appends a row, and returns it for any change before the next one is added.
func (t *Table) Add(cells ...[]Cell) *Row {
	t.Rows = append(t.Rows, Row{Cells: slices.Concat(cells...)})
	return &t.Rows[len(t.Rows)-1]
}
