package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

const bufferSize = 64 << 10

// An input is an open file, whose records all have Fields.
type input struct {
	records iter.Seq2[Record, error]
	live    bool // a pipe or a terminal
	stories bool // a feed, which may rightly be empty
	closers []func() error
}

func (in *input) close() {
	for _, close := range in.closers {
		_ = close() // nothing was written
	}
}

func open(src source, opts Options) (*input, error) {
	in := &input{live: true}
	var r io.Reader = os.Stdin
	var disk *os.File // set while r is a file that can be read in place
	switch {
	case src.path != "-":
		f, err := os.Open(src.path)
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, cause.Err
		}
		r, in.closers = f, append(in.closers, f.Close)
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			disk, in.live = f, false
		}
	case opts.Stdin != nil:
		r = opts.Stdin
	}
	if err := in.recognise(bufio.NewReaderSize(r, bufferSize), disk, src, opts); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// recognise chooses the reader by the file's first bytes, since names mislead and a pipe has none.
func (in *input) recognise(r *bufio.Reader, disk *os.File, src source, opts Options) error {
	for _, format := range opts.Formats {
		if startsWith(r, format.Magic) {
			return in.binary(format, r, disk, opts)
		}
	}
	if startsWith(r, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return damaged(err)
		}
		r = bufio.NewReaderSize(gzipReader{unzipped}, bufferSize)
	}
	switch {
	case startsWith(r, "PAR1"), startsWith(r, "PK\x03\x04"):
		return errors.New("a Parquet or xlsx file is read only uncompressed, and with its package's Format in Options.Formats")
	case startsWith(r, "\xd0\xcf\x11\xe0"):
		return errors.New("this is an old .xls workbook, or one with a password; save it as plain xlsx or as CSV")
	}

	r, err := asUTF8(r, opts.Encoding, in.live)
	if err != nil {
		return err
	}
	if endsLinesInCR(r) {
		r = bufio.NewReaderSize(macReader{r}, bufferSize)
	}

	extension, start, root := extensionOf(src.path), firstBytes(r), rootElement(r)
	vague := src.found && slices.Contains(vagueExtensions, extension)
	switch {
	case extension == ".csv" || extension == ".tsv":
		in.records = delimited(r, opts)
	case root == "rss", root == "feed", root == "rdf":
		in.records, in.stories = feedItems(r), true
	case root == "html", strings.Contains(extension, "htm"), atom.Lookup([]byte(root)) != 0 && extension != ".xml" && !vague:
		in.records = savedPage(r, filepath.Base(src.path))
	case bytes.HasPrefix(start, []byte("[")), bytes.HasPrefix(start, []byte("{\n")), bytes.HasPrefix(start, []byte("{\r")):
		in.records = jsonValues(r, start[0] == '[')
	case bytes.HasPrefix(start, []byte("{")), extension == ".jsonl", extension == ".json", extension == ".ndjson":
		in.records = jsonLines(r)
	case vague && !startsAsTable(r, opts):
		return errOtherFile
	case root != "":
		return fmt.Errorf("this XML is no RSS or Atom feed and no WordPress export: it starts with <%.40s>", root)
	default:
		in.records = delimited(r, opts)
	}
	return nil
}

var errOtherFile = errors.New("a file in a folder is in none of our formats")

func (in *input) binary(format Format, r io.Reader, disk *os.File, opts Options) error {
	if disk == nil { // these formats keep their index at the end
		temp, err := newTempFile()
		if err != nil {
			return err
		}
		disk, in.live, in.closers = temp.File, false, append(in.closers, temp.Close)
		if _, err := io.Copy(temp, r); err != nil {
			return err
		}
	}
	info, err := disk.Stat()
	if err != nil {
		return err
	}
	in.records = sheets(format.Read(disk, info.Size()), opts)
	return nil
}

func startsWith(r *bufio.Reader, prefix string) bool {
	start, _ := r.Peek(len(prefix))
	return string(start) == prefix
}

// firstBytes returns the first two bytes after any white space, and consumes nothing.
func firstBytes(r *bufio.Reader) []byte {
	for n := 2; ; n++ {
		start, err := r.Peek(n)
		if err != nil {
			return bytes.TrimSpace(start)
		}
		if !isSpace(start[n-2]) {
			return start[n-2:]
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// endsLinesInCR reports whether the first line ends as in Excel's "CSV (Macintosh)".
func endsLinesInCR(r *bufio.Reader) bool {
	for n := 1; ; n++ {
		start, err := r.Peek(n)
		if err != nil || start[n-1] == '\n' {
			return false
		}
		if n > 1 && start[n-2] == '\r' && start[n-1] != '\r' {
			return true
		}
	}
}

// A macReader turns carriage returns into line feeds.
type macReader struct{ io.Reader }

func (m macReader) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// A gzipReader explains its errors.
type gzipReader struct{ *gzip.Reader }

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return errors.New("the gzip data is cut off or damaged: " + err.Error())
}

// A tempFile goes away when it is closed or, where the system allows, when the process dies.
type tempFile struct{ *os.File }

func newTempFile() (tempFile, error) {
	f, err := os.CreateTemp("", "gattina-")
	if err != nil {
		return tempFile{}, fmt.Errorf("%w; set TMPDIR to a writable folder", err)
	}
	os.Remove(f.Name())
	return tempFile{f}, nil
}

func (t tempFile) Close() error {
	defer os.Remove(t.Name())
	return t.File.Close()
}
