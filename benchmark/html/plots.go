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
	"gattina/benchmark/report"
)

// A plot is as wide as a phone, so that its labels are never scaled down to fit.
const (
	plotWidth = vg.Length(260)
	// A row is a mark under its label, which has the whole width so that long names stay apart.
	markHeight = vg.Length(10)
	rowGap     = vg.Length(6)
	lineHeight = vg.Length(11)
	axisHeight = vg.Length(16)
	lineRunes  = 48
	mostLines  = 3
)

var (
	modelColor   = color.RGBA{0x0b, 0x63, 0x8f, 0xff}
	controlColor = color.RGBA{0x8a, 0x85, 0x7c, 0xff}
	gridColor    = color.RGBA{0xd0, 0xcb, 0xc0, 0xff}
)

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
		if metric.Definition().Direction != gattina.Neither && (i == 0 || metric != c.By) {
			score := func(s benchmark.Standing) benchmark.Estimate { return s.Scores[metric] }
			add(string(metric), benchmark.Meaning(metric), append(marksOf(c.Models, modelColor, score), marksOf(c.Controls, controlColor, score)...))
		}
	}
	habit := func(title, meaning string, of func(benchmark.Habits) benchmark.Estimate) {
		marks := marksOf(c.Models, modelColor, func(s benchmark.Standing) benchmark.Estimate { return of(s.Habits) })
		add(title, meaning, append(marks, mark{"human titles", of(c.Titles), controlColor}))
	}
	habit("colon", "share in the form “Keyword: explanation”", func(h benchmark.Habits) benchmark.Estimate { return h.Colon })
	habit("no articles", "share with no il, la, un, del…", func(h benchmark.Habits) benchmark.Estimate { return h.NoArticles })
	habit("length", "words in a headline", func(h benchmark.Habits) benchmark.Estimate { return h.Words })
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
	var labels plotter.XYLabels
	var height vg.Length // one unit of Y is one point
	for _, m := range slices.Backward(marks) {
		if err := m.addTo(p, float64(height+markHeight/2)); err != nil {
			return "", fmt.Errorf("%s: %w", m.label, err)
		}
		height += markHeight
		for _, line := range slices.Backward(labelLines(m.label)) {
			labels.XYs, labels.Labels = append(labels.XYs, plotter.XY{Y: float64(height)}), append(labels.Labels, line)
			height += lineHeight
		}
		height += rowGap
	}
	p.HideY()
	p.Y.Padding, p.X.Padding, p.Y.Min, p.Y.Max = 0, 0, 0, float64(height)
	margin := max(0.06*(p.X.Max-p.X.Min), 0.005)
	p.X.Min, p.X.Max = p.X.Min-margin, p.X.Max+margin
	p.X.Color, p.X.Tick.Color, p.X.Tick.Length = controlColor, controlColor, 3
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9.5}
	p.X.Tick.Label.Font = sans
	for i := range labels.XYs {
		labels.XYs[i].X = p.X.Min
	}
	names, err := plotter.NewLabels(labels)
	if err != nil {
		return "", err
	}
	for i := range names.TextStyle {
		names.TextStyle[i].Font = sans
	}
	p.Add(names)

	canvas := vgsvg.New(plotWidth, height+axisHeight)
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
	track := plotter.NewFunction(func(float64) float64 { return y }) // leads the eye from the label to the mark
	track.Color, track.Width, track.Samples = gridColor, 0.5, 2
	p.Add(track)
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

// labelLines wraps a name. Of a very long one it keeps both ends, because models often differ only in the last part.
func labelLines(name string) (lines []string) {
	runes := []rune(report.Plain(name))
	if half := mostLines * lineRunes / 2; len(runes) > 2*half {
		runes = slices.Concat(runes[:half-1], []rune("…"), runes[len(runes)-half:])
	}
	for line := range slices.Chunk(runes, lineRunes) {
		lines = append(lines, string(line))
	}
	return lines
}
