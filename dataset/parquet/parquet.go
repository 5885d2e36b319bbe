// Package parquet lets package dataset read Parquet files, as Hugging Face data sets ship.
//
// Lists, structs and variants become JSON, which a column path can look into. Dates, times
// and UUIDs become their usual text, binary data base64, and NaN null.
package parquet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"gattina/dataset"
)

// Format is the value for dataset.Options.Formats.
var Format = dataset.Format{Name: "parquet", Magic: "PAR1", Read: read}

func read(r io.ReaderAt, size int64) iter.Seq2[dataset.Record, error] {
	return func(yield func(dataset.Record, error) bool) {
		reader, err := open(r, size)
		if err != nil {
			yield(dataset.Record{}, err)
			return
		}
		defer reader.Close()
		types := leafTypes(reader.File().Metadata())
		for line := 1; ; line++ {
			record, err := next(reader, types)
			record.Line = line
			if errors.Is(err, io.EOF) && int64(line) > reader.NumRows() {
				return
			} else if err != nil {
				yield(record, damaged(err))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

func open(r io.ReaderAt, size int64) (_ *parquet.GenericReader[any], err error) {
	defer survive(&err)
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	// A page is unpacked whole, so a bomb has to be seen in the index.
	const smallChunk, maxRatio = 64 << 20, 100
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			switch unpacked := column.MetaData.TotalUncompressedSize; {
			case unpacked/max(group.NumRows, 1) > dataset.MaxRow:
				return nil, dataset.ErrRowTooLong
			case unpacked > max(smallChunk, maxRatio*size), column.MetaData.NumValues/max(group.NumRows, 1) > dataset.MaxRow:
				return nil, fmt.Errorf("a column unpacks to more than the limit of %d times the file's size; save the rows as JSON Lines", maxRatio)
			}
		}
	}
	return parquet.NewGenericReader[any](file), nil
}

// leafTypes returns the logical type of each column as the file gives it, since the library's schema forgets float16.
func leafTypes(file *format.FileMetaData) (types []*format.LogicalType) {
	for i, element := range file.Schema {
		if i > 0 && element.NumChildren.V == 0 && element.Type.Valid {
			types = append(types, &file.Schema[i].LogicalType)
		}
	}
	return types
}

func next(reader *parquet.GenericReader[any], types []*format.LogicalType) (record dataset.Record, err error) {
	defer survive(&err)
	rows := make([]parquet.Row, 1)
	if n, err := reader.ReadRows(rows); n == 0 {
		return record, cmp.Or(err, io.ErrNoProgress)
	}
	row := part{types: types}
	for _, values := range rows[0].Range {
		row.columns = append(row.columns, values)
	}
	record.Fields = row.fields(reader.Schema())
	for i, field := range record.Fields {
		if text, ok := field.Value.(string); ok && !utf8.ValidString(text) {
			record.Bad = fmt.Errorf("column %q is not UTF-8 text", field.Name)
		} else if !ok && field.Value != nil {
			data, err := json.Marshal(field.Value)
			if err != nil {
				return record, err
			}
			record.Fields[i].Value = json.RawMessage(data)
		}
	}
	return record, nil
}

// survive turns a panic, which is how the library meets some damage, into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the Parquet data cannot be read: %v", cause)
	}
}

func damaged(err error) error { return fmt.Errorf("the Parquet file is cut off or damaged: %w", err) }
