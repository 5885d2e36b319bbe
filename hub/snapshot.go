package hub

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gattina/internal/checksum"
	"gattina/internal/head"
	"gattina/internal/tokenizer"
	"gattina/internal/weights"
)

var (
	errIncomplete = errors.New("missing")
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

// gather goes through the files that gattina reads. The one that a model cannot
// do without comes last, so an interrupted download never passes for a whole one.
func (s *snapshot) gather(m Model) error {
	if m.Pin != nil {
		return s.gatherPinned(m.Pin)
	}
	lack := s.gatherTransformer(m)
	if m.TokenizerOnly || !errors.Is(lack, errIncomplete) {
		return lack
	}
	// Asked for only now, or no model that Python cached would look complete.
	if found, err := s.want("", head.FileName); found || err != nil {
		return err
	}
	return lack
}

func (s *snapshot) gatherTransformer(m Model) error {
	root := ""
	if !m.TokenizerOnly {
		var err error
		if root, err = s.gatherModules(); err != nil {
			return err
		}
		if err := s.need(root, "config.json"); err != nil {
			return err
		}
	}
	vocabularies, settings := tokenizer.Files[:2], tokenizer.Files[2:]
	for _, name := range settings {
		if _, err := s.want(root, name); err != nil {
			return err
		}
	}
	if m.TokenizerOnly {
		return s.need(root, vocabularies...)
	}
	// A classifier may borrow another model's tokenizer.
	if _, err := s.want(root, vocabularies...); err != nil {
		return err
	}
	return s.needWeights(root)
}

func (s *snapshot) needWeights(folder string) error {
	return s.need(folder, weights.Safetensors, weights.PyTorch)
}

// gatherModules gets what sentence-transformers adds to a model, and returns
// the subfolder of the transformer itself.
func (s *snapshot) gatherModules() (root string, err error) {
	const list = "modules.json"
	if found, err := s.want("", list); !found {
		return "", err
	}
	var modules []struct{ Path, Type string }
	data, err := os.ReadFile(s.path(list))
	if err == nil {
		err = json.Unmarshal(data, &modules)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.path(list), err)
	}
	for _, module := range modules {
		switch {
		case module.Path != "" && module.Path != "." && !isPlainPath(module.Path):
			return "", fmt.Errorf("%s names the folder %q, which is refused as unsafe", list, module.Path)
		case strings.HasSuffix(module.Type, ".Transformer"):
			root = module.Path
			_, err = s.want(root, "sentence_bert_config.json")
		case strings.HasSuffix(module.Type, ".Pooling"):
			err = s.need(module.Path, "config.json")
		case strings.HasSuffix(module.Type, ".Dense"):
			if err = s.need(module.Path, "config.json"); err == nil {
				err = s.needWeights(module.Path)
			}
		}
		if err != nil {
			return "", err
		}
	}
	_, err = s.want("", "config_sentence_transformers.json")
	return root, err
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
			if err := s.need("", name); err != nil {
				return err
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
func (s *snapshot) want(folder string, choices ...string) (found bool, err error) {
	for _, asking := range []bool{false, true} {
		for _, name := range choices {
			name = path.Join(folder, name)
			if !isPlainPath(name) {
				return false, fmt.Errorf("the file name %q is refused as unsafe", name)
			}
			if asking {
				found, err = s.obtain(name)
			} else {
				found = !s.afresh && s.has(name)
			}
			switch {
			case err != nil:
				return false, fmt.Errorf("%s: %w", name, err)
			case found:
				s.files = append(s.files, name)
				return true, nil
			case asking:
				s.absent = append(s.absent, name)
			}
		}
	}
	return false, nil
}

func (s *snapshot) need(folder string, choices ...string) error {
	found, err := s.want(folder, choices...)
	if err == nil && !found {
		return fmt.Errorf("%s is %w", path.Join(folder, strings.Join(choices, " or ")), errIncomplete)
	}
	return err
}
