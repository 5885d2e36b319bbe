package dataset

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gattina/internal/atomicfile"
)

// A Writer writes rows.
//
// JSON Lines go out as they come. A table has a column for every field of any
// row, so its rows wait for Close, on disk if they are many.
type Writer struct {
	out   *bufio.Writer
	table *pendingTable // nil for JSON Lines
	zip   *gzip.Writer
	file  *atomicfile.File
}

// NewWriter returns a Writer of "jsonl", "csv", "tsv" or one of formats.
func NewWriter(w io.Writer, format string, formats ...Format) (*Writer, error) {
	writer := &Writer{out: bufio.NewWriterSize(w, bufferSize)}
	if format == "jsonl" {
		return writer, nil
	}
	names := "jsonl"
	for _, f := range append([]Format{delimitedFormat("csv", ','), delimitedFormat("tsv", '\t')}, formats...) {
		if f.Write == nil {
			continue
		}
		if f.Name == format {
			writer.table = &pendingTable{write: f.Write}
			return writer, nil
		}
		names += ", " + f.Name
	}
	return nil, fmt.Errorf("cannot write the format %q; choose one of %s", format, names)
}

// Create returns a Writer of the format that path's extension names, gzipped if
// ".gz" follows. The file appears only when Close succeeds. Create refuses a
// path that is one of inputs.
func Create(path string, inputs []string, formats ...Format) (*Writer, error) {
	format := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")), ".")
	if format == "" || format == "ndjson" {
		format = "jsonl"
	}
	return CreateAs(path, format, inputs, formats...)
}

// CreateAs is [Create] for a path whose extension does not name the format.
func CreateAs(path, format string, inputs []string, formats ...Format) (*Writer, error) {
	w, err := NewWriter(nil, format, formats...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if w.file, err = atomicfile.Create(path, inputs...); err != nil {
		return nil, err
	}
	w.out.Reset(w.file)
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		w.zip = gzip.NewWriter(w.file)
		w.out.Reset(w.zip)
	}
	if format == "csv" || format == "tsv" {
		_, _ = w.out.WriteString("\ufeff") // without it, Excel garbles accents
	}
	return w, nil
}

// Write adds a row.
func (w *Writer) Write(row Fields) error {
	if w.table != nil {
		return w.table.add(row)
	}
	line, err := row.MarshalJSON()
	if err != nil {
		return err
	}
	if _, err := w.out.Write(append(line, '\n')); err != nil || w.file != nil {
		return err
	}
	return w.out.Flush()
}

// Close finishes the output. It does not close the writer given to NewWriter.
func (w *Writer) Close() error {
	defer w.Discard()
	if w.table != nil {
		if err := w.table.writeTo(w.out); err != nil {
			return err
		}
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	if w.zip != nil {
		if err := w.zip.Close(); err != nil {
			return err
		}
	}
	if w.file != nil {
		return w.file.Commit()
	}
	return nil
}

// Discard drops what has not gone out, and leaves no file. After Close it does nothing, so it can be deferred.
func (w *Writer) Discard() {
	if w.table != nil {
		w.table.discard()
	}
	if w.file != nil {
		w.file.Discard()
	}
}
