package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gattina/internal/atomicfile"
	"gattina/internal/checksum"
)

// Export fetches a model and copies it, as plain files, to a subfolder of dir,
// which it returns. With dir as [Options.Dir], [Fetch] then needs no network, no
// home folder and no right to write. Keep the files' times when you move dir, as
// tar, cp -p and container builds do, and they will not be hashed again.
func Export(ctx context.Context, m Model, dir string, opts Options) (folder string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// With no home folder, the download goes through a cache in dir. Its name is fixed, so
	// that the run after a kill resumes from it and removes it. The lock keeps it to one run.
	temporary := filepath.Join(dir, ".gattina-download")
	lock, err := atomicfile.AwaitLock(ctx, temporary)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temporary), lock.Release()) }()
	env := readEnvironment()
	env.cache = cmp.Or(env.cache, temporary)
	s, err := fetch(ctx, m, opts, env)
	if err != nil {
		return "", err
	}
	folder = exportFolder(m, dir)
	for _, name := range s.absent { // left by an earlier commit, it would still be read
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	for _, name := range s.files {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if err := exportFile(filepath.Join(folder, name), s.path(name)); err != nil {
			return "", fmt.Errorf("model %s: %w", m, err)
		}
	}
	return folder, nil
}

func exportFile(to, from string) error {
	sum, err := checksum.File(from)
	if err != nil {
		return err
	}
	if present, _ := checksum.File(to); present != sum {
		if err := copyFile(to, from); err != nil {
			return err
		}
	}
	return checksum.Note(to, sum)
}

func exportFolder(m Model, dir string) string { return filepath.Join(dir, flatten(m.String())) }

// exported finds a model among those that Export wrote.
func exported(m Model, dir string) (*snapshot, error) {
	s := &snapshot{folder: exportFolder(m, dir), obtain: func(string) (bool, error) { return false, nil }}
	if err := s.gather(m); err != nil {
		return nil, fmt.Errorf("%w: in %s, %w", ErrUnavailable, s.folder, err)
	}
	return s, nil
}
