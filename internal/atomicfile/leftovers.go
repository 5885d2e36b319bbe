package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

// tagLength is the number of random letters and digits in a temporary file's name.
const tagLength = 8

func tempName(name string) string { return "." + name + "." + rand.Text()[:tagLength] + ".tmp" }

func isTempName(temp, name string) bool {
	tag, ok := strings.CutPrefix(temp, "."+name+".")
	return ok && len(tag) == tagLength+len(".tmp") && strings.TrimLeft(tag, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ".tmp"
}

// removeLeftovers deletes the temporary files that killed writers of name left in folder.
func removeLeftovers(folder, name string) {
	entries, _ := os.ReadDir(filepath.Clean(folder)) // creating the file will name any fault
	for _, entry := range entries {
		if !isTempName(entry.Name(), name) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if unlock, ok := claim(path); ok {
			os.Remove(path)
			unlock()
		}
	}
}

// claim locks a temporary file, unless a living writer has. The system ends a lock with its process.
func claim(path string) (unlock func(), ok bool) {
	if runtime.GOOS == "windows" { // there an open file cannot be removed, and a lock would stop our own writes
		return func() {}, true
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	ok, _ = lock.TryLock()
	return func() { lock.Close() }, ok
}
