// Package html writes a comparison as one page that needs no network and no script.
//
// It stands apart from package benchmark so that only the programs that want the
// page compile gonum/plot.
package html

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"gattina/benchmark"
)

var (
	//go:embed report.html
	layout string
	//go:embed report.css
	style string
)

// Write writes the page: the verdict, the tables, plots, each model's best and
// worst headlines, and a blind sample. The last two need a comparison made
// with [benchmark.CompareOptions.Exhibits].
func Write(w io.Writer, c *benchmark.Comparison) error {
	page, err := template.New("report").Funcs(template.FuncMap{"opening": opening, "whole": whole}).Parse(layout)
	if err != nil {
		return err
	}
	figures, err := drawFigures(c)
	if err != nil {
		return fmt.Errorf("drawing the plots: %w", err)
	}
	tables := c.Tables()
	sourcesAt := len(tables) - len(c.Sources)
	return page.Execute(w, struct {
		*benchmark.Comparison
		Style            template.CSS
		Leaderboard      benchmark.Table
		Others, BySource []benchmark.Table
		Figures          []figure
		HasExtremes      bool
	}{c, template.CSS(style), tables[0], tables[1:sourcesAt], tables[sourcesAt:], figures,
		slices.ContainsFunc(c.Models, func(s benchmark.Standing) bool { return len(s.Best) > 0 })})
}

func opening(article string) string { return clip(article, 220) }

// whole leaves all but a very long article whole, so that the page stays small.
func whole(article string) string { return clip(article, 12000) }

// clip cuts s to at most so many characters, between words if it can.
func clip(s string, characters int) string {
	clipped := fmt.Sprintf("%.*s", characters, s)
	if len(clipped) == len(s) {
		return s
	}
	if space := strings.LastIndexByte(clipped, ' '); space > len(clipped)*3/4 {
		clipped = clipped[:space]
	}
	return clipped + "…"
}
