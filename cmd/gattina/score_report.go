package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gattina"
	"gattina/benchmark"
)

// mostRows is the longest file whose rows the table lists.
const mostRows = 50

// A scoreReport is the table that score prints.
type scoreReport struct {
	summary      benchmark.Summary
	listRows     bool
	first        []benchmark.Scored
	rows, failed int
	firstError   string
}

func (r *scoreReport) add(scored benchmark.Scored) error {
	if r.rows++; r.listRows && r.rows <= mostRows {
		scored.Row.Text, scored.Row.Fields = "", nil
		r.first = append(r.first, scored)
	}
	if scored.Row.Failed() {
		r.failed++
		r.firstError = cmp.Or(r.firstError, scored.Row.Error)
	}
	return r.summary.Add(scored)
}

func (r *scoreReport) print(w io.Writer, chosen []gattina.Metric) {
	if r.rows == 0 {
		fmt.Fprintln(w, "No rows to score.")
		return
	}
	var metrics, absent []gattina.Metric
	for _, metric := range chosen {
		if r.rowsWith(metric) > 0 {
			metrics = append(metrics, metric)
		} else {
			absent = append(absent, metric)
		}
	}
	listed := len(r.first) == r.rows
	if listed {
		r.printRows(w, metrics)
		fmt.Fprintln(w)
	}
	if !listed || r.rows > 1 {
		r.printMeans(w, metrics)
		r.printRatios(w, metrics)
	}
	for _, line := range r.footnotes(metrics, absent, listed) {
		paragraph(w, "", line)
	}
}

func (r *scoreReport) rowsWith(metric gattina.Metric) (rows int) {
	for _, m := range r.summary.Models {
		_, n := m.Mean(metric)
		rows += n
	}
	return rows
}

func (r *scoreReport) printRows(w io.Writer, metrics []gattina.Metric) {
	t := newTable(append([]string{"id"}, asStrings(metrics)...)...)
	for _, s := range r.first {
		cells := []string{clip(s.Row.ID, 20)}
		for _, metric := range metrics {
			score, ok := s.Result.Scores[metric]
			cells = append(cells, scoreCell(metric, score, ok))
		}
		t.add(cells...)
		line := s.Row.Headline()
		if s.Row.Failed() {
			line = "failed: " + s.Row.Error
		}
		if len(r.summary.Models) > 1 {
			line = s.Row.Model + ": " + line
		}
		if plain(line) != "" {
			t.remark(line)
		}
		for _, note := range s.Result.Notes {
			t.remark("note: " + note.Message)
		}
	}
	t.print(w)
}

func (r *scoreReport) printMeans(w io.Writer, metrics []gattina.Metric) {
	metrics = slices.DeleteFunc(slices.Clone(metrics), benchmark.IsRatio)
	header := []string{"model", "n"}
	if r.failed > 0 {
		header = append(header, "failed")
	}
	t := newTable(append(header, asStrings(metrics)...)...)
	for _, m := range r.summary.Models {
		cells := []string{m.Model, strconv.Itoa(m.Rows - m.Failed)}
		if r.failed > 0 {
			cells = append(cells, strconv.Itoa(m.Failed))
		}
		for _, metric := range metrics {
			mean, n := m.Mean(metric)
			cells = append(cells, scoreCell(metric, mean, n > 0))
		}
		t.add(cells...)
	}
	t.print(w)
	fmt.Fprintln(w)
}

func (r *scoreReport) printRatios(w io.Writer, metrics []gattina.Metric) {
	for _, metric := range metrics {
		if !benchmark.IsRatio(metric) {
			continue
		}
		t := newTable("model", "n", "median "+string(metric), "above 1", "above 2")
		for _, m := range r.summary.Models {
			if ar := m.Ratio(metric); ar.N > 0 {
				t.add(m.Model, strconv.Itoa(ar.N), scoreCell(metric, ar.Median, true),
					fmt.Sprintf("%.0f%%", 100*ar.Above1), fmt.Sprintf("%.0f%%", 100*ar.Above2))
			}
		}
		t.print(w)
		fmt.Fprintln(w)
	}
}

func scoreCell(metric gattina.Metric, score float64, present bool) string {
	switch {
	case !present:
		return "-"
	case metric.HigherIsBetter():
		return fmt.Sprintf("%.3f", score)
	}
	return fmt.Sprintf("%.2f", score)
}

func (r *scoreReport) footnotes(metrics, absent []gattina.Metric, listed bool) (lines []string) {
	if r.summary.Signature != "" {
		lines = append(lines, benchmark.ProfileNote(r.summary.Signature))
	}
	if len(absent) > 0 {
		lines = append(lines, "Absent in every row, for want of an article or a usable reference: "+strings.Join(asStrings(absent), ", ")+".")
	}
	var partial []string
	for _, metric := range metrics {
		if n := r.rowsWith(metric); n < r.rows-r.failed && !benchmark.IsRatio(metric) {
			partial = append(partial, fmt.Sprintf("%s %d", metric, n))
		}
	}
	if partial != nil {
		lines = append(lines, "Some means are over fewer rows: "+strings.Join(partial, ", ")+".")
	}
	if listed {
		return lines
	}
	notes := map[string]int{}
	for _, m := range r.summary.Models {
		for code, n := range m.Notes {
			notes[code] += n
		}
	}
	for _, code := range slices.Sorted(maps.Keys(notes)) {
		lines = append(lines, fmt.Sprintf("Note %s: %s.", code, count(notes[code], "row")))
	}
	if r.listRows {
		lines = append(lines, "For the scores of each row, add --out FILE or --format jsonl.")
	}
	return lines
}

func (r *scoreReport) failures() []string {
	if r.failed == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Failed, with no scores: %d of %s. The first has the error %q.", r.failed, count(r.rows, "row"), clip(r.firstError, 60))}
}
