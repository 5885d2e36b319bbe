// Package manifest knows which files make up a model's folder. Package hub
// downloads those, and package model reads them.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"gattina/internal/bert"
	"gattina/internal/tokenizer"
	"gattina/internal/weights"
)

// The files that describe a model.
const (
	Config   = "config.json"                       // of the transformer, or of a module
	Modules  = "modules.json"                      // sentence-transformers' list of modules
	Settings = "config_sentence_transformers.json" // its settings for the whole model
)

// TransformerSettings are the names that sentence-transformers tries, in this order, for the settings of its Transformer module.
var TransformerSettings = []string{
	"sentence_bert_config.json", "sentence_roberta_config.json", "sentence_distilbert_config.json", "sentence_camembert_config.json",
	"sentence_albert_config.json", "sentence_xlm-roberta_config.json", "sentence_xlnet_config.json",
}

// trained are the files that package train may write to a folder.
var trained = []string{"gattina.head", "gattina.adapter"}

// ErrMissing is in the error for a folder that lacks a file that the model cannot do without.
var ErrMissing = errors.New("missing")

// A Module is an entry of modules.json.
type Module struct{ Type, Path string }

// Kind is the name of the module's class, without its Python package, which changes between releases.
// A class from outside sentence-transformers keeps its whole name.
func (m Module) Kind() string {
	if !strings.HasPrefix(m.Type, "sentence_transformers.") {
		return m.Type
	}
	return m.Type[strings.LastIndexByte(m.Type, '.')+1:]
}

// ParseModules reads modules.json, and refuses a list that gattina cannot run.
func ParseModules(data []byte) (modules []Module, err error) {
	if err := json.Unmarshal(data, &modules); err != nil {
		return nil, err
	}
	for i, m := range modules {
		switch kind := m.Kind(); {
		case m.Path != "" && !filepath.IsLocal(m.Path):
			return nil, fmt.Errorf("the path %q leads outside the folder, and is refused as unsafe", m.Path)
		case i == 0 && kind == "Transformer", i == 1 && kind == "Pooling", i > 1 && (kind == "Dense" || kind == "Normalize"):
		default:
			return nil, fmt.Errorf("module %d, %q, is not supported; only Transformer, then Pooling, then Dense or Normalize are", i, m.Type)
		}
	}
	if len(modules) < 2 {
		return nil, errors.New("a sentence model needs a Transformer and a Pooling module")
	}
	return modules, nil
}

// A Folder is a model's folder that may still be filling. File names have forward slashes.
type Folder struct {
	// Want makes sure of one of some files that stand in for each other, and returns its name, or "" if none exists.
	Want func(choices ...string) (string, error)
	// Read returns the content of a file that Want found.
	Read func(name string) ([]byte, error)
}

// Gather asks for every file of a transformer, or else of a folder that package train wrote.
// An unsupported model is refused on its small files, before any weights. A file that the model
// cannot do without comes last, so an interrupted download never passes for a whole one.
func (f Folder) Gather() error {
	lack := f.gatherTransformer()
	if !errors.Is(lack, ErrMissing) {
		return lack
	}
	// These are asked for only now, or no model that Python cached would look complete.
	for _, name := range trained {
		found, err := f.Want(name)
		if err != nil {
			return err
		}
		if found != "" {
			lack = nil
		}
	}
	return lack
}

// GatherTokenizer asks for the tokenizer's files alone.
func (f Folder) GatherTokenizer() error {
	if err := f.wantEach("", tokenizer.Files[2:]...); err != nil {
		return err
	}
	_, err := f.need("", tokenizer.Files[:2]...)
	return err
}

func (f Folder) gatherTransformer() error {
	modules, err := f.modules()
	if err != nil {
		return err
	}
	root := ""
	if modules != nil {
		root = modules[0].Path
	}
	name, err := f.need(root, Config)
	if err != nil {
		return err
	}
	if _, err := parse(f, name, bert.ParseConfig); err != nil {
		return err
	}
	for _, m := range modules {
		if err := f.gatherModule(m); err != nil {
			return err
		}
	}
	if err := f.wantEach(root, tokenizer.Files[2:]...); err != nil {
		return err
	}
	// A classifier may have no vocabulary, and borrow another model's.
	if _, err := f.want(root, tokenizer.Files[:2]...); err != nil {
		return err
	}
	return f.gatherWeights(root)
}

// modules returns nil for a folder that sentence-transformers did not write.
func (f Folder) modules() ([]Module, error) {
	if found, err := f.Want(Modules); found == "" {
		return nil, err
	}
	if _, err := f.Want(Settings); err != nil {
		return nil, err
	}
	return parse(f, Modules, ParseModules)
}

func (f Folder) gatherModule(m Module) (err error) {
	switch m.Kind() {
	case "Transformer":
		_, err = f.want(m.Path, TransformerSettings...)
	case "Normalize":
		_, err = f.want(m.Path, Config)
	default:
		_, err = f.need(m.Path, Config)
	}
	if err == nil && m.Kind() == "Dense" {
		return f.gatherWeights(m.Path)
	}
	return err
}

func (f Folder) gatherWeights(dir string) error {
	name, err := f.need(dir, weights.Files...)
	if err != nil || !weights.IsShardList(name) {
		return err
	}
	shards, err := parse(f, name, weights.ParseShardList)
	for i := 0; i < len(shards) && err == nil; i++ {
		_, err = f.need(dir, shards[i])
	}
	return err
}

func (f Folder) want(dir string, choices ...string) (string, error) {
	names := make([]string, len(choices))
	for i, name := range choices {
		names[i] = path.Join(dir, name)
	}
	return f.Want(names...)
}

func (f Folder) wantEach(dir string, names ...string) error {
	for _, name := range names {
		if _, err := f.want(dir, name); err != nil {
			return err
		}
	}
	return nil
}

func (f Folder) need(dir string, choices ...string) (string, error) {
	found, err := f.want(dir, choices...)
	if err == nil && found == "" {
		err = fmt.Errorf("%s is %w", path.Join(dir, strings.Join(choices, " or ")), ErrMissing)
	}
	return found, err
}

func parse[T any](f Folder, name string, parser func([]byte) (T, error)) (value T, err error) {
	data, err := f.Read(name)
	if err == nil {
		value, err = parser(data)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}
