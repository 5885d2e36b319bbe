package main

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"gattina/internal/atomicfile"
)

// A page is a file that is opened before the work, so that a bad path costs none, and written whole after it.
// The zero value stands for a page that nobody asked for.
type page struct{ file *atomicfile.File }

// createPage starts the page at path, if there is one. It refuses to write over out or one of inputs.
func createPage(path, out string, inputs []string) (page, error) {
	if path == "" {
		return page{}, nil
	}
	own, _ := filepath.Abs(path)
	if other, _ := filepath.Abs(out); path == "-" || own == other {
		return page{}, errors.New("--html needs a file of its own, such as report.html")
	}
	file, err := atomicfile.Create(path, inputs...)
	return page{file}, err
}

func (p page) write(content func(io.Writer) error) error {
	if p.file == nil {
		return nil
	}
	buffer := bufio.NewWriter(p.file)
	if err := cmp.Or(content(buffer), buffer.Flush()); err != nil {
		return err
	}
	return p.file.Commit()
}

func (p page) discard() {
	if p.file != nil {
		p.file.Discard()
	}
}
