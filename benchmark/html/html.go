// Package html writes a comparison or an audit as one page that needs no network and no script.
//
// It stands apart from package benchmark so that only the programs that want a
// page compile gonum/plot.
package html

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"gattina/benchmark"
	"gattina/benchmark/report"
)

//go:embed *.html
var layouts embed.FS

//go:embed page.css
var style string

// Write writes the page: the verdict, the tables, plots, each model's best and
// worst headlines, and a blind sample. The last two need a comparison made
// with [benchmark.CompareOptions.Exhibits].
func Write(w io.Writer, c *benchmark.Comparison) error {
	figures, err := drawFigures(c)
	if err != nil {
		return fmt.Errorf("drawing the plots: %w", err)
	}
	doc := c.Report()
	return execute(w, "report.html", template.FuncMap{"opening": opening, "whole": whole, "meaning": benchmark.Meaning}, struct {
		*benchmark.Comparison
		Leaderboard report.Table
		Others      []report.Table
		Figures     []figure
		HasExtremes bool
	}{c, doc.Tables[0], doc.Tables[1:], figures, slices.ContainsFunc(c.Models, func(s benchmark.Standing) bool { return len(s.Best) > 0 })})
}

func execute(w io.Writer, name string, funcs template.FuncMap, data any) error {
	funcs["style"] = func() template.CSS { return template.CSS(style) }
	page, err := template.New(name).Funcs(funcs).ParseFS(layouts, name, "shared.html")
	if err != nil {
		return err
	}
	return page.Execute(w, data)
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
