package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
)

const (
	definitionFile = "tokenizer.json"
	linesFile      = "vocab.txt"
	configFile     = "tokenizer_config.json"
	specialFile    = "special_tokens_map.json"
	addedFile      = "added_tokens.json"
)

// Files are the names that [Load] may read. It needs one of the first two, and
// reads the second only where the first is missing.
var Files = []string{definitionFile, linesFile, configFile, specialFile, addedFile}

// Load reads the tokenizer of a model folder. It refuses one that it cannot
// reproduce exactly. The error is an [fs.ErrNotExist] if the folder has none.
func Load(folder string) (*Tokenizer, error) {
	t, err := load(folder)
	if err != nil {
		return nil, fmt.Errorf("tokenizer of %s: %w", folder, err)
	}
	return t, nil
}

func load(folder string) (*Tokenizer, error) {
	d := new(definition)
	found, err := read(folder, definitionFile, d.parseJSON)
	if !found {
		found, err = read(folder, linesFile, d.parseLines)
	}
	if !found {
		err = fmt.Errorf("it needs %s or %s: %w", definitionFile, linesFile, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	d.vocabulary.index()

	c, err := readConfig(folder, d)
	if err != nil {
		return nil, err
	}
	if c.TruncationSide == "left" {
		return nil, unsupported("truncation_side", c.TruncationSide)
	}
	t := &Tokenizer{size: d.vocabulary.size, maxLength: math.MaxInt32}
	if c.MaxLength >= 1 {
		t.maxLength = int(min(c.MaxLength, math.MaxInt32))
	}
	if err := t.assemble(d, c); err != nil {
		return nil, err
	}
	return t, nil
}

// readConfig gathers the settings. The config's own list of added tokens
// replaces three older sources.
func readConfig(folder string, d *definition) (config, error) {
	into := func(v any) func([]byte) error {
		return func(data []byte) error { return json.Unmarshal(data, v) }
	}
	c := defaultConfig(d)
	if _, err := read(folder, configFile, into(&c)); err != nil || c.AddedTokens != nil {
		return c, err
	}
	var ids map[string]int
	_, errSpecial := read(folder, specialFile, into(&c.specialTokens))
	_, errAdded := read(folder, addedFile, into(&ids))
	c.AddedTokens = map[int]token{}
	for _, text := range slices.Sorted(maps.Keys(ids)) {
		special := slices.ContainsFunc(c.all(), func(t token) bool { return t.Content == text })
		c.AddedTokens[ids[text]] = token{Content: text, Special: special, Normalized: !special}
	}
	for _, added := range d.AddedTokens {
		c.AddedTokens[added.ID] = added
	}
	return c, errors.Join(errSpecial, errAdded)
}

// read parses a file of the folder, if it is there.
func read(folder, name string, parse func([]byte) error) (found bool, err error) {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = parse(bytes.TrimPrefix(data, []byte("\uFEFF")))
	}
	if err != nil {
		return true, fmt.Errorf("%s: %w; fetch the file again", name, err)
	}
	return true, nil
}
