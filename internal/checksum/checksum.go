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
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Of(f)
}

// Of is [File] for a file that is open, even if another has since taken its name.
func Of(f *os.File) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	content := io.NewSectionReader(f, 0, info.Size())
	if info.Size() < worthANote {
		return hashOf(content)
	}
	stamp, err := stampOf(f)
	if err != nil {
		return "", err
	}
	beside, inCache := notesOf(f.Name())
	for _, note := range []string{beside, inCache} {
		text, _ := os.ReadFile(note)
		if sum, ok := strings.CutPrefix(string(text), stamp); ok && len(sum) == 2*sha256.Size {
			return sum, nil
		}
	}
	settled := time.Since(info.ModTime()).Abs() > clockTick
	sum, err := hashOf(content)
	if err == nil && settled && inCache != "" {
		// Without the note, the next start is only slower.
		_ = os.MkdirAll(filepath.Dir(inCache), 0o755)
		_ = os.WriteFile(inCache, []byte(stamp+sum), 0o644)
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
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || info.Size() < worthANote {
		return err
	}
	stamp, err := stampOf(f)
	if err != nil {
		return err
	}
	beside, _ := notesOf(path)
	return os.WriteFile(beside, []byte(stamp+sum), 0o644)
}

// stampOf describes a file as it is now: its size, its time and a sample of its bytes.
// A note on the file begins with it.
func stampOf(f *os.File) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	// The sample tells two models of one size apart where builds fix all times.
	const samples, sampleSize = 16, 4096
	h, sample := sha256.New(), make([]byte, sampleSize)
	for i := range int64(samples) {
		n, err := f.ReadAt(sample, info.Size()/samples*i)
		if err != nil && err != io.EOF {
			return "", err
		}
		h.Write(sample[:n])
	}
	return fmt.Sprintf("version=1 size=%d time=%d sample=%x sha256=", info.Size(), info.ModTime().UnixNano(), h.Sum(nil)), nil
}

// Fold makes one sum of several, in order. A single one stays as it is.
func Fold(sums ...string) string {
	folded := sums[0]
	for _, next := range sums[1:] {
		folded = fmt.Sprintf("%x", sha256.Sum256([]byte(folded+next)))
	}
	return folded
}

// notesOf returns the two places for a file's note. The second is "" if there is no cache folder.
func notesOf(path string) (beside, inCache string) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if cache, err := os.UserCacheDir(); err == nil {
		inCache = filepath.Join(cache, "gattina", "checksums", fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
	}
	folder, name := filepath.Split(path)
	return filepath.Join(folder, "."+name+".checksum"), inCache
}

func hashOf(r io.Reader) (string, error) {
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
