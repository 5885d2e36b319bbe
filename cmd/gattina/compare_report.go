package main

import (
	"errors"
	"io"
	"path/filepath"

	"gattina/benchmark"
	"gattina/benchmark/html"
	"gattina/internal/atomicfile"
)

var typesetters = map[string]func(*benchmark.Comparison) string{
	"markdown": (*benchmark.Comparison).Markdown,
	"latex":    (*benchmark.Comparison).LaTeX,
}

var typesetExtensions = map[string]string{".md": "markdown", ".tex": "latex"}

// A page is a file that a whole comparison is written to.
type page struct {
	file  *atomicfile.File
	write func(io.Writer, *benchmark.Comparison) error
}

type pages []page

// openPages opens the HTML report, and the --out of a typeset format. It refuses to write over one of inputs.
func (f *compareFlags) openPages(inputs []string) (opened pages, err error) {
	open := func(path string, write func(io.Writer, *benchmark.Comparison) error) {
		if path != "" && err == nil {
			p := page{write: write}
			if p.file, err = atomicfile.Create(path, inputs...); err == nil {
				opened = append(opened, p)
			}
		}
	}
	if f.html == "-" || f.html != "" && filepath.Clean(f.html) == filepath.Clean(f.out.path) {
		return nil, errors.New("--html needs a file of its own, such as report.html")
	}
	open(f.html, html.Write)
	if typeset := typesetters[f.out.format]; typeset != nil && f.out.path != "-" {
		open(f.out.path, func(w io.Writer, c *benchmark.Comparison) error {
			_, err := io.WriteString(w, typeset(c))
			return err
		})
	}
	return opened, err
}

func (ps pages) write(c *benchmark.Comparison) error {
	for _, p := range ps {
		if err := p.write(p.file, c); err != nil {
			return err
		}
		if err := p.file.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (ps pages) discard() {
	for _, p := range ps {
		p.file.Discard()
	}
}
