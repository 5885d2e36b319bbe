package model

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gattina/hub"
	"gattina/internal/checksum"
	"gattina/internal/tokenizer"
)

// A Library finds and loads the models of one user. It fetches each id once and loads each folder
// once, so that several metrics share an encoder. It is not safe for concurrent use.
type Library struct {
	// Options say how its models run.
	Options Options
	// Fetch returns the folder of a model on the hub.
	Fetch func(hub.Model) (folder string, err error)
	// Pins fix the content of some ids.
	Pins map[string]*hub.Pin

	fetched  map[string]string // folders, by the name that was given
	encoders map[string]*Model // by folder
	opened   []io.Closer
}

// A Location is where a model's files are.
type Location struct {
	// Folder is an absolute path.
	Folder string
	// ID is the model's id on the hub, or "" if a folder was named.
	ID string
}

// Find returns the place of a folder, or of the hub model that an id or id@revision names.
func (l *Library) Find(name string) (at Location, err error) {
	folder := name
	if !isFolder(name) {
		at.ID, _, _ = strings.Cut(name, "@")
		if folder, err = l.fetch(name); err != nil {
			return at, err
		}
	}
	at.Folder, err = filepath.Abs(folder)
	return at, err
}

func (l *Library) fetch(name string) (string, error) {
	if folder, ok := l.fetched[name]; ok {
		return folder, nil
	}
	if err := CheckName(name); err != nil {
		return "", err
	}
	m, err := hub.Parse(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither a folder nor a model id such as owner/name@revision", name)
	}
	m.Pin = l.Pins[m.String()]
	folder, err := l.Fetch(m)
	if err != nil && !strings.Contains(m.ID, "/") { // more often a mistyped folder than one of the hub's oldest ids
		return "", fmt.Errorf("there is no folder %s, and as a model id: %w", name, err)
	}
	if err != nil {
		return "", err
	}
	if l.fetched == nil {
		l.fetched = map[string]string{}
	}
	l.fetched[name] = folder
	return folder, nil
}

// CheckName refuses a name that is surely meant as a path and is no folder, so the hub never hears of it.
func CheckName(name string) error {
	switch info, err := os.Stat(name); {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file; give the model's folder, such as %s", name, filepath.Dir(name))
	case err != nil && (filepath.IsAbs(name) || strings.HasPrefix(name, ".")):
		return fmt.Errorf("there is no folder %s", name)
	}
	return nil
}

// A Need is the encoder that a head or an adapter was fitted to.
type Need struct {
	// Name is the id or folder that the encoder had then.
	Name string
	// Hash is that of its weights.
	Hash string
}

// FindEncoder returns the folder of the encoder that a head or an adapter needs. The model named
// spare serves in its place if it is at hand and is a copy, so that the original may have moved.
func (l *Library) FindEncoder(need Need, spare string) (string, error) {
	if folder, ok := l.fetched[spare]; ok {
		spare = folder
	}
	if isFolder(spare) && l.isCopy(spare, need) {
		return filepath.Abs(spare)
	}
	at, err := l.Find(need.Name)
	return at.Folder, err
}

// isCopy reports whether a folder holds the needed encoder. Equal weights are not enough where
// more is known of the original, since another pooling or tokenizer gives other vectors.
func (l *Library) isCopy(folder string, need Need) bool {
	if pin := l.Pins[need.Name]; pin != nil {
		for name, want := range pin.SHA256 {
			if got, _ := checksum.File(filepath.Join(folder, name)); got != want {
				return false
			}
		}
		return true
	}
	hash, settings := identify(folder)
	originalHash, originalSettings := identify(need.Name)
	return hash == need.Hash && (originalHash != hash || originalSettings == settings)
}

// identify returns the hashes of an encoder's weights and of its settings, or "" if the folder holds none.
func identify(folder string) (hash, settings string) {
	m, err := describe(folder)
	if err != nil {
		return "", ""
	}
	defer m.Close()
	hash, _ = m.Hash()
	settings, _ = m.settingsHash()
	return hash, settings
}

// Encoder returns the sentence encoder in a folder, ready to run. The library closes it.
func (l *Library) Encoder(folder string) (*Model, error) {
	m, err := l.encoder(folder, Open)
	if err != nil {
		return nil, err
	}
	return m, m.Pack()
}

// Unpacked is [Library.Encoder] with the saving of [OpenUnpacked].
func (l *Library) Unpacked(folder string) (*Model, error) { return l.encoder(folder, OpenUnpacked) }

func (l *Library) encoder(folder string, open func(string, Options) (*Model, error)) (*Model, error) {
	if m, ok := l.encoders[folder]; ok {
		return m, nil
	}
	m, err := open(folder, l.Options)
	if err != nil {
		return nil, err
	}
	if l.encoders == nil {
		l.encoders = map[string]*Model{}
	}
	l.encoders[folder] = m
	l.Own(m)
	return m, nil
}

// Own has the library close something that was built on its models.
func (l *Library) Own(c io.Closer) { l.opened = append(l.opened, c) }

// Close closes all that the library opened or owns, the latest first.
func (l *Library) Close() (err error) {
	for _, c := range slices.Backward(l.opened) {
		err = errors.Join(err, c.Close())
	}
	l.opened, l.encoders = nil, nil
	return err
}

// HasTokenizer reports whether a model's folder holds any of a tokenizer's files.
func HasTokenizer(folder string) bool {
	return slices.ContainsFunc(tokenizer.Files, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
