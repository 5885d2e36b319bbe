package dataset

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"
)

// noSeparator serves a file of one column, whose commas are text.
const noSeparator = '\x1f'

// delimited yields the rows of CSV or tab-separated text.
func delimited(r *bufio.Reader, opts Options) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		separator, w, err := findHeaderLine(r, newHeaderSearch(opts))
		if err != nil {
			yield(Record{Line: w.line}, err)
			return
		}
		w.separator = []byte(string(separator))
		parser := newCSV(w, separator, false)
		var t *table
		for {
			cells, err := parser.Read()
			_, malformed := errors.AsType[*csv.ParseError](err)
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil && !malformed || len(w.held) > MaxRow+bufferSize {
				_, line := w.rest("\r\n")
				yield(Record{Line: line}, explainLong(err))
				return
			}
			data, line := w.take(parser.InputOffset(), "\r\n")
			// People type quotes inside a cell that is not itself quoted.
			if errors.Is(err, csv.ErrBareQuote) {
				cells, err = parseTyped(data, separator)
			}
			if errors.Is(err, csv.ErrQuote) && (separator == '\t' || separator == noSeparator) {
				cells, err = parseUnquoted(data, separator)
			}
			record := Record{Line: line, Cells: cells, Bad: checkText(data)}
			if record.Bad == nil && err != nil {
				record.Bad = errors.New(`broken quotes: a cell that starts with " must end with one, and double those inside it`)
			}
			if t == nil {
				if record.Bad != nil {
					yield(record, record.Bad)
					return
				}
				// With no known column, that is the fault to report, and not a row's count of cells.
				search := newHeaderSearch(opts)
				search.consider(cells)
				t = &table{header: cells, csv: search.names > 0}
			} else if !t.yield(record, yield) {
				return
			}
		}
	}
}

// parseTyped reads one line whose quotes are not doubled.
func parseTyped(line []byte, separator rune) ([]string, error) {
	parser := newCSV(strings.NewReader(string(line)+"\nnext line"), separator, true)
	cells, err := parser.Read()
	if parser.InputOffset() > int64(len(line))+1 { // a quoted cell was left open
		return nil, csv.ErrQuote
	}
	return cells, err
}

// parseUnquoted reads one line of a file that quotes no cells, where a headline
// may still begin with a quotation. A quote without its pair means a cell was cut.
func parseUnquoted(line []byte, separator rune) ([]string, error) {
	cells := strings.Split(strings.TrimRight(string(line), "\r\n"), string(separator))
	for _, cell := range cells {
		if strings.Count(cell, `"`)%2 == 1 || strings.Contains(cell, "\n") {
			return nil, csv.ErrQuote
		}
	}
	return cells, nil
}

func explainLong(err error) error {
	if _, malformed := errors.AsType[*csv.ParseError](err); err == nil || malformed || errors.Is(err, ErrRowTooLong) {
		return fmt.Errorf("%w, or has a quote that is never closed", ErrRowTooLong)
	}
	return err
}

func newCSV(r io.Reader, separator rune, lazyQuotes bool) *csv.Reader {
	parser := csv.NewReader(r)
	parser.Comma, parser.FieldsPerRecord, parser.LazyQuotes = separator, -1, lazyQuotes
	return parser
}

// startsAsTable reports whether a header with known columns is near the start. It consumes nothing.
func startsAsTable(r *bufio.Reader, opts Options) bool {
	head, _ := r.Peek(r.Size())
	search := newHeaderSearch(opts)
	_, _, _ = findHeaderLine(bufio.NewReader(bytes.NewReader(head)), search)
	return search.sure()
}

// findHeaderLine tries each separator on the first lines, and returns the text from the likeliest header on.
func findHeaderLine(r *bufio.Reader, search *headerSearch) (separator rune, w *window, err error) {
	separators := ",;\t|"
	var head []byte
	start, first := 0, 1
	for n := 1; n <= headerRows && len(head) < MaxRow && !search.sure(); n++ {
		line, err := readLine(r)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, &window{line: n}, err
		}
		bare := strings.TrimRight(string(line), "\r\n")
		if declared, ok := strings.CutPrefix(strings.ToLower(strings.Trim(bare, `"`)), "sep="); ok && n == 1 && declared != "" {
			c, _ := utf8.DecodeRuneInString(declared)
			separators, first = string(c), 2
			continue
		}
		for _, c := range separators {
			if len(bare) > 4*bufferSize {
				break // too long for a header
			}
			cells, _ := newCSV(strings.NewReader(bare), c, true).Read()
			if search.consider(cells) {
				separator, start, first = c, len(head), n
				if len(cells) == 1 && len(separators) > 1 {
					separator = noSeparator
				}
			}
		}
		head = append(head, line...)
		if err != nil {
			break
		}
	}
	if separator == 0 {
		separator = ','
	}
	return separator, &window{r: io.MultiReader(bytes.NewReader(head[start:]), r), line: first}, nil
}

// guard keeps a spreadsheet from running a cell as a formula, with a leading apostrophe.
func guard(cell string) string {
	if looksLikeFormula(cell) && !isNumber(cell) {
		return "'" + cell
	}
	return cell
}

func unguard(cell string) string {
	if looksLikeFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// looksLikeFormula sees through apostrophes, so that a cell that came with one gets a second and keeps its own.
func looksLikeFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "' \n")
	return cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0
}
