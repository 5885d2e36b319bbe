package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gattina/internal/checksum"
)

// shardListSuffix ends the name of the file that lists the parts of a sharded checkpoint.
const shardListSuffix = ".index.json"

// IsShardList reports whether one of [Files] is a list of shards, not the weights themselves.
func IsShardList(name string) bool { return strings.HasSuffix(name, shardListSuffix) }

// ParseShardList returns the names of a checkpoint's files, in order.
func ParseShardList(data []byte) ([]string, error) {
	var list struct {
		FileOfTensor map[string]string `json:"weight_map"`
	}
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, err
	}
	names := slices.Compact(slices.Sorted(maps.Values(list.FileOfTensor)))
	if len(names) == 0 {
		return nil, errors.New("its weight_map names no file")
	}
	for _, name := range names {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("the shard %q lies outside the folder", name)
		}
	}
	return names, nil
}

// A shard is one open file of a checkpoint. Most checkpoints have a single one.
type shard struct {
	*os.File

	mu   sync.Mutex
	seen fingerprint
	sum  string // of the content, once it has been asked for
}

// openShard opens a file, and returns its tensors under their stored names.
func openShard(path string) (_ *shard, tensors map[string]tensor, err error) {
	s := new(shard)
	if s.File, err = os.Open(path); err != nil {
		return nil, nil, err
	}
	if s.seen, err = s.fingerprint(); err == nil {
		tensors, err = s.index()
	}
	if err != nil {
		s.Close()
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, tensors, nil
}

func (s *shard) index() (map[string]tensor, error) {
	info, err := s.Stat()
	if err != nil {
		return nil, err
	}
	r := io.NewSectionReader(s, 0, info.Size())
	if startsWith(r, "version https://git-lfs") {
		return nil, errors.New("this is a Git LFS pointer, not the weights; run `git lfs pull` in the folder")
	}
	read := indexPyTorch
	if filepath.Ext(s.Name()) == filepath.Ext(safetensorsName) {
		read = indexSafetensors
	}
	tensors, err := read(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errCutOff
	}
	return tensors, err
}

// A fingerprint tells that a file may have changed. It is cheap enough to take after every forward pass.
type fingerprint struct {
	size, modified int64
	samples        [8][64]byte // for a copy that kept the size and the time
}

func (s *shard) fingerprint() (f fingerprint, err error) {
	info, err := s.Stat()
	if err != nil {
		return f, err
	}
	f.size, f.modified = info.Size(), info.ModTime().UnixNano()
	for i := range f.samples {
		if _, err := s.ReadAt(f.samples[i][:], f.size/int64(len(f.samples))*int64(i)); err != nil && !errors.Is(err, io.EOF) {
			return f, err
		}
	}
	return f, nil
}

// checkUnchanged fails if the file was written to since it was opened. Rows that are read
// from it now would then be mixed with those of another model.
func (s *shard) checkUnchanged() error {
	now, err := s.fingerprint()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || now == s.seen {
		return err
	}
	if s.sum != "" { // Only the time may have changed, as it does when pull checks a folder.
		if sum, _ := checksum.Of(s.File); sum == s.sum {
			s.seen = now
			return nil
		}
	}
	return fmt.Errorf("%s changed while the model was open; open the model again", s.Name())
}

// hash returns the SHA-256 of the file as it was opened.
func (s *shard) hash() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sum != "" {
		return s.sum, nil
	}
	sum, err := checksum.Of(s.File)
	if now, _ := s.fingerprint(); now == s.seen {
		s.sum = sum
	}
	return sum, err
}

func startsWith(r io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := r.ReadAt(start, 0)
	return string(start[:n]) == prefix
}
