package dataset

import (
	"fmt"
	"iter"
	"slices"
)

// sheets finds the headers of a binary format that yields Cells. Records with Fields pass through.
func sheets(records iter.Seq2[Record, error], opts Options) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		b := workbook{opts: opts, yield: yield}
		for record, err := range records {
			switch {
			case err != nil:
				yield(record, err)
				return
			case record.Sheet == "" && record.Cells == nil:
				if !yield(record, nil) {
					return
				}
			case !b.add(record):
				return
			}
		}
		if b.settle() && b.table == nil && b.unknown != nil {
			b.start(b.unknown) // for the error that lists its columns
		}
	}
}

// A workbook reads the first sheet whose columns we know, and any others with the same header.
// Its methods return false once reading has ended.
type workbook struct {
	opts  Options
	yield func(Record, error) bool

	table      *table
	firstSheet string
	unknown    []Record // the top of the first sheet in which we knew no column

	sheet   string
	search  *headerSearch // nil once this sheet is settled
	held    []Record      // from the best header on
	reading bool
}

func (b *workbook) add(record Record) bool {
	if record.Sheet != b.sheet || b.search == nil && b.held == nil {
		if !b.settle() {
			return false
		}
		b.sheet, b.search, b.held, b.reading = record.Sheet, newHeaderSearch(b.opts), nil, false
	}
	if b.search == nil {
		return !b.reading || b.table.yield(record, b.yield)
	}
	if b.search.consider(record.Cells) {
		b.held = nil
	}
	b.held = append(b.held, record)
	return len(b.held) < headerRows && !b.search.sure() || b.settle()
}

// settle decides, from its first rows, whether to read the sheet.
func (b *workbook) settle() bool {
	search := b.search
	b.search = nil
	switch {
	case search == nil:
	case b.table == nil && search.names > 0, b.table != nil && slices.Equal(b.table.header, b.held[0].Cells):
		return b.start(b.held)
	case b.table != nil && search.sure():
		b.yield(Record{}, fmt.Errorf("sheets %q and %q both hold rows, under different headers; save each in a file of its own", b.firstSheet, b.sheet))
		return false
	case b.unknown == nil:
		b.unknown = b.held
	}
	return true
}

func (b *workbook) start(records []Record) bool {
	if b.table == nil {
		b.table, b.firstSheet = &table{header: records[0].Cells}, b.sheet
	}
	b.reading = true
	return !slices.ContainsFunc(records[1:], func(r Record) bool { return !b.table.yield(r, b.yield) })
}
