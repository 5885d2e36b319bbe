package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// A console is standard output. It remembers the first failed write, for run to
// report, so the code that prints need not check each one.
type console struct {
	w        io.Writer
	terminal bool
	width    int
	err      error
}

const defaultWidth = 80

func newConsole(w io.Writer) *console {
	c := &console{w: w, terminal: isTerminal(w), width: defaultWidth}
	if c.terminal {
		if columns, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && columns > 0 {
			c.width = max(columns, 40)
		}
	}
	return c
}

func (c *console) Write(p []byte) (int, error) {
	shown := p
	if c.terminal { // CSV and JSON can carry a headline's escape codes too
		shown = dropControls(p)
	}
	if c.err == nil {
		_, c.err = c.w.Write(shown)
	}
	if c.err != nil {
		return 0, c.err
	}
	return len(p), nil
}

// dropControls works on bytes, because a write may end within a character.
func dropControls(p []byte) []byte {
	kept := bytes.NewBuffer(make([]byte, 0, len(p)))
	for i := 0; i < len(p); i++ {
		switch c := p[i]; {
		case c == 0xc2 && i+1 < len(p) && p[i+1] < 0xa0: // U+0080 to U+009F
			i++
		case c >= ' ' && c != 0x7f, c == '\n', c == '\t':
			kept.WriteByte(c)
		}
	}
	return kept.Bytes()
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// widthOf returns the number of columns to fill.
func widthOf(w io.Writer) int {
	if c, ok := w.(*console); ok {
		return c.width
	}
	return defaultWidth
}

// plain makes users' text safe to print: one line, with no escape or direction codes.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(s), " "))
}

// clip returns plain(s), cut to a width.
func clip(s string, width int) string {
	s = plain(s)
	if uniseg.StringWidth(s) <= width {
		return s
	}
	end, used := 0, 0
	for g := uniseg.NewGraphemes(s); g.Next() && used+g.Width() < width; used += g.Width() {
		_, end = g.Positions()
	}
	return s[:end] + "…"
}

// paragraph prints plain(s) wrapped to the width, each line after indent.
func paragraph(w io.Writer, indent, s string) {
	line, room := "", widthOf(w)-len(indent)
	for word := range strings.FieldsSeq(plain(s)) {
		if line != "" && uniseg.StringWidth(line+" "+word) > room {
			fmt.Fprintln(w, indent+line)
			line = ""
		}
		line = strings.TrimLeft(line+" "+word, " ")
	}
	fmt.Fprintln(w, indent+line)
}

// count returns "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
