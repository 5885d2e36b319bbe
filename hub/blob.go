package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"

	"gattina/internal/checksum"
	"gattina/internal/retry"
)

var errDamaged = errors.New("the bytes received do not match the hub's hash; try again")

// store makes sure that the cache has the file's content, and links it at path.
func (r *repository) store(ctx context.Context, c *client, file remoteFile, path string) error {
	if r.model.Pin != nil {
		file.pinned = r.model.Pin.SHA256[file.name]
		if isHex(file.etag, 64) && file.etag != file.pinned {
			return errNotPinned
		}
	}
	if file.isAt(path) {
		return nil
	}
	blob := r.path("blobs", file.etag)
	for _, folder := range []string{r.locks, filepath.Dir(blob), filepath.Dir(path)} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return fmt.Errorf("%w; set HF_HOME to a folder that can be written", err)
		}
	}

	// Python takes the same lock. The system frees it if its holder is killed.
	lock := flock.New(filepath.Join(r.locks, file.etag+".lock"), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if !file.isAt(blob) {
		if _, err := retry.Do(ctx, c.tries, firstPause, func() (any, error) { return nil, r.receive(ctx, c, file, blob) }); err != nil {
			return err
		}
	}
	// With the blob in place, the lock guards nothing more.
	defer os.Remove(lock.Path())
	return link(blob, path)
}

// receive continues the download of a blob, and names it once it is right.
func (r *repository) receive(ctx context.Context, c *client, file remoteFile, blob string) error {
	partial := blob + ".incomplete"
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return backoff.Permanent(err)
	}
	err = c.copyRest(ctx, f, file, func(done int64) {
		if r.opts.Progress != nil {
			r.opts.Progress(Progress{r.model.ID, file.name, done, file.size})
		}
	})
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return backoff.Permanent(err)
	}
	if err != nil {
		return err
	}
	sum, err := file.verify(partial)
	if err != nil {
		os.Remove(partial)
		if errors.Is(err, errDamaged) {
			return err
		}
		return backoff.Permanent(err)
	}
	if err := os.Rename(partial, blob); err != nil {
		return backoff.Permanent(err)
	}
	_ = checksum.Note(blob, sum) // without it, the file is hashed once more
	return nil
}

func (f remoteFile) isAt(path string) bool {
	if isHex(f.etag, 64) {
		sum, _ := checksum.File(path)
		return sum == f.etag
	}
	_, err := f.verify(path)
	return err == nil
}

// verify checks a local copy, and returns its SHA-256. The hub's ETag is that
// hash for a large file, and Git's hash of the blob for a small one.
func (f remoteFile) verify(path string) (string, error) {
	local, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer local.Close()
	info, err := local.Stat()
	if err != nil {
		return "", err
	}
	plain, git := sha256.New(), sha1.New()
	hashes := io.Writer(plain)
	if isHex(f.etag, 40) {
		fmt.Fprintf(git, "blob %d\x00", info.Size())
		hashes = io.MultiWriter(plain, git)
	}
	if _, err := io.Copy(hashes, local); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(plain.Sum(nil))
	switch {
	case sum == f.pinned:
	case f.size >= 0 && info.Size() != f.size,
		isHex(f.etag, 64) && f.etag != sum,
		isHex(f.etag, 40) && f.etag != hex.EncodeToString(git.Sum(nil)):
		return "", errDamaged
	case f.pinned != "":
		return "", errNotPinned
	}
	return sum, nil
}

// link makes path name the blob: by a symbolic link, or a hard one where
// Windows allows none, or else a copy.
func link(blob, path string) error {
	want, err := os.Stat(blob)
	if err != nil {
		return err
	}
	if have, err := os.Stat(path); err == nil && os.SameFile(have, want) {
		return nil
	}
	relative, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	os.Remove(path)
	if err := os.Symlink(relative, path); err == nil || errors.Is(err, fs.ErrExist) || os.Link(blob, path) == nil {
		return nil
	}
	return copyFile(path, blob)
}

func copyFile(to, from string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	return writeFile(to, f)
}
