// Package hub turns the id of a model on the Hugging Face Hub into a folder.
//
// It shares Hugging Face's cache, so a model that Python fetched is not fetched
// again, and a cached model needs no network. Only the files that gattina reads
// are downloaded. Each is checked against its hash before it gets its name, a
// broken transfer resumes, and several processes may fill one cache at once.
//
// These variables mean what they mean to Python's huggingface_hub:
//
//	HF_HOME, HF_HUB_CACHE          where the cache is
//	HF_ENDPOINT                    a mirror to use
//	HF_TOKEN                       sent to the hub and no other host; by default, that of "hf auth login"
//	HF_HUB_DISABLE_IMPLICIT_TOKEN  send no token
//	HF_HUB_OFFLINE                 use the cache alone
//	HF_HUB_DOWNLOAD_TIMEOUT        seconds of silence that end a request; 30 by default
//
// A token that the hub refuses is left out, so that a public model still comes.
// A rate limit is waited out for up to 5 minutes.
package hub

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrUnavailable is in the error for a model that is not on disk when the hub
// is out of reach or must not be asked.
var ErrUnavailable = errors.New("not on disk")

// A Model names a repository on the hub.
type Model struct {
	ID            string // "owner/name"
	Revision      string // a branch, tag or commit; "main" if empty
	TokenizerOnly bool   // leave the weights
	Pin           *Pin
}

// A Pin fixes a model's content. The model's revision is used while its files
// have these hashes, since some mirrors serve nothing else, and Commit otherwise.
type Pin struct {
	Commit string
	SHA256 map[string]string // by name, for every file that is read
}

// Options adjust a fetch. The zero value uses the cache, and downloads what it lacks.
type Options struct {
	// Dir is a folder that [Export] filled. Nothing else is then read, and
	// nothing is downloaded.
	Dir string
	// Update asks the hub even for a cached model: it follows a branch that has
	// moved, and mends damaged files. With the hub out of reach, the cache serves.
	Update bool
	// Progress is called as a download advances, on the caller's goroutine.
	Progress func(Progress)
}

// Progress is the state of one file's download.
type Progress struct {
	Model, File string
	Done, Total int64 // bytes; Total is -1 if the hub does not say
}

// Parse reads "owner/name" or "owner/name@revision".
func Parse(reference string) (Model, error) {
	id, revision, _ := strings.Cut(reference, "@")
	m := Model{ID: id, Revision: revision}
	return m, m.validate()
}

// String is the form that [Parse] reads.
func (m Model) String() string {
	if m.revision() == mainBranch {
		return m.ID
	}
	return m.ID + "@" + m.Revision
}

const mainBranch = "main"

func (m Model) revision() string {
	if m.Revision == "" {
		return mainBranch
	}
	return m.Revision
}

func (m Model) validate() error {
	if !isPlainPath(m.ID) || strings.Count(m.ID, "/") > 1 || strings.Contains(m.ID, "--") ||
		!isPlainPath(m.revision()) || m.Pin != nil && !isPlainName(m.Pin.Commit) {
		return fmt.Errorf("%q is not a model id such as owner/name or owner/name@revision", m)
	}
	return nil
}

// Fetch returns a folder that holds the model's files: those of a transformer,
// or a head that package train wrote.
func Fetch(ctx context.Context, m Model, opts Options) (folder string, err error) {
	s, err := fetch(ctx, m, opts, readEnvironment())
	if err != nil {
		return "", err
	}
	return s.folder, nil
}

func fetch(ctx context.Context, m Model, opts Options, env environment) (s *snapshot, err error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	switch {
	case opts.Dir != "":
		s, err = exported(m, opts.Dir)
	case env.cache == "":
		err = fmt.Errorf("%w, and there is no home folder for a cache: set HF_HOME", ErrUnavailable)
	default:
		s, err = newRepository(m, opts, env).resolve(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", m, err)
	}
	return s, nil
}

// isPlainName reports whether a name from outside is safe in a path and a URL.
func isPlainName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+"
	return name != "" && name != "." && strings.Trim(name, allowed) == "" && !strings.Contains(name, "..")
}

func isPlainPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if !isPlainName(name) {
			return false
		}
	}
	return true
}
