package gattinatest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"gattina/internal/atomicfile"
)

const format = 1

// A document is a baseline or a recording, as stored.
type document[Entry any] struct {
	Format  int     `json:"format"`
	Kind    string  `json:"kind"`
	Entries []Entry `json:"entries"`
}

func switchedOn(variable string) bool {
	on, _ := strconv.ParseBool(os.Getenv(variable))
	return on
}

func load[Entry any](path, kind string) ([]Entry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var doc document[Entry]
	err = json.Unmarshal(data, &doc)
	switch {
	case doc.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this gattina reads up to %d; upgrade it", path, doc.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%s is not a %s: %w", path, kind, err)
	case doc.Kind != kind:
		return nil, fmt.Errorf("%s is not a %s; choose another file", path, kind)
	}
	return doc.Entries, nil
}

var updating sync.Mutex // parallel tests may share a file

// update replaces a file's entries. It never overwrites a file of another kind, nor leaves half of one.
func update[Entry any](path, kind string, change func([]Entry) []Entry) error {
	updating.Lock()
	defer updating.Unlock()
	entries, err := load[Entry](path, kind)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := json.MarshalIndent(document[Entry]{format, kind, change(entries)}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, bytes.NewReader(append(data, '\n')))
}
