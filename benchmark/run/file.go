package run

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gattina/dataset"
	"gattina/internal/atomicfile"
)

// A file is a run that this process alone may add to.
//
// At every moment the file has at most one row for an article, its latest, so that
// any JSON Lines reader sees it rightly, even after a kill. For that, old failures
// wait in a second file while rows are appended. Those that no new row has replaced
// go back when this run ends or the next begins.
//
// If another program replaces the file all the same, its rows and those still to
// come go to a third file, from which the next run takes them back.
type file struct {
	path string
	want identity
	lock *atomicfile.Lock
	// succeeded and failed hold the article keys that the file had when it was opened.
	succeeded, failed map[string]bool

	mu   sync.Mutex
	rows *journal
	// replaced is set once rows is the third file.
	replaced error
}

const (
	asideSuffix  = ".failed"
	rescueSuffix = ".rescued"
)

// Retrying reports whether the run file at path lacks rows that wait beside it: failed ones that
// [Generate] is trying again, or was when it was killed, or those of a file that was replaced under it.
func Retrying(path string) bool { return exists(path+asideSuffix) || exists(path+rescueSuffix) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// open locks a run and makes it ready for new rows. Given the identities of the
// headlines that the run has, resume returns that of the new ones.
func open(path string, resume func(stored []identity) identity) (*file, error) {
	info, err := os.Stat(path)
	otherFormat := slices.Contains([]string{".csv", ".tsv", ".xlsx", ".parquet", ".gz"}, strings.ToLower(filepath.Ext(path)))
	if otherFormat || path == "" || path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot keep a run in %q: it needs a plain JSON Lines file, such as run.jsonl", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	f := &file{path: path}
	if f.lock, err = atomicfile.TakeLock(path); err != nil {
		return nil, err
	}
	if err = f.checkIdentity(resume); err == nil {
		err = f.prepare()
	}
	if err != nil {
		return nil, errors.Join(err, f.lock.Release())
	}
	return f, nil
}

// checkIdentity refuses a file with headlines of another run. Failed rows bind
// nothing, so that the user can follow the advice in their errors.
func (f *file) checkIdentity(resume func([]identity) identity) error {
	var stored []identity
	places := map[identity]string{}
	for _, path := range []string{f.path, f.path + rescueSuffix} {
		_, err := scan(path, func(row storedRow) error {
			if id := row.identity(); row.succeeded() && places[id] == "" {
				stored, places[id] = append(stored, id), fmt.Sprintf("%s:%d", path, row.number)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	f.want = resume(stored)
	for _, id := range stored {
		if err := f.want.admit(id); err != nil {
			return fmt.Errorf("%s: %w", places[id], err)
		}
	}
	return nil
}

// prepare leaves all of the run's headlines in the file, and all of its failures aside.
func (f *file) prepare() error {
	if err := f.restoreFailures(); err != nil {
		return err
	}
	size, err := f.index()
	if err == nil && len(f.failed) > 0 {
		size, err = f.setFailuresAside()
	}
	if err == nil && exists(f.path+rescueSuffix) {
		size, err = f.takeBack(f.path+rescueSuffix, size, func(row storedRow) bool { return row.succeeded() && !f.succeeded[row.Key] })
	}
	if err == nil {
		f.rows, err = openJournal(f.path, size)
	}
	return err
}

// index notes which articles the file has, and returns the size of its whole rows.
func (f *file) index() (size int64, err error) {
	f.succeeded, f.failed = map[string]bool{}, map[string]bool{}
	return scan(f.path, func(row storedRow) error {
		f.note(row)
		return nil
	})
}

func (f *file) note(row storedRow) {
	if row.succeeded() {
		f.succeeded[row.Key] = true
	} else {
		f.failed[row.Key] = true
	}
}

// countOthers returns the number of articles that the file had and keys lacks.
func (f *file) countOthers(keys map[string]bool) int {
	others := maps.Clone(f.succeeded)
	maps.Copy(others, f.failed)
	maps.DeleteFunc(others, func(key string, _ bool) bool { return keys[key] })
	return len(others)
}

func (f *file) add(row dataset.Fields) error {
	line, err := row.MarshalJSON()
	switch {
	case err != nil:
		return err
	case len(line) >= dataset.MaxRow:
		return dataset.ErrRowTooLong
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rescueIfReplaced()
	return errors.Join(f.rows.add(line), f.replaced)
}

// rescueIfReplaced goes on in another file when the run's name no longer leads to what we wrote.
// The system keeps a file that has lost its name for as long as we hold it open.
func (f *file) rescueIfReplaced() {
	if f.replaced != nil || f.rows.isAt(f.path) {
		return
	}
	path := f.path + rescueSuffix
	rescued, err := openJournal(path, 0)
	if err == nil {
		rescued.size, err = io.Copy(io.NewOffsetWriter(rescued.file, 0), f.rows.content())
		_ = f.rows.close() // Nothing more is read from it.
		f.rows = rescued
	}
	const cause = "another program replaced, changed or removed %s during the run"
	f.replaced = fmt.Errorf(cause+"; the replies are in %s, and the same command puts them back", f.path, path)
	if err != nil {
		f.replaced = fmt.Errorf(cause+", and its rows could not be saved: %w", f.path, err)
	}
}

// setFailuresAside leaves the successes in the file, and returns their size.
func (f *file) setFailuresAside() (size int64, err error) {
	if _, err := f.copyRows(f.path+asideSuffix, func(row storedRow) bool { return !row.succeeded() }); err != nil {
		return 0, err
	}
	if size, err = f.copyRows(f.path, storedRow.succeeded); err != nil {
		return 0, errors.Join(err, f.restoreFailures())
	}
	return size, nil
}

func (f *file) copyRows(to string, keep func(storedRow) bool) (size int64, err error) {
	out, err := f.lock.Create(to)
	if err != nil {
		return 0, err
	}
	defer out.Discard()
	_, err = scan(f.path, func(row storedRow) error {
		if !keep(row) {
			return nil
		}
		n, err := fmt.Fprintf(out, "%s\n", row.line)
		size += int64(n)
		return err
	})
	if err != nil {
		return 0, err
	}
	return size, out.Commit()
}

// restoreFailures appends the waiting failures whose articles have no row. Doing it twice, after a kill, changes nothing.
func (f *file) restoreFailures() error {
	aside := f.path + asideSuffix
	if !exists(aside) {
		return nil
	}
	if !exists(f.path) { // The user deleted the run, to start again.
		return os.Remove(aside)
	}
	size, err := f.index()
	if err != nil {
		return err
	}
	_, err = f.takeBack(aside, size, func(row storedRow) bool {
		// Failures under another name would make a second model of the run.
		return !f.succeeded[row.Key] && !f.failed[row.Key] && (size == 0 || row.Name == f.want.name)
	})
	return err
}

// takeBack appends the wanted rows of a file beside the run to the run's first size bytes, and removes that file.
func (f *file) takeBack(from string, size int64, wanted func(storedRow) bool) (newSize int64, err error) {
	rows, err := openJournal(f.path, size)
	if err != nil {
		return 0, err
	}
	_, err = scan(from, func(row storedRow) error {
		if !wanted(row) {
			return nil
		}
		f.note(row)
		return rows.add(slices.Clip(row.line))
	})
	if err := errors.Join(err, rows.close()); err != nil {
		return 0, err
	}
	return rows.size, os.Remove(from)
}

// close ends the run. Unless keep is nil, it drops the rows of all other articles.
func (f *file) close(keep map[string]bool) error {
	f.rescueIfReplaced()
	err := errors.Join(f.rows.close(), f.replaced)
	if f.replaced == nil {
		err = errors.Join(err, f.restoreFailures())
	}
	if err == nil && keep != nil {
		_, err = f.copyRows(f.path, func(row storedRow) bool { return keep[row.Key] })
	}
	if info, _ := os.Stat(f.path); err == nil && info != nil && info.Size() == 0 {
		err = os.Remove(f.path)
	}
	return errors.Join(err, f.lock.Release())
}
