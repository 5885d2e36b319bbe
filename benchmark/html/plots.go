package html

import (
	"fmt"
	"html/template"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"gattina"
	"gattina/benchmark"
)

// A plot is as wide as a phone, so that its labels are never scaled down to fit.
const (
	plotWidth = vg.Length(260)
	rowHeight = vg.Length(18)
)

var (
	modelColor   = color.RGBA{0x0b, 0x63, 0x8f, 0xff}
	controlColor = color.RGBA{0x8a, 0x85, 0x7c, 0xff}
	gridColor    = color.RGBA{0xd0, 0xcb, 0xc0, 0xff}
)

var meanings = map[gattina.Metric]string{
	gattina.Overall: "The mean of rouge_l, sbert, ha and ns",
	gattina.RougeL:  "Words shared with the human title, in order",
	gattina.Rouge1:  "Words shared with the human title",
	gattina.Rouge2:  "Word pairs shared with the human title",
	gattina.SBERT:   "Closeness in meaning to the human title",
	gattina.HA:      "How well the headline fits its article",
	gattina.NS:      "How much it reads like a journalist's",
}

type figure struct {
	Title, Meaning string
	SVG            template.HTML
}

// A mark is a row of a plot: a mean on its interval.
type mark struct {
	label string
	benchmark.Estimate
	color color.Color
}

func drawFigures(c *benchmark.Comparison) (figures []figure, err error) {
	add := func(title, meaning string, marks []mark) {
		marks = slices.DeleteFunc(marks, func(m mark) bool { return m.N == 0 })
		if len(marks) > 0 && err == nil {
			f := figure{Title: title, Meaning: meaning}
			f.SVG, err = drawMarks(marks)
			figures = append(figures, f)
		}
	}
	for i, metric := range append([]gattina.Metric{c.By}, c.Metrics...) {
		if metric.HigherIsBetter() && (i == 0 || metric != c.By) {
			score := func(s benchmark.Standing) benchmark.Estimate { return s.Scores[metric] }
			add(string(metric), meanings[metric], append(marksOf(c.Models, modelColor, score), marksOf(c.Controls, controlColor, score)...))
		}
	}
	habit := func(title, meaning string, of func(benchmark.Habits) benchmark.Estimate) {
		marks := marksOf(c.Models, modelColor, func(s benchmark.Standing) benchmark.Estimate { return of(s.Habits) })
		add(title, meaning, append(marks, mark{"human titles", of(c.Titles), controlColor}))
	}
	habit("colon", "Share in the form “Keyword: explanation”", func(h benchmark.Habits) benchmark.Estimate { return h.Colon })
	habit("no articles", "Share with no il, la, un, del…", func(h benchmark.Habits) benchmark.Estimate { return h.NoArticles })
	habit("length", "Words in a headline", func(h benchmark.Habits) benchmark.Estimate { return h.Words })
	return figures, err
}

func marksOf(standings []benchmark.Standing, c color.Color, estimate func(benchmark.Standing) benchmark.Estimate) (marks []mark) {
	for _, s := range standings {
		marks = append(marks, mark{s.Name, estimate(s), c})
	}
	return marks
}

// drawMarks draws one row for each mark, the first on top.
func drawMarks(marks []mark) (template.HTML, error) {
	p := plot.New()
	p.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColor, nil
	p.Add(grid)
	var labels []string
	for row, m := range slices.Backward(marks) {
		if err := m.addTo(p, float64(len(marks)-1-row)); err != nil {
			return "", fmt.Errorf("%s: %w", m.label, err)
		}
		labels = append(labels, shorten(m.label))
	}
	p.NominalY(labels...)
	p.Y.Padding = 14 // the reader's font may be wider than the one measured here
	p.Y.Min, p.Y.Max = -0.6, float64(len(marks))-0.5
	margin := max(0.06*(p.X.Max-p.X.Min), 0.005)
	p.X.Min, p.X.Max = p.X.Min-margin, p.X.Max+margin
	p.X.Color, p.X.Tick.Color, p.X.Tick.Length = controlColor, controlColor, 3
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9.5}
	p.X.Tick.Label.Font, p.Y.Tick.Label.Font = sans, sans

	canvas := vgsvg.New(plotWidth, rowHeight*vg.Length(len(marks)+1))
	p.Draw(draw.New(canvas))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	// vgsvg escapes the labels. Its XML prologue has no place inside a page.
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + element), nil
}

func (m mark) addTo(p *plot.Plot, y float64) error {
	if m.N > 1 {
		interval, err := plotter.NewLine(plotter.XYs{{X: m.Low, Y: y}, {X: m.High, Y: y}})
		if err != nil {
			return err
		}
		interval.Color, interval.Width = m.color, 1.5
		p.Add(interval)
	}
	mean, err := plotter.NewScatter(plotter.XYs{{X: m.Mean, Y: y}})
	if err != nil {
		return err
	}
	mean.GlyphStyle = draw.GlyphStyle{Color: m.color, Radius: 2.8, Shape: draw.CircleGlyph{}}
	p.Add(mean)
	return nil
}

// shorten keeps both ends of a long name, because models often differ only in the last part.
func shorten(name string) string {
	runes := []rune(strings.Join(strings.Fields(name), " "))
	if len(runes) <= 26 {
		return string(runes)
	}
	return string(runes[:10]) + "…" + string(runes[len(runes)-15:])
}
