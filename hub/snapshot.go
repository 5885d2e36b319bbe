package hub

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gattina/internal/checksum"
	"gattina/internal/model/manifest"
)

var (
	errIncomplete = manifest.ErrMissing
	errNotPinned  = errors.New("differs from the pinned file")
)

// A snapshot is a folder with the files of one commit.
type snapshot struct {
	folder string
	// obtain is asked for a file, and reports whether the folder now has it.
	obtain func(name string) (bool, error)
	// afresh is set to ask obtain even for a file that the folder has.
	afresh bool

	files, absent []string // what gather found, in order, and what it did not
}

func (s *snapshot) path(name string) string { return filepath.Join(s.folder, name) }

func (s *snapshot) has(name string) bool { return s.folder != "" && isFile(s.path(name)) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// gather goes through the files that gattina reads.
func (s *snapshot) gather(m Model) error {
	folder := manifest.Folder{Want: s.want, Read: func(name string) ([]byte, error) { return os.ReadFile(s.path(name)) }}
	switch {
	case m.Pin != nil:
		return s.gatherPinned(m.Pin)
	case m.TokenizerOnly:
		return folder.GatherTokenizer()
	}
	return folder.Gather()
}

func (s *snapshot) gatherPinned(pin *Pin) error {
	// Small files come first: they show a changed model at little cost.
	names := slices.Sorted(maps.Keys(pin.SHA256))
	isSmall := func(name string) bool { return path.Ext(name) == ".json" }
	for _, small := range []bool{true, false} {
		for _, name := range names {
			if isSmall(name) != small {
				continue
			}
			if found, err := s.want(name); found == "" {
				return cmp.Or(err, fmt.Errorf("%s is %w", name, errIncomplete))
			}
			sum, err := checksum.File(s.path(name))
			if err != nil {
				return err
			}
			if sum != pin.SHA256[name] {
				return fmt.Errorf("%s %w", name, errNotPinned)
			}
		}
	}
	return nil
}

// want gets one of some files that stand in for each other: one that is here
// already, or else the first that exists.
func (s *snapshot) want(choices ...string) (name string, err error) {
	for _, asking := range []bool{false, true} {
		for _, name := range choices {
			if !isPlainPath(name) {
				return "", fmt.Errorf("the file name %q is refused as unsafe", name)
			}
			found := !s.afresh && s.has(name)
			if asking {
				found, err = s.obtain(name)
			}
			switch {
			case err != nil:
				return "", fmt.Errorf("%s: %w", name, err)
			case found:
				s.files = append(s.files, name)
				return name, nil
			case asking:
				s.absent = append(s.absent, name)
			}
		}
	}
	return "", nil
}
