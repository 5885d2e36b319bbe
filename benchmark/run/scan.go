package run

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"gattina/dataset"
)

// A storedRow is what resuming needs of a row.
type storedRow struct {
	Name        string          `json:"model"`
	Settings    json.RawMessage `json:"settings"`
	Format      int             `json:"format"`
	Key         string          `json:"article_key"`
	Error       string          `json:"error"`
	Text, Title any

	// line is the row's text, which the next row overwrites, and number its place in the file.
	line   []byte
	number int
}

func (r storedRow) identity() identity { return identity{r.Name, string(r.Settings)} }

func (r storedRow) succeeded() bool { return r.Error == "" }

// scan visits the rows of a run file, which may be missing, and fails at a line
// that is not one. It returns the file's size less any row that a kill cut off.
func scan(path string, visit func(storedRow) error) (size int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, dataset.MaxRow+len("\r\n"))
	var length int
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		length, _, err = bufio.ScanLines(data, atEOF)
		if length > 0 {
			line = data[:length] // With its end, which only a row that was cut off lacks.
		}
		return length, line, err
	})
	n := 1
	for ; lines.Scan(); n++ {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			row := storedRow{line: line, number: n}
			err := json.Unmarshal(line, &row)
			_, broken := errors.AsType[*json.SyntaxError](err)
			if ended := bytes.HasSuffix(lines.Bytes(), []byte("\n")); broken && !ended && (size > 0 || line[0] == '{') {
				return size, nil
			}
			if err := row.validate(err == nil); err != nil {
				return 0, fmt.Errorf("%s:%d: %w", path, n, err)
			}
			if err := visit(row.withCurrentKey()); err != nil {
				return 0, err
			}
		}
		size += int64(length)
	}
	if err = lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("%s:%d: %w", path, n, dataset.ErrRowTooLong)
	}
	return size, err
}

func (r storedRow) validate(parsed bool) error {
	switch {
	case r.Format > dataset.Version:
		return fmt.Errorf("the run has format %d, and this gattina reads up to format %d; upgrade it", r.Format, dataset.Version)
	case !parsed || r.Key == "" || !bytes.HasPrefix(r.Settings, []byte("{")):
		return errors.New("this is not a row of a run, so the file is left alone; write to another one")
	}
	return nil
}

// withCurrentKey works out the key of an article with markup again, since
// the release that wrote the row may have found another text in it.
func (r storedRow) withCurrentKey() storedRow {
	article, _ := r.Text.(string)
	if title, isText := r.Title.(string); strings.ContainsAny(article+title, "<&") && (isText || r.Title == nil) {
		r.Key = dataset.Row{Text: article, Title: title}.Key()
	}
	return r
}
