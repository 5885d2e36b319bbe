package benchmark

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gattina"
	"gattina/benchmark/report"
)

// Markdown returns the verdict, the tables, the notes and the signature, in GitHub's Markdown.
func (c *Comparison) Markdown() string { return c.Report().Markdown() }

// LaTeX returns the same as floats that need no package.
func (c *Comparison) LaTeX() string { return c.Report().LaTeX() }

// Report returns the comparison in words and rounded figures, for any format to lay out. The
// leaderboard is the first table, and the others are there only if they have rows.
func (c *Comparison) Report() report.Document {
	// The ranking metric comes first, and then the one that says whether the headlines are true.
	var ranking, describing []gattina.Metric
	for _, m := range slices.Concat([]gattina.Metric{c.By, gattina.Quality, gattina.Facts}, c.Metrics) {
		switch {
		case !slices.Contains(c.Metrics, m) || slices.Contains(ranking, m):
		case canRank(m):
			ranking = append(ranking, m)
		default:
			describing = append(describing, m)
		}
	}
	tables := []report.Table{
		c.leaderboardTable(ranking), c.testTable(), c.habitTable(), c.describingTable(describing), c.ratioTable(),
		c.wholeTable(ranking), c.sourceTable(ranking, describing),
	}
	tables = slices.DeleteFunc(tables, func(t report.Table) bool { return len(t.Rows) == 0 })
	return report.Document{Verdict: c.Verdict(), Tables: tables, Notes: c.Notes, Signature: c.Signature}
}

// A board is a table of standings in the making.
type board struct {
	report.Table
	metrics []gattina.Metric
	// sharesAt is the column where the shares of headlines with a fact and with a doubt start, or 0 for none.
	sharesAt int
}

func (c *Comparison) newBoard(title, caption string, metrics []gattina.Metric) *board {
	b := &board{Table: report.Table{Title: title, Caption: caption, Labels: 2}, metrics: metrics}
	b.Header = append([]string{"#", "model", "n", "failed"}, namesOf(metrics)...)
	if slices.ContainsFunc(c.Models, func(s Standing) bool { return s.Findings.Fact.N > 0 }) {
		b.sharesAt = cmp.Or(slices.Index(b.Header, string(gattina.Facts))+1, len(b.Header))
		b.Header = slices.Insert(b.Header, b.sharesAt, "with fact", "with doubt")
	}
	if !slices.ContainsFunc(slices.Concat(c.Models, c.Controls), func(s Standing) bool { return s.Failed > 0 }) {
		b.Minor = []string{"failed"}
	}
	return b
}

// add appends standings under a heading. If any is ranked, the means that none of them beats are marked.
func (b *board) add(heading string, standings []Standing) {
	contest := len(standings) > 1 && standings[0].Rank > 0
	for _, s := range standings {
		rank := ""
		if s.Rank > 0 {
			rank = strconv.Itoa(s.Rank)
		} else if contest {
			rank = absent
		}
		row := b.Add(report.Cells(rank, s.Name, strconv.Itoa(s.N), strconv.Itoa(s.Failed)))
		row.Heading, heading = heading, ""
		for _, metric := range b.metrics {
			cell := scoreCell(s, metric)
			beats := func(rival Standing) bool {
				return rival.Scores[metric].N > 0 && merit(metric, rival.Scores[metric].Mean-s.Scores[metric].Mean) > 0
			}
			cell.Strong = contest && canRank(metric) && s.Scores[metric].N > 0 && !slices.ContainsFunc(standings, beats)
			row.Cells = append(row.Cells, cell)
		}
		if b.sharesAt > 0 {
			row.Cells = slices.Insert(row.Cells, b.sharesAt, report.Cells(formatShare(s.Findings.Fact.Mean), formatShare(s.Findings.Doubt.Mean))...)
		}
	}
}

// markControls sets apart the rows from a place on.
func markControls(t *report.Table, from int) {
	for i := range t.Rows[from:] {
		t.Rows[from+i].Control, t.Rows[from].Heading = true, "controls"
	}
}

func (c *Comparison) leaderboardTable(metrics []gattina.Metric) report.Table {
	b := c.newBoard("Leaderboard", fmt.Sprintf("Ranked by %s: %s. Means over n articles ± half their 95%% interval.", c.By, Meaning(c.By)), metrics)
	b.add("", c.Models)
	b.add("", c.Controls)
	markControls(&b.Table, len(c.Models))
	if b.sharesAt > 0 {
		b.Caption += " “With fact” is the share of headlines with a likely error of fact, and “with doubt” of those that a person should check."
	}
	if len(c.Controls) > 0 {
		b.Caption += " Controls are not ranked, and the human title has no score that takes it as the reference."
	}
	b.Caption += " " + ProfileNote(c.Signature)
	return b.Table
}

func (c *Comparison) wholeTable(metrics []gattina.Metric) report.Table {
	b := c.newBoard("All articles", "Each model on all its own articles, shared or not. These means do not rank.", metrics)
	b.add("", c.Whole)
	b.Header[0] = ""
	return b.Table
}

func (c *Comparison) sourceTable(ranking, describing []gattina.Metric) report.Table {
	b := c.newBoard("By source", "The leaderboard's articles, source by source. These ranks are not tested.", slices.Concat(ranking, describing))
	b.Minor = append(b.Minor, namesOf(describing)...)
	for _, source := range c.Sources {
		b.add(source.Source, source.Models)
	}
	return b.Table
}

func (c *Comparison) testTable() report.Table {
	t := report.Table{Title: "Paired tests", Header: []string{"pair", "n", "difference", "p", "Holm p", "significant"}, Labels: 1}
	t.Caption = fmt.Sprintf("Paired t-tests on %s, with Holm's correction over all pairs. Significant: Holm p under %v.", c.By, alpha)
	for _, test := range c.Tests {
		verdict := report.Cell{Text: "no"}
		if test.Significant() {
			verdict = report.Cell{Text: "yes", Strong: true}
		}
		difference := report.Cell{Text: fmt.Sprintf("%+.3f", test.Difference.Mean), Margin: margin(c.By, test.Difference)}
		t.Add(report.Cells(test.A+" vs "+test.B, strconv.Itoa(test.Difference.N)),
			[]report.Cell{difference, {Text: formatP(test.P)}, {Text: formatP(test.Holm)}, verdict})
	}
	return t
}

func (c *Comparison) habitTable() report.Table {
	t := report.Table{Title: "Habits", Header: []string{"model", "n", "colon", "no articles", "capitalised", "words", "chars"}, Labels: 1}
	t.Caption = "Shares of headlines in the form “Keyword: explanation”, with no grammatical article, and with needless capitals; then mean length."
	for i, s := range append(slices.Clone(c.Models), Standing{Name: "human titles", Habits: c.Titles}) {
		if h := s.Habits; h.Words.N > 0 {
			t.Add(report.Cells(s.Name, strconv.Itoa(h.Words.N), formatShare(h.Colon.Mean), formatShare(h.NoArticles.Mean), formatShare(h.Capitals.Mean),
				fmt.Sprintf("%.1f", h.Words.Mean), fmt.Sprintf("%.0f", h.Characters.Mean))).Control = i == len(c.Models)
		}
	}
	return t
}

// describingTable has the metrics that cannot rank.
func (c *Comparison) describingTable(metrics []gattina.Metric) report.Table {
	metrics = slices.DeleteFunc(slices.Clone(metrics), func(m gattina.Metric) bool { return m == gattina.AR })
	if len(metrics) == 0 {
		return report.Table{}
	}
	t := report.Table{Title: "Abstractiveness", Header: append([]string{"model", "n"}, namesOf(metrics)...), Labels: 1}
	t.Caption = "How far the title (ra) and the headline (sa) reword the article. More is neither better nor worse."
	if slices.ContainsFunc(metrics, func(m gattina.Metric) bool { return !slices.Contains(abstractivenessMetrics, m) }) {
		t.Title, t.Caption = "Other measures", "These describe the headlines. More is neither better nor worse."
	}
	for _, s := range slices.Concat(c.Models, c.Controls) {
		t.Add(report.Cells(s.Name, strconv.Itoa(s.N)), scoreCells(s, metrics))
	}
	markControls(&t, len(c.Models))
	return t
}

func (c *Comparison) ratioTable() report.Table {
	if !slices.Contains(c.Metrics, gattina.AR) {
		return report.Table{}
	}
	t := report.Table{Title: "Abstractiveness ratio", Header: []string{"model", "n", "ar", "ar median", "ar > 1", "ar > 2"}, Labels: 1}
	t.Caption = "How much more the headline rewords the article than the title does. A few huge values can decide the mean."
	for _, s := range slices.Concat(c.Models, c.Controls) {
		s.N = s.AR.N
		t.Add(report.Cells(s.Name, strconv.Itoa(s.N)), []report.Cell{scoreCell(s, gattina.AR)}, ratioCells(s.AR))
	}
	markControls(&t, len(c.Models))
	return t
}

var abstractivenessMetrics = []gattina.Metric{
	gattina.RA, gattina.SA, gattina.AR, gattina.RA2, gattina.SA2, gattina.AR2, gattina.RAL, gattina.SAL, gattina.ARL,
}
