package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// A markup is what Markdown and LaTeX need to set a row.
type markup struct {
	escapes      *strings.Replacer
	bold, italic string
}

var (
	markdown = markup{bold: "**%s**", italic: "*%s*", escapes: strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`,
		"<", "&lt;", "&", "&amp;", "~", `\~`, "$", `\$`, "#", `\#`)}
	latex = markup{bold: `\textbf{%s}`, italic: `\textit{%s}`, escapes: strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "_", `\_`, "%", `\%`, "&", `\&`, "#", `\#`, "$", `\$`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar\allowbreak{}`,
		"[", "{[}", "*", "{*}", "±", `$\pm$`, "–", "--", "“", "``", "”", "''")}
)

// A plainHeader needs no escapes: an underscore within a word, as in rouge_l, is no emphasis.
var plainHeader = regexp.MustCompile(`^([a-zA-Z0-9 #>]|[a-z]_[a-z0-9])*$`)

// Markdown returns the document in GitHub's Markdown.
func (d Document) Markdown() string {
	var b strings.Builder
	escape := markdown.escape
	fmt.Fprintf(&b, "%s\n", escape(d.Verdict))
	for _, t := range d.Tables {
		fmt.Fprintf(&b, "\n### %s\n\n", escape(t.Title))
		for i, cells := range markdown.rows(t) {
			if i == 0 && plainHeader.MatchString(strings.Join(t.Header, " ")) {
				cells = t.Header
			}
			fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | "))
			if i == 0 {
				fmt.Fprintf(&b, "|%s%s\n", strings.Repeat(":--|", t.Labels), strings.Repeat("--:|", len(t.Header)-t.Labels))
			}
		}
		fmt.Fprintf(&b, "\n%s\n", escape(t.Caption))
	}
	b.WriteString("\n")
	for _, note := range d.Notes {
		fmt.Fprintf(&b, "- %s\n", escape(note))
	}
	fmt.Fprintf(&b, "- Signature: `%s`\n", strings.ReplaceAll(graphic(d.Signature), "`", "'"))
	return b.String()
}

// LaTeX returns the tables as floats that need no package. The first caption holds
// the verdict, the notes and the signature.
func (d Document) LaTeX() string {
	var b strings.Builder
	escape := latex.escape
	for i, t := range d.Tables {
		fmt.Fprintf(&b, "\\begin{table*}\n\\centering\\small\n\\begin{tabular}{%s%s}\n\\hline\n",
			strings.Repeat("l", t.Labels), strings.Repeat("r", len(t.Header)-t.Labels))
		rows := latex.rows(t)
		for j, cells := range rows {
			fmt.Fprintf(&b, "%s \\\\\n", strings.Join(cells, " & "))
			if j == 0 || j == len(rows)-1 {
				b.WriteString("\\hline\n")
			}
		}
		caption := escape(t.Title + ". " + t.Caption)
		if i == 0 {
			caption += fmt.Sprintf(` %s Signature: \texttt{%s}`, escape(strings.Join(append([]string{d.Verdict}, d.Notes...), " ")), escape(d.Signature))
		}
		fmt.Fprintf(&b, "\\end{tabular}\n\\caption{%s}\n\\end{table*}\n\n", caption)
	}
	return b.String()
}

// rows sets the header, and then each row under any heading that it has.
func (m markup) rows(t Table) [][]string {
	rows := [][]string{m.row(Row{Cells: Cells(t.Header...)})}
	for _, row := range t.Rows {
		if row.Heading != "" {
			heading := make([]Cell, len(t.Header))
			heading[t.Labels-1] = Cell{Text: row.Heading + ":", Strong: true}
			rows = append(rows, m.row(Row{Cells: heading}))
		}
		rows = append(rows, m.row(row))
	}
	return rows
}

// row escapes the cells, and sets strong values in bold and control rows in italics.
func (m markup) row(r Row) (cells []string) {
	for _, cell := range r.Cells {
		cell.Text, cell.Margin = m.escape(cell.Text), m.escape(cell.Margin)
		if cell.Strong {
			cell.Text = fmt.Sprintf(m.bold, cell.Text)
		} else if r.Control && cell.Text != "" {
			cell.Text = fmt.Sprintf(m.italic, cell.Text)
		}
		cells = append(cells, cell.String())
	}
	return cells
}

func (m markup) escape(s string) string { return m.escapes.Replace(graphic(s)) }

// graphic blanks line breaks and escape codes.
func graphic(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}
