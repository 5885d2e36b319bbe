package benchmark

import (
	"slices"
	"strconv"
	"strings"

	"gattina"
	"gattina/benchmark/report"
	"gattina/check"
)

// Metrics returns the metrics that any row has, in the order of tables.
func (s *Summary) Metrics() (metrics []gattina.Metric) {
	for _, t := range s.models.list {
		for m := range t.series {
			if isMetric(m) && !slices.Contains(metrics, m) {
				metrics = append(metrics, m)
			}
		}
	}
	return inTableOrder(metrics)
}

// Tables returns each model's means on some metrics, and then a table for each variant of AR among them.
func (s *Summary) Tables(metrics []gattina.Metric) []report.Table {
	models, averaged := s.Models(), slices.DeleteFunc(slices.Clone(metrics), isRatio)
	means := report.Table{Header: append([]string{"model", "n", "failed"}, namesOf(averaged)...), Labels: 1}
	if s.Failed == 0 {
		means.Minor = []string{"failed"}
	}
	for _, m := range models {
		means.Add(report.Cells(m.Name, strconv.Itoa(m.N), strconv.Itoa(m.Failed)), typedCells(m, averaged))
	}
	tables := []report.Table{means}
	for _, metric := range metrics {
		t := report.Table{Header: []string{"model", "n", "median " + string(metric), "above 1", "above 2"}, Labels: 1}
		for _, m := range models {
			if ratio := m.ratios[metric]; ratio.N > 0 {
				t.Add(report.Cells(m.Name, strconv.Itoa(ratio.N)), ratioCells(ratio))
			}
		}
		if t.Rows != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

// typedCells mark an absent score with a hyphen, which is easier to search a long listing for.
func typedCells(s Standing, metrics []gattina.Metric) []report.Cell {
	cells := scoreCells(s, metrics)
	for i := range cells {
		cells[i].Text = strings.Replace(cells[i].Text, absent, "-", 1)
	}
	return cells
}

// FindingsTable counts each model's rows with a finding of each group. It has no rows if none was checked.
func (s *Summary) FindingsTable() report.Table {
	t := report.Table{Header: []string{"model", "rows", "with fact", "with doubt", "with style", "clean"}, Labels: 1}
	for _, m := range s.Models() {
		if f := m.Findings; f.Fact.N > 0 {
			row := t.Add(report.Cells(m.Name, strconv.Itoa(f.Fact.N)))
			for _, share := range []Estimate{f.Fact, f.Doubt, f.Style, f.Clean} {
				row.Cells = append(row.Cells, report.Cell{Text: strconv.Itoa(countOf(share))})
			}
		}
	}
	return t
}

// RowTable lists rows with their scores on some metrics. Under each come its headline, notes, facts and doubts.
func RowTable(rows []Scored, metrics []gattina.Metric) report.Table {
	t := report.Table{Header: append([]string{"id"}, namesOf(metrics)...), Labels: 1}
	severalModels := slices.ContainsFunc(rows, func(s Scored) bool { return s.Row.Model != rows[0].Row.Model })
	for _, s := range rows {
		alone := newTotals("", keepNone)
		alone.add(measuresOf(s))
		row := t.Add(report.Cells(report.Clip(s.Row.ID, 20)), typedCells(alone.standing(), metrics))
		line := s.Row.Headline()
		if s.Row.Failed() {
			line = "failed: " + s.Row.Error
		}
		if severalModels {
			line = s.Row.Model + ": " + line
		}
		if report.Plain(line) != "" {
			row.Remarks = []string{line}
		}
		for _, note := range s.Result.Notes {
			row.Remarks = append(row.Remarks, "note: "+note.Message)
		}
		for _, f := range s.Result.Findings {
			if f.Group != check.Style {
				row.Remarks = append(row.Remarks, string(f.Group)+"/"+string(f.Kind)+": "+f.Message)
			}
		}
	}
	return t
}
