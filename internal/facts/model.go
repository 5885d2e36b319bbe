package facts

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"io"
	"strings"

	"gattina/check"
	"gattina/internal/boost"
	"gattina/internal/lexical"
)

// A Model gives each word of a headline its odds of being wrong, by how it aligns with the article.
type Model struct {
	Vocabulary
	Cues   lexical.Table
	Forest boost.Forest
}

// Prior is the log-odds that a word is wrong, before anything is known of it. The forest adds to it.
const Prior = -2.5

// A Suspect is a word with the log-odds that it is wrong.
type Suspect struct {
	Sighting
	Odds float64
}

// Suspects weighs each word of a headline that asserts something.
func (m *Model) Suspects(headline string, article *Passage, findings []check.Finding) []Suspect {
	sightings := m.Sight(headline, article, findings)
	suspects := make([]Suspect, len(sightings))
	for i, s := range sightings {
		s.Features[0] = float32(m.Cues.Logit(s.Cues))
		odds := m.Forest.Predict(s.Features) + Prior
		s.Features, s.Cues = nil, nil
		suspects[i] = Suspect{s, odds}
	}
	return suspects
}

// Encode returns the model's file: a gob and then the cells of its table, gzipped.
func (m *Model) Encode() ([]byte, error) {
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, gzip.BestCompression)
	encoding := gob.NewEncoder(w).Encode(m)
	_, writing := io.WriteString(w, m.Cues.Cells())
	err := errors.Join(encoding, writing, w.Close())
	return file.Bytes(), err
}

// Decode reads what [Model.Encode] wrote.
func Decode(file string) (*Model, error) {
	r, err := gzip.NewReader(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	var plain bytes.Buffer
	if _, err := plain.ReadFrom(r); err != nil {
		return nil, err
	}
	m := &Model{}
	if err := gob.NewDecoder(&plain).Decode(m); err != nil {
		return nil, err
	}
	if _, whole := m.Cues.Take(plain.String()); !whole {
		return nil, io.ErrUnexpectedEOF
	}
	return m, nil
}
