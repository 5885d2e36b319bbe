package dataset

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
)

// A pendingTable keeps rows, as JSON Lines, until all their columns are known.
type pendingTable struct {
	write  func(io.Writer, []string, iter.Seq2[[]any, error]) error
	header []string
	known  map[string]bool
	recent bytes.Buffer
	older  tempFile
}

func (t *pendingTable) add(row Fields) error {
	row = spread(row)
	if t.known == nil {
		t.known = map[string]bool{}
	}
	for i, field := range row {
		if t.known[field.Name] {
			continue
		}
		if len(t.header) == maxColumns {
			return errTooWide
		}
		at := 0 // a new column goes after the one that it follows in its row
		if i > 0 {
			at = slices.Index(t.header, row[i-1].Name) + 1
		}
		t.header, t.known[field.Name] = slices.Insert(t.header, at, field.Name), true
	}
	line, err := row.MarshalJSON()
	if err != nil {
		return err
	}
	t.recent.Write(append(line, '\n'))
	if t.recent.Len() < 4<<20 {
		return nil
	}
	if t.older.File == nil {
		if t.older, err = newTempFile(); err != nil {
			return err
		}
	}
	_, err = t.recent.WriteTo(t.older)
	return err
}

func (t *pendingTable) writeTo(w io.Writer) error {
	column := map[string]int{}
	header := make([]string, len(t.header))
	for i, name := range t.header {
		column[name], header[i] = i, strings.TrimPrefix(name, spreadMark)
		if t.known[spreadMark+name] {
			header[i] = "input_" + name
		}
	}
	return t.write(w, header, func(yield func([]any, error) bool) {
		var lines io.Reader = bytes.NewReader(t.recent.Bytes())
		if t.older.File != nil {
			lines = io.MultiReader(io.NewSectionReader(t.older, 0, math.MaxInt64), lines)
		}
		r := bufio.NewReaderSize(lines, bufferSize)
		for {
			line, err := r.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return
			}
			var row Fields
			if err == nil {
				row, err = parseObject(line)
			}
			cells := make([]any, len(t.header))
			for _, field := range row {
				cells[column[field.Name]] = field.Value
			}
			if !yield(cells, err) || err != nil {
				return
			}
		}
	})
}

func (t *pendingTable) discard() {
	if t.older.File != nil {
		t.older.Close()
	}
}

// A Tabular is a value that a table shows in another form than JSON Lines does.
type Tabular struct {
	Value any
	// Cells returns the columns that stand for a field with that Value. Another
	// column of the same name as one of them gets the prefix "input_".
	Cells func(Field) Fields
}

// MarshalJSON returns the JSON of t.Value.
func (t Tabular) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	err := newEncoder(&b).Encode(t.Value)
	return b.Bytes(), err
}

// spreadMark keeps a new column of a Tabular apart from another of the same name, until the header is written.
const spreadMark = "\x00"

// spread replaces each Tabular by its cells.
func spread(row Fields) (cells Fields) {
	for _, field := range row {
		tabular, ok := field.Value.(Tabular)
		if !ok {
			cells = append(cells, field)
			continue
		}
		for _, cell := range tabular.Cells(Field{field.Name, tabular.Value}) {
			if cell.Name != field.Name {
				cell.Name = spreadMark + cell.Name
			}
			cells = append(cells, cell)
		}
	}
	return cells
}

func delimitedFormat(name string, separator rune) Format {
	return Format{Name: name, Write: func(w io.Writer, header []string, rows iter.Seq2[[]any, error]) error {
		out := csv.NewWriter(w)
		out.Comma = separator
		line := make([]string, len(header))
		for i, name := range header {
			line[i] = guard(name)
		}
		if err := out.Write(line); err != nil {
			return err
		}
		for cells, err := range rows {
			if err != nil {
				return err
			}
			for i, cell := range cells {
				line[i] = guard(asText(cell))
			}
			if err := out.Write(line); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}}
}
