package run

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// A journal is a file that grows by whole lines. A line survives the process as
// soon as add returns; flushing it, to survive the machine, holds up no caller.
// It is not safe for concurrent use.
type journal struct {
	file    journalFile
	dirty   chan struct{}
	flushed chan error
	size    int64
	broken  error
}

// A journalFile is an *os.File, or a test's full disk.
type journalFile interface {
	io.ReaderAt
	Stat() (os.FileInfo, error)
	WriteAt(p []byte, offset int64) (int, error)
	Truncate(size int64) error
	Sync() error
	Close() error
}

// openJournal keeps the first size bytes of a file, and ends their last line if need be.
func openJournal(path string, size int64) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	last := []byte{'\n'}
	if err = file.Truncate(size); err == nil && size > 0 {
		_, err = file.ReadAt(last, size-1)
	}
	j := newJournal(file, size)
	if err == nil && last[0] != '\n' {
		err = j.add(nil)
	}
	if err != nil {
		return nil, errors.Join(err, j.close())
	}
	return j, nil
}

func newJournal(file journalFile, size int64) *journal {
	j := &journal{file: file, size: size, dirty: make(chan struct{}, 1), flushed: make(chan error)}
	go func() {
		var first error
		for range j.dirty {
			if err := file.Sync(); first == nil {
				first = err
			}
		}
		j.flushed <- first
	}()
	return j
}

func (j *journal) add(line []byte) error {
	if j.broken != nil {
		return j.broken
	}
	n, err := j.file.WriteAt(append(line, '\n'), j.size)
	if err != nil {
		_ = j.file.Truncate(j.size) // If the half line stays, the next run drops it.
		j.broken = fmt.Errorf("%w; the rows so far are safe, so mend that and run again", err)
		return j.broken
	}
	j.size += int64(n)
	select {
	case j.dirty <- struct{}{}:
	default:
	}
	return nil
}

// isAt reports whether path still names the journal's file, and nothing else has changed its size.
func (j *journal) isAt(path string) bool {
	ours, err := j.file.Stat()
	named, _ := os.Stat(path)
	return err == nil && os.SameFile(ours, named) && (ours.Size() == j.size || j.broken != nil)
}

// content returns what was written, or nothing if another program has changed the file in place.
func (j *journal) content() io.Reader {
	if info, err := j.file.Stat(); err != nil || info.Size() != j.size {
		return io.MultiReader()
	}
	return io.NewSectionReader(j.file, 0, j.size)
}

func (j *journal) close() error {
	close(j.dirty)
	return errors.Join(<-j.flushed, j.file.Close())
}
