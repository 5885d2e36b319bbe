// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File collects what will replace its target on Commit.
type File struct {
	file   *os.File
	path   string // as the user spelt it
	target string // empty for a device or a pipe, which is written in place
	unlock func() // lets other runs take the temporary file for a leftover
}

// Create starts a file at path. It refuses a path that is one of inputs, or under a [Lock].
func Create(path string, inputs ...string) (*File, error) {
	if err := CheckNotInput(path, inputs...); err != nil {
		return nil, err
	}
	if err := checkNotLocked(path); err != nil {
		return nil, err
	}
	return create(path)
}

// Write is [Create] and [File.Commit] for content that is ready.
func Write(path string, content io.Reader) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := io.Copy(f, content); err != nil {
		return err
	}
	return f.Commit()
}

func create(path string) (*File, error) {
	f := &File{path: path}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return f, f.explain(err)
	}
	if f.target, err = filepath.EvalSymlinks(path); err != nil {
		f.target = path
	}
	folder, name := filepath.Split(f.target)
	removeLeftovers(folder, name)
	temp := filepath.Join(folder, tempName(name))
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
	}
	f.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		f.unlock, _ = claim(temp) // a file system without locks still takes the file
	}
	return f, f.explain(err)
}

// CheckNotInput returns an error if path is one of inputs under any name, or a
// file in a folder among them. The input "-" is standard input.
func CheckNotInput(path string, inputs ...string) error {
	out, _ := os.Stat(path)
	if out == nil || !out.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		in, err := os.Stat(input)
		if input == "-" {
			in, err = os.Stdin.Stat()
		}
		if err == nil && (os.SameFile(in, out) || in.IsDir() && holds(in, path)) {
			return fmt.Errorf("%s is an input and would be overwritten; choose another output path", path)
		}
	}
	return nil
}

// holds reports whether the file at path lies in folder, at any depth.
func holds(folder fs.FileInfo, path string) bool {
	path, _ = filepath.Abs(path)
	for path, _ = filepath.EvalSymlinks(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if parent, err := os.Stat(filepath.Dir(path)); err == nil && os.SameFile(parent, folder) {
			return true
		}
	}
	return false
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.explain(err)
}

// Commit puts the file in place.
func (f *File) Commit() error {
	if f.target == "" {
		return f.explain(f.file.Close())
	}
	defer f.Discard()
	if err := f.file.Sync(); err != nil {
		return f.explain(err)
	}
	if err := f.file.Close(); err != nil {
		return f.explain(err)
	}
	return f.explain(os.Rename(f.file.Name(), f.target))
}

// Discard leaves the target as it was. After Commit it does nothing, so it can be deferred.
func (f *File) Discard() {
	f.file.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
		f.unlock()
	}
}

// explain names the user's path in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
