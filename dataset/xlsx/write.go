package xlsx

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"gattina/dataset"
)

// A column is as wide as a headline if a cell starts as prose does, with a few words.
const wideColumn, proseSpaces = 60, 3

func write(w io.Writer, header []string, rows iter.Seq2[[]any, error]) error {
	spans := make([]int, len(header)) // how many cells each column needs
	wide := make([]bool, len(header))
	for row, err := range rows {
		if err != nil {
			return err
		}
		for i, value := range row {
			spans[i] = max(spans[i], len(cellsOf(value)))
			text, _ := value.(string)
			wide[i] = wide[i] || strings.Count(text[:min(len(text), wideColumn)], " ") >= proseSpaces
		}
	}
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := startSheet(book, header, spans, wide)
	if err != nil {
		return err
	}
	line := 1
	for row, err := range rows {
		if err != nil {
			return err
		}
		if line++; line > excelize.TotalRows {
			return fmt.Errorf("a sheet holds at most %d rows; write CSV or JSON Lines", excelize.TotalRows)
		}
		var cells []any
		for i, value := range row {
			parts := cellsOf(value)
			cells = append(append(cells, parts...), make([]any, spans[i]-len(parts))...)
		}
		if err := sheet.SetRow("A"+strconv.Itoa(line), cells); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// startSheet writes a header that stays in view.
func startSheet(book *excelize.File, header []string, spans []int, wide []bool) (*excelize.StreamWriter, error) {
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return nil, err
	}
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return nil, err
	}
	var cells []any
	for i, name := range header {
		cells = append(cells, excelize.Cell{StyleID: bold, Value: name})
		if wide[i] {
			if err := sheet.SetColWidth(len(cells), len(cells), wideColumn); err != nil {
				return nil, err
			}
		}
		for range spans[i] - 1 {
			cells = append(cells, excelize.Cell{StyleID: bold, Value: name + dataset.Continued})
		}
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return nil, err
	}
	return sheet, sheet.SetRow("A1", cells)
}

// cellsOf returns the one or more cells that hold a value.
func cellsOf(value any) []any {
	text, _ := value.(string)
	if raw, ok := value.(json.RawMessage); ok {
		text = string(raw)
		// A spreadsheet keeps 15 digits, so a longer id stays text.
		if number, err := strconv.ParseFloat(text, 64); err == nil && (len(text) <= 15 || strings.ContainsAny(text, ".eE")) {
			return []any{number}
		}
	}
	if text == "" {
		return []any{nil}
	}
	var cells []any
	start, used := 0, 0
	for i, r := range text {
		if used += utf16.RuneLen(r); used > excelize.TotalCellChars {
			cells, start, used = append(cells, text[start:i]), i, utf16.RuneLen(r)
		}
	}
	return append(cells, text[start:])
}
