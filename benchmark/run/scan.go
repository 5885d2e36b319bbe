package run

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"

	"gattina/dataset"
	"gattina/llm"
)

// storedSettings is the settings column of a run.
type storedSettings struct {
	*llm.Settings
	Prompt       string `json:"prompt"`
	ExamplesSeed int64  `json:"examples_seed"`
}

// A identity is what all the rows of a run share.
type identity struct {
	Name     string          `json:"model"`
	Settings json.RawMessage `json:"settings"`
}

func identify(name string, settings storedSettings) (identity, error) {
	data, err := json.Marshal(settings)
	return identity{name, data}, err
}

// A storedRow is what resuming needs of a row.
type storedRow struct {
	identity
	Format int    `json:"format"`
	Key    string `json:"article_key"`
	Error  string `json:"error"`
}

// scan visits the rows of a run file, which may be missing, and fails at one
// from another run. It returns the file's size less any row that a kill cut off.
func (want identity) scan(path string, visit func(row storedRow, line []byte) error) (size int64, err error) {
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
			var row storedRow
			err := json.Unmarshal(line, &row)
			_, broken := errors.AsType[*json.SyntaxError](err)
			if ended := bytes.HasSuffix(lines.Bytes(), []byte("\n")); broken && !ended && (size > 0 || line[0] == '{') {
				return size, nil
			}
			if err := want.admit(row, err == nil); err != nil {
				return 0, fmt.Errorf("%s:%d: %w", path, n, err)
			}
			if err := visit(row, line); err != nil {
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

// admit returns an error unless row is of the run that we want.
func (want identity) admit(row storedRow, parsed bool) error {
	var had, now map[string]any
	switch {
	case row.Format > dataset.Version:
		return fmt.Errorf("the run has format %d, and this gattina reads up to format %d; upgrade it", row.Format, dataset.Version)
	case !parsed || row.Key == "" || json.Unmarshal(row.Settings, &had) != nil:
		return errors.New("this is not a row of a run, so the file is left alone; write to another one")
	}
	if err := json.Unmarshal(want.Settings, &now); err != nil {
		return err
	}
	all := maps.Clone(now)
	maps.Copy(all, had)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !reflect.DeepEqual(had[name], now[name]) {
			return mismatch(name, had[name], now[name])
		}
	}
	if row.Name != want.Name {
		return mismatch("name", row.Name, want.Name)
	}
	return nil
}

func mismatch(setting string, had, now any) error {
	before, _ := json.Marshal(had) // Both came from JSON.
	after, _ := json.Marshal(now)
	return fmt.Errorf("the run was made with %s %.80s, not %.80s; a file holds one model, prompt and settings, so write to another one", setting, before, after)
}
