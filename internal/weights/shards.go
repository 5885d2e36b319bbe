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
	stamp string // of the file when it was opened
}

// openShard opens a file, and returns its tensors under their stored names.
func openShard(path string) (s shard, tensors map[string]tensor, err error) {
	if s.File, err = os.Open(path); err != nil {
		return s, nil, err
	}
	if s.stamp, err = checksum.Stamp(s.File); err == nil {
		tensors, err = s.index()
	}
	if err != nil {
		s.Close()
		return s, nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, tensors, nil
}

func (s shard) index() (map[string]tensor, error) {
	info, err := s.Stat()
	if err != nil {
		return nil, err
	}
	r := io.NewSectionReader(s, 0, info.Size())
	if startsWith(r, "version https://git-lfs") {
		return nil, errors.New("this is a Git LFS pointer, not the weights; run `git lfs pull` in the folder")
	}
	read := indexPyTorch
	if filepath.Ext(s.Name()) == filepath.Ext(Safetensors) {
		read = indexSafetensors
	}
	tensors, err := read(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errCutOff
	}
	return tensors, err
}

// checkUnchanged fails if the file was written to since it was opened. Rows that are read
// from it now would then be mixed with those of another model.
func (s shard) checkUnchanged() error {
	stamp, err := checksum.Stamp(s.File)
	if err == nil && stamp != s.stamp {
		return fmt.Errorf("%s changed while the model was open; open the model again", s.Name())
	}
	return err
}

func startsWith(r io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := r.ReadAt(start, 0)
	return string(start[:n]) == prefix
}
