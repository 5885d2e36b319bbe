package dataset

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
)

// Limits on one row. Its article may hold 1 MiB, and its headlines 64 KiB each.
const (
	MaxRow     = 8 << 20 // bytes, after decompression
	maxColumns = 1 << 14 // as in a spreadsheet
)

var (
	errNoRows = errors.New("the file has no rows")
	// ErrRowTooLong is the error for a row of more than MaxRow bytes.
	ErrRowTooLong = errors.New("the row is over the limit of 8 MiB")

	errTooWide = fmt.Errorf("the row is over the limit of %d columns", maxColumns)
)

// Options adjust reading. The zero value suits most files.
type Options struct {
	// Columns gives roles to columns, in place of the usual names. A name may be
	// a path into a nested value, as in "filtered_resps.0"; "" means no column.
	Columns map[Role]string
	// Need lists the roles that must have a column. By default a file needs a title or a candidate.
	Need []Role
	// NeedText makes a file need an article column as well.
	NeedText bool
	// Encoding is that of text that is not UTF-8 and does not name its own, such as "windows-1252".
	Encoding string
	// Formats adds binary formats: parquet.Format, xlsx.Format.
	Formats []Format
	// Clean, if set, rewrites each candidate, whose first form is kept in the
	// column raw_candidate. An error makes it a failed row.
	Clean func(candidate string) (string, error)
	// Skip, if set, is told of each bad row, and reading goes on. A fault of the whole file still ends it.
	Skip func(error)
	// SkipEmpty, if set, is told of each file with no rows, and reading goes on to the next file.
	SkipEmpty func(error)
	// LeftOut, if set, is told the kind of each thing that is no story, as a noun whose plural takes an s: "attachment".
	LeftOut func(kind string)
	// Stdin is the file named "-". The default is os.Stdin.
	Stdin io.Reader
}

func (o Options) leaveOut(kind string) {
	if o.LeftOut != nil {
		o.LeftOut(kind)
	}
}

// Read yields the rows of the files and folders in order, holding only a few in memory.
// An error names the file and the line, and is the last thing yielded.
func Read(opts Options, paths ...string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		err := readFiles(opts, paths, func(row Row) error {
			if !yield(row, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Row{}, err)
		}
	}
}

func readFiles(opts Options, paths []string, emit func(Row) error) error {
	sources, err := expand(paths, opts)
	if err != nil {
		return err
	}
	models, rows := modelNames(sources), 0
	for _, src := range sources {
		f := file{opts: opts, name: src.path, model: models[src.path], alone: len(sources) == 1}
		if src.path == "-" {
			f.name, f.model = "stdin", "stdin"
		}
		if err := f.read(src, emit); opts.SkipEmpty != nil && errors.Is(err, errNoRows) {
			opts.SkipEmpty(err)
		} else if err != nil {
			return err
		}
		rows += f.count
	}
	if rows == 0 && len(paths) > 0 && opts.SkipEmpty == nil {
		return fmt.Errorf("%s: there is no story and no row to read", strings.Join(paths, ", "))
	}
	return nil
}

var errStopped = errors.New("the caller has left the loop")

// ReadAll returns all the rows of the files.
func ReadAll(opts Options, paths ...string) ([]Row, error) {
	var rows []Row
	for row, err := range Read(opts, paths...) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// modelNames gives the model of each file's rows that name none: the file's bare
// name, or its whole path where two files would otherwise be taken for one model.
func modelNames(sources []source) map[string]string {
	models, owners := map[string]string{}, map[string]string{}
	for _, src := range sources {
		name := strings.TrimSuffix(filepath.Base(src.path), ".gz")
		name = strings.TrimSuffix(name, filepath.Ext(name))
		if owner, taken := owners[name]; taken && owner != src.path {
			models[owner], models[src.path] = owner, src.path
		} else if !taken {
			owners[name], models[src.path] = src.path, name
		}
	}
	return models
}

// A Record is a row as a [Format] finds it, before its columns have roles.
type Record struct {
	// Line is the record's line, or its row in a sheet, from 1.
	Line int
	// Fields are the columns of a format that names them in each record.
	Fields Fields
	// Cells are set instead by a format whose names are in a header row, which Read looks for.
	Cells []string
	// Sheet names the table that Cells belong to, in a file that has several.
	Sheet string
	// Bad says why the record is unusable, when those after it can still be read.
	Bad error

	story   bool   // it comes from a feed, a post or a page
	leftOut string // what it is, if it is no story
}

// Continued ends the name of a table's column that holds the rest of the one
// before it. Read joins them, in CSV too, since people save workbooks as that.
const Continued = " (continued)"

// A Format is a binary file format.
type Format struct {
	// Name is also the format's file extension.
	Name string
	// Magic is how its files begin.
	Magic string
	// Read yields a file's records. An error ends the file.
	Read func(r io.ReaderAt, size int64) iter.Seq2[Record, error]
	// Write, if not nil, writes a header and rows. It may range over the rows twice.
	// A cell is nil, a string or a json.RawMessage.
	Write func(w io.Writer, header []string, rows iter.Seq2[[]any, error]) error
}
