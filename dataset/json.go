package dataset

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// jsonLines yields an object for each line that is not blank.
func jsonLines(r *bufio.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		blank := 0 // bytes since the last row, so that a flood of empty lines meets the limit too
		for line := 1; ; line++ {
			data, err := readLine(r)
			if errors.Is(err, ErrRowTooLong) {
				if !yield(Record{Line: line, Bad: err}, nil) {
					return
				}
				for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
					_, err = r.ReadSlice('\n')
				}
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(Record{Line: line}, err)
				return
			}
			// Files that were joined have a byte-order mark each.
			object := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
			if len(object) > 0 {
				blank = 0
				if !yield(jsonRecord(object, line), nil) {
					return
				}
			} else if blank += len(data); blank > maxBlank {
				yield(Record{Line: line}, errBlank)
				return
			}
			if err != nil {
				return
			}
		}
	}
}

// jsonValues yields the objects of an array, or objects that follow each other over several lines, as jq prints them.
func jsonValues(r io.Reader, array bool) iter.Seq2[Record, error] {
	const between = " \t\r\n,["
	return func(yield func(Record, error) bool) {
		w := &window{r: r, line: 1}
		decoder := json.NewDecoder(w)
		fail := func(err error) {
			_, line := w.rest(between)
			yield(Record{Line: line}, explainJSON(err))
		}
		if array {
			_, _ = decoder.Token() // the bracket that chose this reader
		}
		for decoder.More() {
			var object json.RawMessage
			if err := decoder.Decode(&object); err != nil {
				fail(err)
				return
			}
			_, line := w.take(decoder.InputOffset(), between)
			if !yield(jsonRecord(object, line), nil) {
				return
			}
		}
		if array {
			if _, err := decoder.Token(); err != nil {
				fail(err)
				return
			}
			w.take(decoder.InputOffset(), "")
		}
		if _, err := decoder.Token(); err == nil {
			fail(errors.New("there is more after the JSON array; give one array, or one object a line"))
		} else if !errors.Is(err, io.EOF) {
			fail(err)
		}
	}
}

func jsonRecord(data []byte, line int) Record {
	record := Record{Line: line, Bad: checkText(data)}
	if len(data) > MaxRow {
		record.Bad = ErrRowTooLong
	}
	if record.Bad == nil {
		record.Fields, record.Bad = parseObject(data)
	}
	return record
}

func explainJSON(err error) error {
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch message := err.Error(); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), strings.Contains(message, "unexpected end"):
		return errors.New("broken JSON: the row is cut off")
	case strings.Contains(message, "max depth"):
		return errors.New("the JSON is nested deeper than the limit of 10,000 levels")
	case strings.Contains(message, "'N' looking for beginning of value"):
		return errors.New("broken JSON: NaN and None are not JSON; write null")
	case syntax:
		return fmt.Errorf("broken JSON: %w", err)
	}
	return err
}

// parseObject splits a JSON object into its members, in order.
func parseObject(data []byte) (Fields, error) {
	if !json.Valid(data) {
		return nil, explainJSON(json.Unmarshal(data, new(json.RawMessage)))
	}
	object := gjson.ParseBytes(data)
	if !object.IsObject() {
		return nil, errors.New(`a row must be a JSON object, such as {"title": "...", "text": "..."}`)
	}
	var fields Fields
	for name, value := range object.ForEach {
		if len(fields) == maxColumns {
			return nil, errTooWide
		}
		fields = append(fields, Field{name.Str, jsonValue(value)})
	}
	return fields, nil
}

var jsonTrue = json.RawMessage("true")

// jsonValue returns a valid JSON value as a Field holds it.
func jsonValue(value gjson.Result) any {
	switch {
	case value.Type == gjson.Null:
		return nil
	case value.Type != gjson.String:
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value.Raw))
		return json.RawMessage(compact.Bytes())
	case strings.ContainsRune(value.Str, utf8.RuneError): // gjson drops the escape that follows half of a surrogate pair
		_ = json.Unmarshal([]byte(value.Raw), &value.Str)
	}
	return value.Str
}
