// Package parquet lets package dataset read Parquet files, as Hugging Face data sets ship.
//
// Lists and structs become JSON, which a column path can look into. Dates and
// timestamps become ISO 8601 text, binary data base64, and NaN null.
package parquet

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"
	"time"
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
		for line := 1; ; line++ {
			record, err := next(reader)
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

func next(reader *parquet.GenericReader[any]) (record dataset.Record, err error) {
	defer survive(&err)
	rows := make([]any, 1)
	if n, err := reader.Read(rows); n == 0 {
		return record, cmp.Or(err, io.ErrNoProgress)
	}
	row := rows[0].(map[string]any)
	for _, column := range reader.Schema().Fields() {
		value := typed(row[column.Name()], column.Type().LogicalType())
		if text, ok := value.(string); ok && !utf8.ValidString(text) {
			record.Bad = fmt.Errorf("column %q is not UTF-8 text", column.Name())
		} else if !ok && value != nil {
			data, err := json.Marshal(value)
			if err != nil {
				return record, err
			}
			value = json.RawMessage(data)
		}
		record.Fields = append(record.Fields, dataset.Field{Name: column.Name(), Value: value})
	}
	return record, nil
}

// typed returns a column's value in the light of its logical type.
func typed(value any, logical *format.LogicalType) any {
	if logical == nil {
		return plain(value)
	}
	switch kind := logical.Value.(type) {
	case *format.StringType:
		return value
	case *format.DateType:
		if days, ok := value.(int32); ok {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(days)).Format(time.DateOnly)
		}
	case *format.TimestampType:
		if n, ok := value.(int64); ok {
			perSecond := int64(time.Second / kind.Unit.Value.Duration())
			at := time.Unix(n/perSecond, n%perSecond*(1e9/perSecond)).UTC().Format(time.RFC3339Nano)
			if !kind.IsAdjustedToUTC {
				return strings.TrimSuffix(at, "Z")
			}
			return at
		}
	}
	return plain(value)
}

// plain returns a value as JSON can hold it.
func plain(value any) any {
	switch v := value.(type) {
	case string:
		if !utf8.ValidString(v) {
			return base64.StdEncoding.EncodeToString([]byte(v))
		}
	case float32:
		if plain(float64(v)) == nil {
			return nil
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = plain(v[name])
		}
	}
	return value
}

// survive turns a panic, which is how the library meets some damage, into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the Parquet data cannot be read: %v", cause)
	}
}

func damaged(err error) error { return fmt.Errorf("the Parquet file is cut off or damaged: %w", err) }
