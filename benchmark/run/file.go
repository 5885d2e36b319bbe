package run

import (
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
// At every moment the file has at most one row for an article, its latest, so that
// any JSON Lines reader sees it rightly, even after a kill. For that, old failures
// wait in a second file while rows are appended. Those that no new row has replaced
// go back when this run ends or the next begins.
type runFile struct {
	path string
	want identity
	lock *flock.Flock
	// succeeded and failed hold the article keys that the file had when it was opened.
	succeeded, failed map[string]bool
	rows              *journal
}

const asideSuffix = ".failed"

func (f *runFile) asidePath() string { return f.path + asideSuffix }

// Retrying reports whether the run file at path lacks failed rows because [Generate]
// is trying them again, or was killed while it did.
func Retrying(path string) bool {
	_, err := os.Stat(path + asideSuffix)
	return err == nil
}

func openRun(path, name string, settings storedSettings) (*runFile, error) {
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
	if err := f.restoreFailures(); err != nil {
		return err
	}
	size, err := f.index()
	if err == nil && len(f.failed) > 0 {
		size, err = f.setFailuresAside()
	}
	if err == nil {
		f.rows, err = openJournal(f.path, size)
	}
	return err
}

// index notes which articles the file has, and returns the size of its whole rows.
func (f *runFile) index() (size int64, err error) {
	f.succeeded, f.failed = map[string]bool{}, map[string]bool{}
	return f.want.scan(f.path, func(row storedRow, _ []byte) error {
		if row.Error == "" {
			f.succeeded[row.Key] = true
		} else {
			f.failed[row.Key] = true
		}
		return nil
	})
}

func (f *runFile) add(row dataset.Fields) error {
	line, err := row.MarshalJSON()
	switch {
	case err != nil:
		return err
	case len(line) >= dataset.MaxRow:
		return dataset.ErrRowTooLong
	}
	return f.rows.add(line)
}

// setFailuresAside leaves the successes in the file, and returns their size.
func (f *runFile) setFailuresAside() (size int64, err error) {
	if _, err := f.copyRows(f.asidePath(), func(row storedRow) bool { return row.Error != "" }); err != nil {
		return 0, err
	}
	if size, err = f.copyRows(f.path, func(row storedRow) bool { return row.Error == "" }); err != nil {
		return 0, errors.Join(err, f.restoreFailures())
	}
	return size, nil
}

func (f *runFile) copyRows(to string, keep func(storedRow) bool) (size int64, err error) {
	out, err := atomicfile.Create(to)
	if err != nil {
		return 0, err
	}
	defer out.Discard()
	_, err = f.want.scan(f.path, func(row storedRow, line []byte) error {
		if !keep(row) {
			return nil
		}
		n, err := fmt.Fprintf(out, "%s\n", line)
		size += int64(n)
		return err
	})
	if err != nil {
		return 0, err
	}
	return size, out.Commit()
}

// restoreFailures appends the waiting failures whose articles have no row. Doing it twice, after a kill, changes nothing.
func (f *runFile) restoreFailures() error {
	if !Retrying(f.path) {
		return nil
	}
	if _, err := os.Stat(f.path); errors.Is(err, fs.ErrNotExist) { // The user deleted the run, to start again.
		return os.Remove(f.asidePath())
	}
	size, err := f.index()
	if err != nil {
		return err
	}
	rows, err := openJournal(f.path, size)
	if err != nil {
		return err
	}
	_, err = f.want.scan(f.asidePath(), func(row storedRow, line []byte) error {
		if f.succeeded[row.Key] || f.failed[row.Key] {
			return nil
		}
		f.failed[row.Key] = true
		return rows.add(slices.Clip(line))
	})
	if err := errors.Join(err, rows.close()); err != nil {
		return err
	}
	return os.Remove(f.asidePath())
}

func (f *runFile) close() error {
	err := errors.Join(f.rows.close(), f.restoreFailures())
	if info, _ := os.Stat(f.path); err == nil && info != nil && info.Size() == 0 {
		err = os.Remove(f.path)
	}
	return errors.Join(err, f.releaseLock())
}
