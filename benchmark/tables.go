package benchmark

import (
	"fmt"
	"slices"
	"strconv"

	"gattina"
)

// A Table is a part of a [Comparison], worded and rounded for reading.
// Its texts are plain: whoever prints them escapes them.
type Table struct {
	Title, Caption string
	Header         []string
	// Labels is how many columns, from the left, name a row rather than measure it.
	Labels int
	Rows   []TableRow
}

// A TableRow has a cell for each column.
type TableRow struct {
	Cells []Cell
	// Control marks a row that is there for scale.
	Control bool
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

const absentCell = "–"

// Tables returns the leaderboard, then those of the other tables that have rows, and last one for each source.
func (c *Comparison) Tables() []Table {
	quality := slices.DeleteFunc(slices.Clone(c.Metrics), func(m gattina.Metric) bool { return !m.HigherIsBetter() || m == c.By })
	quality = slices.Insert(quality, 0, c.By)
	rewording := slices.DeleteFunc(slices.Clone(c.Metrics), gattina.Metric.HigherIsBetter)
	tables := []Table{c.leaderboardTable(quality), c.testTable(), c.habitTable(), c.rewordingTable(rewording), c.wholeTable(quality)}
	for _, board := range c.Sources {
		tables = append(tables, sourceTable(board, slices.Concat(quality, rewording)))
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func (c *Comparison) leaderboardTable(metrics []gattina.Metric) Table {
	t := Table{Title: "Leaderboard", Header: boardHeader(metrics, "#"), Labels: 2}
	t.Caption = fmt.Sprintf("Ranked by %s. Means over n articles ± half their 95%% interval.", c.By)
	for _, s := range c.Models {
		t.Rows = append(t.Rows, boardRow(s, c.Models, metrics, rankText(s)))
	}
	for _, s := range c.Controls {
		row := boardRow(s, nil, metrics, "")
		row.Control, row.Cells[1].Text = true, "control: "+s.Name
		t.Rows = append(t.Rows, row)
	}
	if len(c.Controls) > 0 {
		t.Caption += " Controls are not ranked, and the human title has no score that takes it as the reference."
	}
	t.Caption += " " + ProfileNote(c.Signature)
	return t
}

func (c *Comparison) wholeTable(metrics []gattina.Metric) Table {
	t := Table{Title: "All articles", Header: boardHeader(metrics), Labels: 1}
	t.Caption = "Each model on all its own articles, shared or not. These means do not rank."
	for _, s := range c.Whole {
		t.Rows = append(t.Rows, boardRow(s, nil, metrics))
	}
	return t
}

func sourceTable(board SourceBoard, metrics []gattina.Metric) Table {
	t := Table{Title: "Source: " + board.Source, Header: boardHeader(metrics, "#"), Labels: 2}
	for _, s := range board.Models {
		t.Rows = append(t.Rows, boardRow(s, board.Models, metrics, rankText(s)))
	}
	return t
}

func boardHeader(metrics []gattina.Metric, first ...string) []string {
	return slices.Concat(first, []string{"model", "n", "failed"}, metricHeader(metrics))
}

func metricHeader(metrics []gattina.Metric) (names []string) {
	for _, metric := range metrics {
		names = append(names, string(metric))
	}
	return names
}

// boardRow words a standing, and marks the means in which none of its rivals beats it.
func boardRow(s Standing, rivals []Standing, metrics []gattina.Metric, first ...string) TableRow {
	cells := plainCells(append(first, s.Name, strconv.Itoa(s.N), strconv.Itoa(s.Failed))...)
	for _, metric := range metrics {
		cell := scoreCell(s, metric)
		beats := func(rival Standing) bool {
			return rival.Scores[metric].N > 0 && rival.Scores[metric].Mean > s.Scores[metric].Mean
		}
		cell.Strong = metric.HigherIsBetter() && len(rivals) > 1 && s.Scores[metric].N > 0 && !slices.ContainsFunc(rivals, beats)
		cells = append(cells, cell)
	}
	return TableRow{Cells: cells}
}

func (c *Comparison) testTable() Table {
	t := Table{Title: "Paired tests", Header: []string{"pair", "n", "difference", "p", "Holm p", "significant"}, Labels: 1}
	t.Caption = fmt.Sprintf("Paired t-tests on %s, with Holm's correction over all pairs. Significant: Holm p under %v.", c.By, Alpha)
	for _, test := range c.Tests {
		verdict := Cell{Text: "no"}
		if test.Significant() {
			verdict = Cell{Text: "yes", Strong: true}
		}
		cells := append(plainCells(test.A+" vs "+test.B, strconv.Itoa(test.Difference.N)),
			estimateCell(test.Difference, "%+.3f", "%.3f"), Cell{Text: formatP(test.P)}, Cell{Text: formatP(test.Holm)}, verdict)
		t.Rows = append(t.Rows, TableRow{Cells: cells})
	}
	return t
}

func (c *Comparison) habitTable() Table {
	t := Table{Title: "Habits", Header: []string{"model", "n", "colon", "no articles", "capitalised", "words", "chars"}, Labels: 1}
	t.Caption = "Shares of headlines in the form “Keyword: explanation”, with no grammatical article, and with needless capitals; then mean length."
	add := func(name string, h Habits, control bool) {
		if h.Words.N > 0 {
			t.Rows = append(t.Rows, TableRow{Control: control, Cells: plainCells(name, strconv.Itoa(h.Words.N),
				formatShare(h.Colon.Mean), formatShare(h.NoArticles.Mean), formatShare(h.Capitals.Mean),
				fmt.Sprintf("%.1f", h.Words.Mean), fmt.Sprintf("%.0f", h.Characters.Mean))})
		}
	}
	for _, s := range c.Models {
		add(s.Name, s.Habits, false)
	}
	add("human titles", c.Titles, true)
	return t
}

func (c *Comparison) rewordingTable(metrics []gattina.Metric) Table {
	if len(metrics) == 0 {
		return Table{}
	}
	t := Table{Title: "Abstractiveness", Header: append([]string{"model", "n"}, metricHeader(metrics)...), Labels: 1}
	t.Caption = "How far the title (ra) and the headline (sa) reword the article, and their ratio (ar). More is neither better nor worse."
	hasAR := slices.Contains(metrics, gattina.AR)
	if hasAR {
		t.Header = append(t.Header, "ar median", "ar > 1", "ar > 2")
	}
	for i, s := range slices.Concat(c.Models, c.Controls) {
		row := TableRow{Cells: plainCells(s.Name, strconv.Itoa(s.N)), Control: i >= len(c.Models)}
		if row.Control {
			row.Cells[0].Text = "control: " + s.Name
		}
		for _, metric := range metrics {
			row.Cells = append(row.Cells, scoreCell(s, metric))
		}
		if hasAR && s.AR.N > 0 { // a control can have AR where no model has
			row.Cells = append(row.Cells, plainCells(fmt.Sprintf("%.2f", s.AR.Median), formatShare(s.AR.Above1), formatShare(s.AR.Above2))...)
		} else if hasAR {
			row.Cells = append(row.Cells, plainCells(absentCell, absentCell, absentCell)...)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func scoreCell(s Standing, metric gattina.Metric) Cell {
	score, ok := s.Scores[metric]
	if !ok {
		return Cell{Text: absentCell}
	}
	format := "%.2f"
	if metric.HigherIsBetter() {
		format = "%.3f"
	}
	cell := estimateCell(score, format, format)
	if score.N != s.N {
		cell.Margin += fmt.Sprintf(" (n=%d)", score.N)
	}
	return cell
}

func estimateCell(e Estimate, meanFormat, marginFormat string) Cell {
	cell := Cell{Text: fmt.Sprintf(meanFormat, e.Mean)}
	if e.N > 1 {
		cell.Margin = "±" + fmt.Sprintf(marginFormat, e.High-e.Mean)
	}
	return cell
}

func plainCells(texts ...string) (cells []Cell) {
	for _, text := range texts {
		cells = append(cells, Cell{Text: text})
	}
	return cells
}

func rankText(s Standing) string {
	if s.Rank == 0 {
		return absentCell
	}
	return strconv.Itoa(s.Rank)
}

func formatShare(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func formatP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
