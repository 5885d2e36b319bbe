package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gattina/internal/atomicfile"
)

// A repository is one model's part of the cache, laid out as huggingface_hub does:
//
//	blobs/ETAG             a file's content
//	snapshots/COMMIT/NAME  a link to a blob
//	refs/REVISION          the commit of a branch or tag
//	.no_exist/COMMIT/NAME  an empty file: the commit has no such file
//	trees/COMMIT.json      all the files of a commit; only Python writes it
type repository struct {
	model         Model
	opts          Options
	env           environment
	folder, locks string
}

func newRepository(m Model, opts Options, env environment) *repository {
	name := "models--" + flatten(m.ID)
	return &repository{m, opts, env, filepath.Join(env.cache, name), filepath.Join(env.cache, ".locks", name)}
}

func flatten(id string) string { return strings.ReplaceAll(id, "/", "--") }

func (r *repository) path(parts ...string) string {
	return filepath.Join(r.folder, filepath.Join(parts...))
}

// resolve finds the model in the cache, and turns to the hub for what is not there.
func (r *repository) resolve(ctx context.Context) (*snapshot, error) {
	revision, pin := r.model.revision(), r.model.Pin
	commit := r.commitOf(revision)
	cached, certain, lack := r.cached(commit)
	if pin != nil && lack != nil {
		cached, certain, lack = r.cached(pin.Commit)
	}
	usable := lack == nil
	switch {
	case usable && (r.env.offline || certain && (!r.opts.Update || pin != nil)):
		return cached, nil
	case r.env.offline:
		return nil, fmt.Errorf("%w (%w), and HF_HUB_OFFLINE is set", ErrUnavailable, lack)
	}

	c, err := newClient(r.env, r.model.ID)
	if err != nil {
		return nil, err
	}
	if r.opts.Update || pin != nil {
		commit = ""
	} else if usable {
		// Only optional files are in doubt, which is not worth a wait.
		c.tries, c.lookupPatience = 1, min(c.patience, time.Second)
	}
	s, err := r.download(ctx, c, revision, commit)
	if pin != nil && (errors.Is(err, errNotPinned) || errors.Is(err, errIncomplete) || errors.Is(err, errNoRevision)) {
		s, err = r.download(ctx, c, pin.Commit, "")
	}
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case usable && (!r.opts.Update || errors.Is(err, errUnreachable)):
		return cached, nil
	case errors.Is(err, errUnreachable):
		return nil, fmt.Errorf("%w, and fetching %w", ErrUnavailable, err)
	case errors.Is(err, errIncomplete):
		return nil, fmt.Errorf("%w on the hub; check the id", err)
	}
	return nil, err
}

// commitOf returns the commit that a revision had when last seen, if any.
func (r *repository) commitOf(revision string) string {
	if isHex(revision, 40) {
		return revision
	}
	data, _ := os.ReadFile(r.path("refs", revision))
	if commit := strings.TrimSpace(string(data)); isPlainName(commit) {
		return commit
	}
	return ""
}

// cached gathers a commit from disk. It is certain if each optional file that
// is not there is known not to exist.
func (r *repository) cached(commit string) (s *snapshot, certain bool, err error) {
	if commit == "" {
		return nil, false, errors.New("nothing is cached")
	}
	var tree struct{ Files map[string]struct{} }
	data, _ := os.ReadFile(r.path("trees", commit+".json"))
	_ = json.Unmarshal(data, &tree) // it only saves questions to the hub

	certain = true
	s = &snapshot{folder: r.path("snapshots", commit), obtain: func(name string) (bool, error) {
		if _, listed := tree.Files[name]; listed {
			return false, errIncomplete
		}
		certain = certain && (len(tree.Files) > 0 || isFile(r.path(".no_exist", commit, name)))
		return false, nil
	}}
	err = s.gather(r.model)
	return s, certain, err
}

// download completes the snapshot of a commit. With none given it takes the
// revision's present one, and checks the files that are cached already too.
func (r *repository) download(ctx context.Context, c *client, revision, commit string) (*snapshot, error) {
	s := &snapshot{afresh: commit == ""}
	if commit != "" {
		s.folder = r.path("snapshots", commit)
	}
	s.obtain = func(name string) (bool, error) {
		if commit != "" && isFile(r.path(".no_exist", commit, name)) && !s.afresh {
			return false, nil
		}
		file, err := c.lookUp(ctx, revision, name)
		if err == nil && commit != "" && file.commit != "" && file.commit != commit {
			file, err = c.lookUp(ctx, commit, name) // the branch has moved on
		}
		if err != nil || !file.exists {
			return false, err
		}
		if commit == "" {
			commit, s.folder = file.commit, r.path("snapshots", file.commit)
		}
		return true, r.store(ctx, c, file, s.path(name))
	}
	if err := s.gather(r.model); err != nil {
		return nil, err
	}
	for _, name := range s.absent {
		if err := writeFile(r.path(".no_exist", commit, name), strings.NewReader("")); err != nil {
			return nil, err
		}
	}
	if r.commitOf(revision) == commit {
		return s, nil
	}
	return s, writeFile(r.path("refs", revision), strings.NewReader(commit))
}

// writeFile gives a file its name only once it is whole.
func writeFile(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, content)
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.Trim(s, "0123456789abcdef") == ""
}
