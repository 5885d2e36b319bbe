// Package xlsx lets package dataset read and write Excel workbooks.
//
// Cells are read as the sheet shows them, and hidden sheets are left out. Text
// is always written as text, never as a formula. What does not fit in a cell
// goes on in further columns, which reading joins again.
package xlsx

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/xuri/excelize/v2"

	"gattina/dataset"
)

// Format is the value for dataset.Options.Formats and dataset.Create.
var Format = dataset.Format{Name: "xlsx", Magic: "PK\x03\x04", Read: read, Write: write}

func read(r io.ReaderAt, size int64) iter.Seq2[dataset.Record, error] {
	return func(yield func(dataset.Record, error) bool) {
		stringBytes, err := inspect(r, size)
		if err != nil {
			yield(dataset.Record{}, err)
			return
		}
		// Larger parts go to TMPDIR. The shared strings must not: excelize ignores a failure to write them there.
		inMemory := max(stringBytes, excelize.StreamChunkSize)
		book, err := excelize.OpenReader(io.NewSectionReader(r, 0, size), excelize.Options{UnzipXMLSizeLimit: inMemory})
		if err != nil {
			yield(dataset.Record{}, damaged(err))
			return
		}
		defer book.Close()
		for _, sheet := range book.GetSheetList() {
			if visible, _ := book.GetSheetVisible(sheet); !visible {
				continue
			}
			for record, err := range readSheet(book, sheet) {
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}

func readSheet(book *excelize.File, sheet string) iter.Seq2[dataset.Record, error] {
	return func(yield func(dataset.Record, error) bool) {
		rows, err := book.Rows(sheet)
		if err != nil {
			yield(dataset.Record{}, damaged(err))
			return
		}
		defer rows.Close()
		ours := false
		for line := 1; rows.Next(); line++ {
			// Our scores keep every digit, however the sheet shows them.
			cells, err := rows.Columns(excelize.Options{RawCellValue: ours})
			if err != nil {
				yield(dataset.Record{Line: line}, damaged(err))
				return
			}
			if len(cells) == 0 {
				continue
			}
			ours = ours || slices.Contains(cells, "article_key")
			if !yield(dataset.Record{Line: line, Cells: cells, Sheet: sheet}, nil) {
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(dataset.Record{}, damaged(err))
		}
	}
}

func damaged(err error) error { return fmt.Errorf("not an xlsx workbook, or a damaged one: %w", err) }
