package benchmark

import (
	"fmt"
	"strings"
	"unicode"
)

// Markdown returns the verdict, the tables, the notes and the signature, in GitHub's Markdown.
func (c *Comparison) Markdown() string {
	var b strings.Builder
	escape := escaper(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`,
		"<", "&lt;", "&", "&amp;", "~", `\~`, "$", `\$`, "#", `\#`)
	fmt.Fprintf(&b, "%s\n", escape(c.Verdict()))
	for _, t := range c.Tables() {
		fmt.Fprintf(&b, "\n### %s\n\n| %s |\n|%s%s\n", escape(t.Title), strings.Join(t.Header, " | "),
			strings.Repeat(":--|", t.Labels), strings.Repeat("--:|", len(t.Header)-t.Labels))
		for _, row := range t.Rows {
			fmt.Fprintf(&b, "| %s |\n", strings.Join(row.typeset(escape, "**%s**", "*%s*"), " | "))
		}
		if t.Caption != "" {
			fmt.Fprintf(&b, "\n%s\n", escape(t.Caption))
		}
	}
	b.WriteString("\n")
	for _, note := range c.Notes {
		fmt.Fprintf(&b, "- %s\n", escape(note))
	}
	fmt.Fprintf(&b, "- Signature: `%s`\n", escaper("`", "'")(c.Signature))
	return b.String()
}

// LaTeX returns the tables as floats that need no package. The first caption holds
// the verdict, the notes and the signature.
func (c *Comparison) LaTeX() string {
	var b strings.Builder
	escape := escaper(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "_", `\_`, "%", `\%`, "&", `\&`, "#", `\#`, "$", `\$`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar\allowbreak{}`,
		"[", "{[}", "*", "{*}", "±", `$\pm$`, "–", "--", "“", "``", "”", "''")
	for i, t := range c.Tables() {
		fmt.Fprintf(&b, "\\begin{table*}\n\\centering\\small\n\\begin{tabular}{%s%s}\n\\hline\n",
			strings.Repeat("l", t.Labels), strings.Repeat("r", len(t.Header)-t.Labels))
		for j, row := range append([]TableRow{{Cells: plainCells(t.Header...)}}, t.Rows...) {
			fmt.Fprintf(&b, "%s \\\\\n", strings.Join(row.typeset(escape, `\textbf{%s}`, `\textit{%s}`), " & "))
			if j == 0 || j == len(t.Rows) {
				b.WriteString("\\hline\n")
			}
		}
		caption := escape(t.Title + ". " + t.Caption)
		if i == 0 {
			caption += fmt.Sprintf(` %s Signature: \texttt{%s}`, escape(strings.Join(append([]string{c.Verdict()}, c.Notes...), " ")), escape(c.Signature))
		}
		fmt.Fprintf(&b, "\\end{tabular}\n\\caption{%s}\n\\end{table*}\n\n", caption)
	}
	return b.String()
}

// typeset escapes the cells, and sets strong values in bold and control rows in italics.
func (r TableRow) typeset(escape func(string) string, bold, italic string) (cells []string) {
	for _, cell := range r.Cells {
		cell.Text, cell.Margin = escape(cell.Text), escape(cell.Margin)
		if cell.Strong {
			cell.Text = fmt.Sprintf(bold, cell.Text)
		} else if r.Control && cell.Text != "" {
			cell.Text = fmt.Sprintf(italic, cell.Text)
		}
		cells = append(cells, cell.String())
	}
	return cells
}

// escaper replaces pairs as a [strings.Replacer] does, and blanks line breaks and escape codes.
func escaper(pairs ...string) func(string) string {
	replacer := strings.NewReplacer(pairs...)
	return func(s string) string {
		return replacer.Replace(strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return ' '
			}
			return r
		}, s))
	}
}
