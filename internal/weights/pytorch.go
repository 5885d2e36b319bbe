package weights

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/nlpodyssey/gopickle/types"
)

// An extent is where a storage's bytes lie in the file.
type extent struct{ offset, size int64 }

// indexPyTorch reads what torch.save wrote: a pickle of views, and the storages that they look into.
func indexPyTorch(r *io.SectionReader) (map[string]tensor, error) {
	switch {
	case startsWith(r, "PK"):
		return indexZip(r)
	case startsWith(r, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"): // PyTorch's magic number, pickled
		return indexLegacy(r)
	}
	return nil, errors.New("not a PyTorch checkpoint; download it again")
}

// indexZip reads the format of PyTorch 1.6 and later: an uncompressed zip archive.
func indexZip(r *io.SectionReader) (map[string]tensor, error) {
	archive, err := zip.NewReader(r, r.Size())
	if err != nil {
		return nil, errCutOff // an archive's directory is at its end
	}
	extents := map[string]extent{}
	for _, member := range archive.File {
		offset, err := member.DataOffset()
		if err != nil {
			return nil, err
		}
		if member.Method != zip.Store {
			return nil, errors.New("the archive is compressed, which torch.save never does; use the original file")
		}
		if offset > r.Size() || member.UncompressedSize64 > uint64(r.Size()-offset) {
			return nil, errCutOff
		}
		extents[path.Base(member.Name)] = extent{offset, int64(member.UncompressedSize64)}
	}
	pickled, ok := extents["data.pkl"]
	if !ok {
		return nil, errors.New("not a PyTorch checkpoint: the archive has no data.pkl")
	}
	state, err := newUnpickler(io.NewSectionReader(r, pickled.offset, pickled.size)).next()
	if err != nil {
		return nil, err
	}
	return locate(state, extents)
}

// indexLegacy reads the older format: five pickles, then each storage after its number of values.
func indexLegacy(r *io.SectionReader) (map[string]tensor, error) {
	u := newUnpickler(r)
	var pickles [5]any // magic number, version, system, state, order of the storages
	for i := range pickles {
		var err error
		if pickles[i], err = u.next(); err != nil {
			return nil, err
		}
	}
	order, ok := pickles[4].(*types.List)
	if !ok {
		return nil, errors.New("the list of storages is damaged")
	}
	extents := map[string]extent{}
	offset := u.offset()
	for _, entry := range *order {
		key, _ := entry.(string)
		class, ok := u.storages[key]
		if !ok {
			return nil, errors.New("the list of storages is damaged")
		}
		var count uint64
		if err := binary.Read(io.NewSectionReader(r, offset, 8), binary.LittleEndian, &count); err != nil {
			return nil, err
		}
		offset += 8
		if count > uint64((r.Size()-offset)/class.width) {
			return nil, errCutOff
		}
		extents[key] = extent{offset, int64(count) * class.width}
		offset += extents[key].size
	}
	return locate(pickles[3], extents)
}

// locate finds the views of a state dict in the file.
func locate(state any, extents map[string]extent) (map[string]tensor, error) {
	var entries types.Dict
	switch state := state.(type) {
	case *types.Dict:
		entries = *state
	case *types.OrderedDict:
		for key, entry := range state.Map {
			entries.Set(key, entry.Value)
		}
	default:
		return nil, errors.New("it holds no state dict; save the model with save_pretrained")
	}
	tensors := map[string]tensor{}
	for _, entry := range entries {
		name, _ := entry.Key.(string)
		v, ok := entry.Value.(view)
		if !ok {
			continue
		}
		stored, ok := extents[v.key]
		t := tensor{kind: v.class.kind, shape: v.shape, offset: stored.offset + int64(v.first)*v.class.width}
		if t.kind.width() > 0 && len(t.shape) <= 2 { // we read no others, such as the integers of position_ids
			if !ok || v.first < 0 || float64(v.first)*float64(v.class.width)+t.size() > float64(stored.size) {
				return nil, fmt.Errorf("the file is damaged: tensor %q of shape %v does not fit its storage", name, t.shape)
			}
			t.transposed = !v.byRows()
			if t.transposed && !v.byColumns() {
				return nil, fmt.Errorf("tensor %q is a view with gaps; save the model with save_pretrained", name)
			}
		}
		tensors[name] = t
	}
	return tensors, nil
}
