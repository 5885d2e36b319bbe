package benchmark

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"gattina/dataset"
	"gattina/internal/atomicfile"
)

// A runFile is a run that this process alone may add to.
//
// At every moment the file has one row for an article, so that any JSON Lines
// reader sees it rightly. New articles are appended. New tries at failed ones go
// to a second file, and replace their failures together, in one rename, when
// this run ends or the next begins.
type runFile struct {
	path string
	want runIdentity
	lock *flock.Flock
	// succeeded and failed hold the article keys that the file had when it was opened.
	succeeded, failed map[string]bool
	rows, retries     *journal
}

func (f *runFile) retriesPath() string { return f.path + ".retries" }

func openRun(path, name string, settings runSettings) (*runFile, error) {
	info, err := os.Stat(path)
	otherFormat := slices.Contains([]string{".csv", ".tsv", ".xlsx", ".parquet", ".gz"}, strings.ToLower(filepath.Ext(path)))
	if otherFormat || path == "" || path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot keep a run in %q: it needs a plain JSON Lines file, such as run.jsonl", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	f := &runFile{path: path}
	if f.want, err = identify(name, settings); err != nil {
		return nil, err
	}
	if err := f.takeLock(); err != nil {
		return nil, err
	}
	if err := f.resume(); err != nil {
		return nil, errors.Join(err, f.releaseLock())
	}
	return f, nil
}

// takeLock takes a lock that the system drops when the process dies. It is on a
// file of its own, since the run file gets replaced.
func (f *runFile) takeLock() error {
	f.lock = flock.New(f.path + ".lock")
	locked, err := f.lock.TryLock()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	if locked {
		// A run that was ending may have removed the lock file after we opened it.
		held, _ := f.lock.Stat()
		if named, err := os.Stat(f.lock.Path()); err == nil && os.SameFile(held, named) {
			return nil
		}
	}
	return errors.Join(fmt.Errorf("%s: another run is writing it; wait for that one, or choose another file", f.path), f.lock.Close())
}

func (f *runFile) releaseLock() error {
	_ = os.Remove(f.lock.Path()) // Windows refuses, and a lock file that stays does no harm.
	return f.lock.Close()
}

func (f *runFile) resume() error {
	if err := f.applyRetries(); err != nil {
		return err
	}
	size, err := f.index()
	if err != nil {
		return err
	}
	if f.rows, err = openJournal(f.path, size); err != nil || len(f.failed) == 0 {
		return err
	}
	if f.retries, err = openJournal(f.retriesPath(), 0); err != nil {
		return errors.Join(err, f.rows.close())
	}
	return nil
}

// index notes which articles the file has, and returns the size of its whole rows.
func (f *runFile) index() (size int64, err error) {
	f.succeeded, f.failed = map[string]bool{}, map[string]bool{}
	return f.want.scan(f.path, func(row storedRow, _ []byte) {
		if row.Error == "" {
			f.succeeded[row.Key] = true
		} else {
			f.failed[row.Key] = true
		}
	})
}

func (f *runFile) add(key string, row dataset.Fields) error {
	line, err := row.MarshalJSON()
	switch {
	case err != nil:
		return err
	case len(line) >= dataset.MaxRow:
		return dataset.ErrRowTooLong
	case f.failed[key]:
		return f.retries.add(line)
	}
	return f.rows.add(line)
}

// applyRetries puts each retried row in the place of its failure. Doing it twice, after a kill, changes nothing.
func (f *runFile) applyRetries() error {
	info, err := os.Stat(f.retriesPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if _, err := f.index(); err != nil {
		return err
	}
	if info.Size() > 0 && len(f.failed) > 0 {
		if err := f.rewrite(); err != nil {
			return err
		}
	}
	return os.Remove(f.retriesPath())
}

func (f *runFile) rewrite() error {
	retried := map[string]bool{}
	if _, err := f.want.scan(f.retriesPath(), func(row storedRow, _ []byte) { retried[row.Key] = true }); err != nil {
		return err
	}
	next, err := atomicfile.Create(f.path)
	if err != nil {
		return err
	}
	defer next.Discard()
	out := bufio.NewWriter(next) // Flush reports any error.
	copyIf := func(path string, keep func(storedRow) bool) error {
		_, err := f.want.scan(path, func(row storedRow, line []byte) {
			if keep(row) {
				fmt.Fprintf(out, "%s\n", line)
			}
		})
		return err
	}
	err = errors.Join(
		copyIf(f.path, func(row storedRow) bool { return row.Error == "" || !retried[row.Key] }),
		copyIf(f.retriesPath(), func(row storedRow) bool { return f.failed[row.Key] && !f.succeeded[row.Key] }),
		out.Flush())
	if err != nil {
		return err
	}
	return next.Commit()
}

func (f *runFile) close() error {
	err := f.rows.close()
	if f.retries != nil {
		err = errors.Join(err, f.retries.close(), f.applyRetries())
	}
	if f.rows.size == 0 {
		err = errors.Join(err, os.Remove(f.path))
	}
	return errors.Join(err, f.releaseLock())
}
