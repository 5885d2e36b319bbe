package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	headerRows = 50      // how far down a header may be
	maxBlank   = 1 << 20 // rows in a run: a whole sheet
)

var errBlank = errors.New("a blank stretch is over the limit of a million lines or spaces")

// A headerSearch finds the row that is most like a header, below any titles and notes.
type headerSearch struct {
	chosen       []string // the columns that the user named
	names, width int      // of the best row so far: the names that we know, and its filled cells
}

func newHeaderSearch(opts Options) *headerSearch {
	s := &headerSearch{}
	for _, name := range opts.Columns {
		if root, _, _ := strings.Cut(name, "."); name != "" {
			s.chosen = append(s.chosen, fold(name), fold(root))
		}
	}
	return s
}

// consider reports whether cells are the best header so far.
func (s *headerSearch) consider(cells []string) bool {
	names, width := 0, 0
	for _, cell := range cells[:min(len(cells), maxColumns)] {
		if strings.TrimSpace(cell) == "" {
			continue
		}
		width++
		if len(cell) > 200 {
			continue
		}
		if name := fold(cell); knownRole(name) != "" || name == "headline" || slices.Contains(s.chosen, name) {
			names++
		}
	}
	// With no known name, the first row of several cells is the one to show in the error.
	better := names > s.names || names == s.names && width > s.width && (names > 0 || s.width < 2)
	if better {
		s.names, s.width = names, width
	}
	return better
}

func (s *headerSearch) sure() bool { return s.names >= 2 }

// A table names the cells of the rows below a header.
type table struct {
	header []string
	csv    bool
	blank  int
}

// yield passes on a record with its Fields set, unless it is blank or the header again, as in files that were joined.
func (t *table) yield(record Record, yield func(Record, error) bool) bool {
	if record.Bad == nil {
		if isBlank(record.Cells) || t.isHeader(record.Cells) {
			if t.blank++; t.blank > maxBlank {
				yield(record, errBlank)
				return false
			}
			return true
		}
		record.Fields, record.Bad = t.fields(record.Cells)
	}
	t.blank = 0
	return yield(record, nil)
}

func (t *table) isHeader(cells []string) bool {
	return slices.EqualFunc(cells, t.header, func(a, b string) bool { return strings.TrimPrefix(a, "\ufeff") == b })
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (t *table) fields(cells []string) (Fields, error) {
	if max(len(cells), len(t.header)) > maxColumns {
		return nil, errTooWide
	}
	n := min(len(cells), len(t.header))
	// Only a sheet leaves out empty cells. In text, a miscount means that cells have shifted or were cut off.
	if t.csv && !isBlank(cells[n:]) {
		return nil, fmt.Errorf("the row has %d cells and the header %d; put quotes round a cell that holds the separator", len(cells), len(t.header))
	}
	if t.csv && !isBlank(t.header[n:]) {
		return nil, fmt.Errorf("the row has %d of the header's %d cells; it is cut off, or has a line break outside quotes", len(cells), len(t.header))
	}
	fields := make(Fields, 0, len(t.header))
	for i := range max(len(cells), len(t.header)) {
		var name, cell string
		if i < len(t.header) {
			name = strings.TrimSpace(t.header[i])
		}
		if i < len(cells) {
			cell = cells[i]
		}
		if last := len(fields) - 1; last >= 0 && strings.HasSuffix(name, Continued) && name == fields[last].Name+Continued {
			fields[last].Value = asText(fields[last].Value) + cell
		} else if name != "" || strings.TrimSpace(cell) != "" {
			fields = append(fields, Field{name, cell})
		}
	}
	if t.csv && fields.Text("format") == strconv.Itoa(Version) {
		for i, field := range fields {
			fields[i] = Field{unguard(field.Name), unguard(asText(field.Value))}
		}
	}
	return fields, nil
}
