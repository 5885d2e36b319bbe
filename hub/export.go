package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
	env := readEnvironment()
	if env.cache == "" {
		if env.cache, err = os.MkdirTemp(dir, ".cache"); err != nil {
			return "", err
		}
		defer os.RemoveAll(env.cache)
	}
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
