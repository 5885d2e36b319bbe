package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gattina"
	"gattina/benchmark"
)

// printComparison puts the answer on the first screen, and again on the last line, which is what a terminal still shows.
func printComparison(w io.Writer, c *benchmark.Comparison) {
	tables := c.Tables()
	sourcesAt := len(tables) - len(c.Sources)
	if !slices.ContainsFunc(c.Models, func(s benchmark.Standing) bool { return s.Failed > 0 }) {
		for i := range tables {
			tables[i] = without(tables[i], func(column string) bool { return column == "failed" })
		}
	}
	paragraph(w, "", c.Verdict())
	printTable(w, tables[0])
	if len(c.Notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range c.Notes {
		paragraph(w, "", note)
	}
	for _, t := range tables[1:sourcesAt] {
		for _, part := range splitRatio(w, t) {
			printTable(w, part)
		}
	}
	if sourcesAt < len(tables) {
		printTable(w, bySource(c.Sources, tables[sourcesAt:]))
	}
	fmt.Fprintf(w, "\nSignature: %s\n\n", plain(c.Signature))
	paragraph(w, "", c.Verdict())
}

// splitRatio gives AR's four columns a table of their own, if they do not fit beside the others.
func splitRatio(w io.Writer, t benchmark.Table) []benchmark.Table {
	at := slices.Index(t.Header, string(gattina.AR))
	if at <= t.Labels+1 || layOut(t, false).fits(w) {
		return []benchmark.Table{t}
	}
	isRatio := func(column string) bool { return strings.Fields(column)[0] == string(gattina.AR) }
	others := without(t, isRatio)
	ratio := without(t, func(column string) bool { return !isRatio(column) && column != t.Header[0] })
	others.Caption, ratio.Title = "", t.Title+" ratio"
	return []benchmark.Table{others, ratio}
}

// bySource joins the sources' leaderboards under one header.
func bySource(sources []benchmark.SourceBoard, boards []benchmark.Table) benchmark.Table {
	all := benchmark.Table{Title: "By source", Header: boards[0].Header, Labels: boards[0].Labels}
	for i, board := range boards {
		heading := benchmark.TableRow{Cells: []benchmark.Cell{{Text: sources[i].Source + ":"}}}
		all.Rows = append(append(all.Rows, heading), board.Rows...)
	}
	all.Caption = "These ranks are not tested."
	ranking := without(all, func(column string) bool {
		metric, err := gattina.ParseMetric(column)
		return err == nil && !metric.HigherIsBetter()
	})
	if len(ranking.Header) < len(all.Header) {
		ranking.Caption += " --html and the other formats add abstractiveness by source."
	}
	return ranking
}

func without(t benchmark.Table, drop func(column string) bool) benchmark.Table {
	t.Header, t.Rows = slices.Clone(t.Header), slices.Clone(t.Rows)
	for at, column := range slices.Backward(t.Header) {
		if !drop(column) {
			continue
		}
		t.Header = slices.Delete(t.Header, at, at+1)
		for i, row := range t.Rows {
			if at < len(row.Cells) {
				t.Rows[i].Cells = slices.Concat(row.Cells[:at], row.Cells[at+1:])
			}
		}
	}
	return t
}

// printTable moves the margins under their means, if that keeps a table from splitting.
func printTable(w io.Writer, t benchmark.Table) {
	fmt.Fprintf(w, "\n%s\n", plain(t.Title))
	laidOut := layOut(t, false)
	if stacked := layOut(t, true); !laidOut.fits(w) && stacked.fits(w) {
		laidOut = stacked
	}
	laidOut.print(w)
	if t.Caption != "" {
		paragraph(w, "  ", t.Caption)
	}
}

// layOut takes a row of one cell for a heading.
func layOut(t benchmark.Table, stacked bool) *table {
	out := newTable(joinLabels(t.Header, t.Labels)...)
	inControls := false
	for _, row := range t.Rows {
		if len(row.Cells) == 1 {
			out.add(row.Cells[0].Text)
			continue
		}
		var values, margins []string
		for _, cell := range row.Cells {
			if !stacked {
				cell = benchmark.Cell{Text: cell.String()}
			}
			values, margins = append(values, cell.Text), append(margins, cell.Margin)
		}
		// One heading takes less width than a prefix on each row.
		if name, ok := strings.CutPrefix(values[t.Labels-1], "control: "); ok && row.Control {
			if values[t.Labels-1] = name; !inControls {
				out.add("controls:")
			}
			inControls = true
		}
		out.add(joinLabels(values, t.Labels)...)
		if strings.Join(margins, "") != "" {
			out.add(joinLabels(margins, t.Labels)...)
		}
	}
	return out
}

func joinLabels(cells []string, labels int) []string {
	return append([]string{strings.Join(cells[:labels], " ")}, cells[labels:]...)
}
