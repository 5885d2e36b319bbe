package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Text returns the document for a terminal of some width. The verdict comes first,
// and again last, which is what a terminal still shows.
func (d Document) Text(width int) string {
	parts := []string{Wrap(d.Verdict, "", width)}
	for i, t := range d.Tables {
		parts = append(parts, t.Text(width))
		if i == 0 && len(d.Notes) > 0 {
			notes := ""
			for _, note := range d.Notes {
				notes += Wrap(note, "", width)
			}
			parts = append(parts, notes)
		}
	}
	return strings.Join(append(parts, "Signature: "+Plain(d.Signature)+"\n", parts[0]), "\n")
}

// Text returns the table for a terminal of some width. Where the table is too wide, the
// margins go under their values, then long labels get lines of their own, and last
// the columns go on in a second block.
func (t Table) Text(width int) string {
	g := t.grid(false)
	if g.widths[0]+g.figuresWidth() > width {
		g = t.grid(true)
	}
	g.widths[0] = min(g.widths[0], max(width-g.figuresWidth(), width/3))

	var blocks []string
	for from, to := 1, 1; blocks == nil || from < len(g.widths); from = to {
		for used := g.widths[0]; to < len(g.widths) && (to == from || used+gap+g.widths[to] <= width); to++ {
			used += gap + g.widths[to]
		}
		blocks = append(blocks, g.block(from, to, width))
	}
	text := strings.Join(blocks, "\n")
	if t.Title != "" {
		text = Plain(t.Title) + "\n" + text
	}
	if t.Caption != "" {
		text += Wrap(t.Caption, "  ", width)
	}
	return text
}

// gap is the space between two columns.
const gap = 2

// A grid is a table as lines of safe texts. The labels are joined in column 0.
type grid struct {
	lines  []line
	widths []int
}

type line struct {
	heading        string
	cells, remarks []string
}

func (t Table) grid(marginsBelow bool) (g grid) {
	for _, row := range append([]Row{{Cells: Cells(t.Header...)}}, t.Rows...) {
		values, margins := []string{""}, []string{""}
		for i, cell := range row.Cells {
			switch {
			case i < t.Labels:
				values[0] = Plain(values[0] + " " + cell.Text)
			case slices.Contains(t.Minor, t.Header[i]):
			case marginsBelow:
				values, margins = append(values, Plain(cell.Text)), append(margins, Plain(cell.Margin))
			default:
				values = append(values, Plain(cell.String()))
			}
		}
		g.add(line{row.Heading, values, row.Remarks})
		if strings.Join(margins, "") != "" {
			g.add(line{cells: margins})
		}
	}
	return g
}

func (g *grid) add(l line) {
	if g.lines = append(g.lines, l); g.widths == nil {
		g.widths = make([]int, len(l.cells))
	}
	for i, cell := range l.cells {
		g.widths[i] = max(g.widths[i], uniseg.StringWidth(cell))
	}
}

func (g *grid) figuresWidth() (sum int) {
	for _, width := range g.widths[1:] {
		sum += gap + width
	}
	return sum
}

// block sets the labels beside the columns from one place up to another.
func (g *grid) block(from, to, width int) string {
	var b strings.Builder
	for _, l := range g.lines {
		if l.heading != "" {
			fmt.Fprintln(&b, Clip(l.heading+":", width))
		}
		text := l.cells[0]
		if uniseg.StringWidth(text) > g.widths[0] {
			b.WriteString(Wrap(Clip(text, 2*width), "", width))
			text = ""
		}
		text += strings.Repeat(" ", g.widths[0]-uniseg.StringWidth(text))
		for i := from; i < min(to, len(l.cells)); i++ {
			text += strings.Repeat(" ", gap+g.widths[i]-uniseg.StringWidth(l.cells[i])) + l.cells[i]
		}
		if text = strings.TrimRight(text, " "); text != "" {
			fmt.Fprintln(&b, text)
		}
		for _, remark := range l.remarks {
			if from == 1 {
				fmt.Fprintln(&b, "  "+Clip(remark, width-2))
			}
		}
	}
	return b.String()
}

// Plain makes users' text safe to print: one line, with no escape or direction codes.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(s), " "))
}

// Clip returns Plain(s), cut to a width.
func Clip(s string, width int) string {
	s = Plain(s)
	if uniseg.StringWidth(s) <= width {
		return s
	}
	end, used := 0, 0
	for g := uniseg.NewGraphemes(s); g.Next() && used+g.Width() < width; used += g.Width() {
		_, end = g.Positions()
	}
	return s[:end] + "…"
}

// Wrap returns Plain(s) as lines of some width, each after indent.
func Wrap(s, indent string, width int) string {
	var b strings.Builder
	line := ""
	for word := range strings.FieldsSeq(Plain(s)) {
		if line != "" && uniseg.StringWidth(indent+line+" "+word) > width {
			fmt.Fprintln(&b, indent+line)
			line = ""
		}
		line = strings.TrimLeft(line+" "+word, " ")
	}
	return b.String() + indent + line + "\n"
}

// Count returns "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
