// Package checksum gives a file's SHA-256 without reading a big one at every start.
//
// A sum is kept in a note, with the file's size, time and a sample of its bytes.
// A note that no longer fits, or is of another version, is ignored.
package checksum

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// A smaller file is hashed as fast as its note is read.
	worthANote = 1 << 20
	// A file this fresh may change again with no change in its time.
	clockTick = 2 * time.Second
)

// File returns the SHA-256 of a file, in hexadecimal. It looks for a note
// beside the file, then in the user's cache folder, which is the only place
// where it writes one. It works without that folder too.
func File(path string) (string, error) {
	f, err := open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if f.size < worthANote {
		return hashOf(f)
	}
	for _, note := range []string{f.noteBeside(), f.noteInCache()} {
		text, _ := os.ReadFile(note)
		if sum, ok := strings.CutPrefix(string(text), f.stamp); ok && len(sum) == 2*sha256.Size {
			return sum, nil
		}
	}
	settled := time.Since(f.modified).Abs() > clockTick
	sum, err := hashOf(f)
	if note := f.noteInCache(); err == nil && settled && note != "" {
		// Without the note, the next start is only slower.
		_ = os.MkdirAll(filepath.Dir(note), 0o755)
		_ = os.WriteFile(note, []byte(f.stamp+sum), 0o644)
	}
	return sum, err
}

// Note puts the sum of a file that the caller has just written beside it, so
// that it travels with the folder. It sets the file's time back to a whole
// second, which archives and container images keep, and any write would change.
func Note(path, sum string) error {
	past := time.Now().Add(-clockTick).Truncate(time.Second)
	if err := os.Chtimes(path, past, past); err != nil {
		return err
	}
	f, err := open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if f.size < worthANote {
		return nil
	}
	return os.WriteFile(f.noteBeside(), []byte(f.stamp+sum), 0o644)
}

type file struct {
	*os.File
	size     int64
	modified time.Time
	stamp    string // how a note on the file, as it is now, begins
}

func open(path string) (*file, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// The sample tells two models of one size apart where builds fix all times.
	const samples, sampleSize = 16, 4096
	var parts []io.Reader
	for i := range int64(samples) {
		parts = append(parts, io.NewSectionReader(f, info.Size()/samples*i, sampleSize))
	}
	sample, err := hashOf(io.MultiReader(parts...))
	if err != nil {
		f.Close()
		return nil, err
	}
	stamp := fmt.Sprintf("version=1 size=%d time=%d sample=%s sha256=", info.Size(), info.ModTime().UnixNano(), sample)
	return &file{f, info.Size(), info.ModTime(), stamp}, nil
}

func (f *file) noteBeside() string {
	folder, name := filepath.Split(f.Name())
	return filepath.Join(folder, "."+name+".checksum")
}

func (f *file) noteInCache() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "gattina", "checksums", fmt.Sprintf("%x", sha256.Sum256([]byte(f.Name()))))
}

func hashOf(r io.Reader) (string, error) {
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
