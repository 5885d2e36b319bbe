package reader

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gattina/internal/atomicfile"
)

// A store is a folder with a file for each usable reply, which several processes may share.
// The empty store keeps nothing.
type store string

const storeFormat = 1

type storedReply struct {
	Format int    `json:"format"`
	Reply  string `json:"reply"`
}

// private keeps other users out: replies quote articles that may not be published yet.
const private = 0o700

// openStore makes the folder, so that the lack of one shows before any reply is paid for.
func openStore(folder string) (s store, err error) {
	if folder == "" {
		if folder, err = os.UserCacheDir(); err != nil {
			return "", cannotKeep(err)
		}
		folder = filepath.Join(folder, "gattina", "replies")
	}
	if err := os.MkdirAll(folder, private); err != nil {
		return "", cannotKeep(err)
	}
	return store(folder), nil
}

var errNotKept = errors.New("cannot keep the reader's replies")

func cannotKeep(err error) error {
	return fmt.Errorf("%w: %w; name a folder for them with --reader-cache", errNotKept, err)
}

func (s store) path(key string) string { return filepath.Join(string(s), key[:2], key[2:]+".json") }

// load takes a file that cannot be read for a missing one, which costs only a request.
func (s store) load(key string) (reply string, found bool) {
	if s == "" {
		return "", false
	}
	var stored storedReply
	data, err := os.ReadFile(s.path(key))
	found = err == nil && json.Unmarshal(data, &stored) == nil && stored.Format == storeFormat
	return stored.Reply, found
}

func (s store) save(key, reply string) error {
	if s == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.path(key)), private); err != nil {
		return err
	}
	file, err := atomicfile.Create(s.path(key))
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := json.NewEncoder(file).Encode(storedReply{storeFormat, reply}); err != nil {
		return err
	}
	return file.Commit()
}
