package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"
)

// indexSafetensors reads the header: a length, then that much JSON. The tensors follow it.
func indexSafetensors(r *io.SectionReader) (map[string]tensor, error) {
	var length uint64
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length > maxIndex {
		return nil, errors.New("not a safetensors file: the header's length is impossible; download it again")
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, err
	}
	var metadata safetensors.Metadata
	if err := json.Unmarshal(header, &metadata); err != nil {
		return nil, fmt.Errorf("the safetensors header is damaged: %w", err)
	}
	start := 8 + length
	tensors := map[string]tensor{}
	claimed := uint64(0)
	for name, info := range metadata.Tensors() {
		from, to := info.DataOffsets[0], info.DataOffsets[1]
		t := tensor{kind: kind(info.DType.String()), offset: int64(start + from)}
		for _, n := range info.Shape {
			t.shape = append(t.shape, int(n))
		}
		switch {
		case from > to || t.kind.width() > 0 && t.size() != float64(to-from):
			return nil, fmt.Errorf("the header is damaged: tensor %q of shape %v cannot fill bytes %d to %d", name, info.Shape, from, to)
		case to > uint64(r.Size())-start:
			return nil, errCutOff
		}
		claimed += to - from
		tensors[name] = t
	}
	if claimed > uint64(r.Size())-start {
		return nil, errors.New("the header is damaged: tensors overlap")
	}
	return tensors, nil
}
