package dataset

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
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
	row, err := spreadScores(row)
	if err != nil {
		return err
	}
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
		column[name], header[i] = i, strings.TrimPrefix(name, scoreMark)
		if t.known[scoreMark+name] {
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
				cells[column[field.Name]] = readable(field)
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

// scoreMark keeps the column of a score apart from a user's of the same name, until the header is written.
const scoreMark = "\x00"

// spreadScores gives each score a column of its own.
func spreadScores(row Fields) (Fields, error) {
	at := row.index("scores")
	if at < 0 {
		return row, nil
	}
	var object json.RawMessage
	if err := row.Decode("scores", &object); err != nil {
		return nil, err
	}
	scores, err := parseObject(object)
	if err != nil {
		return row, nil //nolint:nilerr // not our scores: an ordinary column
	}
	for i := range scores {
		scores[i].Name = scoreMark + scores[i].Name
	}
	return slices.Concat(row[:at], scores, row[at+1:]), nil
}

// readable returns a field's cell. Notes and findings become lines of text, since people read tables.
func readable(field Field) any {
	if field.Name != "notes" && field.Name != "findings" {
		return field.Value
	}
	var remarks []struct{ Code, Field, Group, Kind, Message, Evidence string }
	if (Fields{field}).Decode(field.Name, &remarks) != nil {
		return field.Value
	}
	lines := make([]string, len(remarks))
	for i, r := range remarks {
		if r.Field != "" && r.Field != "headline" {
			r.Kind += " (" + r.Field + ")"
		}
		lines[i] = strings.TrimSpace(r.Code+r.Group+" "+r.Kind) + ": " + r.Message
		if r.Evidence != "" {
			lines[i] += " [" + r.Evidence + "]"
		}
		lines[i] = strings.Join(strings.Fields(lines[i]), " ")
	}
	return strings.Join(lines, "\n")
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
