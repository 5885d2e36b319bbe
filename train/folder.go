package train

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gattina"
	"gattina/internal/atomicfile"
	"gattina/internal/head"
	"gattina/internal/tune"
)

// A Head is a fitted HA or NS model.
type Head struct {
	head       *head.Head
	checkpoint string // of the run that tuned it
}

// CheckFolder returns an error if saving a model for a metric into a folder would
// lose or hide something there. [Head.Save] calls it; call it too before a long fit.
func CheckFolder(folder string, metric gattina.Metric) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and a model needs a folder", folder)
	}
	holds := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	if holds("config.json") || holds(tune.FileName) && metric != gattina.Facts {
		return fmt.Errorf("%s holds another model, which the new one would hide; give the new one a folder of its own", folder)
	}
	file, _ := os.ReadFile(filepath.Join(folder, head.FileName))
	if task := head.TaskOf(string(file)); task != "" && task != string(metric) {
		return fmt.Errorf("%s holds an %s head, which would be lost; give the new one a folder of its own", folder, strings.ToUpper(task))
	}
	return nil
}

// Save writes the head into a folder, which it makes if need be. An earlier head
// for the same metric is replaced, once the new one is whole. Any other model is left alone, with an error.
func (h *Head) Save(folder string) error {
	if err := CheckFolder(folder, gattina.Metric(h.head.Task)); err != nil {
		return err
	}
	file, err := h.head.Marshal()
	if err != nil {
		return err
	}
	return saveModel(filepath.Join(folder, head.FileName), file, h.checkpoint)
}

// saveModel writes a model's file whole or not at all, and then removes the checkpoint of its run, if any.
func saveModel(path, file, checkpoint string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := atomicfile.Write(path, strings.NewReader(file)); err != nil {
		return err
	}
	if err := os.Remove(checkpoint); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
