package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"gattina/benchmark/report"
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

// These print users' text safely. See package report.
var (
	plain = report.Plain
	clip  = report.Clip
	count = report.Count
)

// paragraph prints plain(s) wrapped to the width, each line after indent.
func paragraph(w io.Writer, indent, s string) { fmt.Fprint(w, report.Wrap(s, indent, widthOf(w))) }
