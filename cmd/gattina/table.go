package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// A table has labels in its first column and figures in the others. Columns
// that do not fit the width go on in a second block, under the same labels.
type table struct {
	rows  [][]string
	below map[int][]string
}

func newTable(header ...string) *table {
	t := &table{below: map[int][]string{}}
	t.add(header...)
	return t
}

// add appends a row. Its cells may hold users' text.
func (t *table) add(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = plain(cell)
	}
	t.rows = append(t.rows, row)
}

// remark puts a line of text under the latest row.
func (t *table) remark(line string) {
	t.below[len(t.rows)-1] = append(t.below[len(t.rows)-1], line)
}

const gap = 2

func (t *table) widths() []int {
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	return widths
}

// fits reports whether the table prints in one block.
func (t *table) fits(w io.Writer) bool {
	used := -gap
	for _, width := range t.widths() {
		used += gap + width
	}
	return used <= widthOf(w)
}

func (t *table) print(w io.Writer) {
	width, widths := widthOf(w), t.widths()
	widths[0] = min(widths[0], width*2/3)
	for from, to := 1, 1; ; from = to {
		for used := widths[0]; to < len(widths) && (to == from || used+gap+widths[to] <= width); to++ {
			used += gap + widths[to]
		}
		for n, row := range t.rows {
			label := clip(row[0], widths[0])
			line := label + strings.Repeat(" ", widths[0]-uniseg.StringWidth(label))
			for i := from; i < min(to, len(row)); i++ {
				line += strings.Repeat(" ", gap+widths[i]-uniseg.StringWidth(row[i])) + row[i]
			}
			fmt.Fprintln(w, strings.TrimRight(line, " "))
			for _, remark := range t.below[n] {
				if from == 1 {
					fmt.Fprintln(w, "  "+clip(remark, width-2))
				}
			}
		}
		if to >= len(widths) {
			return
		}
		fmt.Fprintln(w)
	}
}
