package main

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"gattina/sbert"
)

// A memory encodes each run of tokens once, since measuring refits many times.
// Its file, if it has one, is a list of keys, each followed by its vector.
type memory struct {
	*sbert.Model
	weights, path string
	vectors       map[[sha256.Size]byte][]float32
}

func remember(model *sbert.Model, path string) (*memory, error) {
	weights, err := model.Hash()
	if err != nil {
		return nil, err
	}
	m := &memory{model, weights, path, map[[sha256.Size]byte][]float32{}}
	file, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for size := sha256.Size + 4*m.Dimensions(); len(file) >= size; file = file[size:] {
		vector := make([]float32, m.Dimensions())
		if _, err := binary.Decode(file[sha256.Size:], binary.LittleEndian, vector); err != nil {
			return nil, err
		}
		m.vectors[[sha256.Size]byte(file)] = vector
	}
	return m, nil
}

func (m *memory) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	runs := make([][]int32, len(texts))
	for i, s := range texts {
		ids := m.Tokenize(s)
		runs[i] = ids[:min(len(ids), m.MaxTokens())]
	}
	return m.EncodeTokens(ctx, runs)
}

func (m *memory) EncodeTokens(ctx context.Context, runs [][]int32) ([][]float32, error) {
	keys, vectors := make([][sha256.Size]byte, len(runs)), make([][]float32, len(runs))
	var unknown [][]int32
	for i, ids := range runs {
		key, _ := binary.Append([]byte(m.weights), binary.LittleEndian, ids)
		keys[i] = sha256.Sum256(key)
		if vectors[i] = m.vectors[keys[i]]; vectors[i] == nil {
			unknown = append(unknown, ids)
		}
	}
	fresh, err := m.Model.EncodeTokens(ctx, unknown)
	if err != nil {
		return nil, err
	}
	var records []byte
	for i, key := range keys {
		if vectors[i] == nil {
			vectors[i], m.vectors[key], fresh = fresh[0], fresh[0], fresh[1:]
			records, _ = binary.Append(append(records, key[:]...), binary.LittleEndian, vectors[i])
		}
	}
	return vectors, m.store(records)
}

func (m *memory) store(records []byte) error {
	if m.path == "" || len(records) == 0 {
		return nil
	}
	file, err := os.OpenFile(m.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return fmt.Errorf("keeping vectors: %w", err)
	}
	_, err = file.Write(records)
	return errors.Join(err, file.Close())
}
