package benchmark

import (
	"fmt"
	"math"
	"strings"

	"gattina"
	"gattina/benchmark/report"
)

// absent stands in a table for a figure that there is none of.
const absent = "–"

var meanings = map[gattina.Metric]string{
	gattina.Quality: "how good a headline is, times the chance that it is true",
	gattina.Facts:   "the chance that the article supports all that the headline says",
	gattina.Overall: "the mean of the benchmark's four scores for words, meaning, fit and style",
	gattina.RougeL:  "words shared with the human title, in order",
	gattina.Rouge1:  "words shared with the human title",
	gattina.Rouge2:  "word pairs shared with the human title",
	gattina.SBERT:   "closeness in meaning to the human title",
	gattina.HA:      "how well the headline fits its article",
	gattina.NS:      "how much the headline reads like a journalist's",
}

// Meaning says in a few words what a metric that can rank measures.
func Meaning(metric gattina.Metric) string {
	switch {
	case meanings[metric] != "":
		return meanings[metric]
	case metric.Definition().Direction == gattina.Lower:
		return "a score on which lower is better"
	}
	return "a score on which higher is better"
}

func namesOf(metrics []gattina.Metric) (names []string) {
	for _, metric := range metrics {
		names = append(names, string(metric))
	}
	return names
}

func scoreCells(s Standing, metrics []gattina.Metric) (cells []report.Cell) {
	for _, metric := range metrics {
		cells = append(cells, scoreCell(s, metric))
	}
	return cells
}

// scoreCell gives a mean with its margin if it has one, and then with its n if that is not the row's.
func scoreCell(s Standing, metric gattina.Metric) report.Cell {
	score, ok := s.Scores[metric]
	if !ok {
		return report.Cell{Text: absent}
	}
	cell := report.Cell{Text: formatScore(metric, score.Mean), Margin: margin(metric, score)}
	if score.N != s.N {
		cell.Margin = strings.TrimSpace(fmt.Sprintf("%s (n=%d)", cell.Margin, score.N))
	}
	return cell
}

func margin(metric gattina.Metric, e Estimate) string {
	if math.IsNaN(e.High) {
		return ""
	}
	return "±" + formatScore(metric, e.High-e.Mean)
}

func ratioCells(r Ratio) []report.Cell {
	if r.N == 0 {
		return report.Cells(absent, absent, absent)
	}
	return report.Cells(formatScore(gattina.AR, r.Median), formatShare(r.Above1), formatShare(r.Above2))
}

func formatScore(metric gattina.Metric, score float64) string {
	if canRank(metric) {
		return fmt.Sprintf("%.3f", score)
	}
	return fmt.Sprintf("%.2f", score)
}

// formatShare never rounds a rare finding down to none.
func formatShare(share float64) string {
	switch {
	case math.IsNaN(share):
		return absent
	case share > 0 && share <= 0.005:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func formatP(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
