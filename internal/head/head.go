// Package head holds our own HA and NS models: the features that they read,
// their weights, and the file that stores them. Package train fits them, and
// package classifier runs them.
//
// A head's weights mean something only under the features that they were
// fitted to, so a change to any feature needs a new [Format].
package head

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"gattina/internal/lexical"
)

// Format is the version of the file, and of the features.
const Format = 1

// FileName is the name of the head in a folder that holds one.
const FileName = "gattina.head"

// The tasks of a head.
const (
	HA = "ha"
	NS = "ns"
)

// A Head is a fitted model. Its file is one line of JSON, then the cells of
// its tables, which are used where they lie.
type Head struct {
	Format int    `json:"format"`
	Task   string `json:"task"`
	// The hash of the encoder's weights and where it came from; both empty if the head reads words alone.
	Encoder     string `json:"encoder,omitempty"`
	EncoderName string `json:"encoder_name,omitempty"`
	// Checksum is the CRC-32 of the cells, since any bytes would pass for weights. A file need not have one.
	Checksum uint32 `json:"checksum,omitzero"`

	Grammar lexical.Table `json:"grammar"` // weights of [GrammarFeatures]

	// HA's parts.
	Commonness lexical.Table `json:"commonness,omitzero"` // of each stem, from 0 to 1
	Match      Net           `json:"match,omitzero"`
	Tricks     Net           `json:"tricks,omitzero"`
	Reworded   Net           `json:"reworded,omitzero"` // only with an encoder

	// NS's parts.
	Experts []Expert `json:"experts,omitempty"`
}

func (h *Head) tables() []*lexical.Table {
	if h.Task == HA {
		return []*lexical.Table{&h.Grammar, &h.Commonness}
	}
	tables := []*lexical.Table{&h.Grammar}
	for i := range h.Experts {
		tables = append(tables, &h.Experts[i].Style)
	}
	return tables
}

// Marshal returns the head's file.
func (h *Head) Marshal() (string, error) {
	var cells []byte
	for _, t := range h.tables() {
		cells = append(cells, t.Cells()...)
	}
	summed := *h
	summed.Checksum = crc32.ChecksumIEEE(cells)
	header, err := json.Marshal(summed)
	return string(header) + "\n" + string(cells), err
}

var errDamaged = errors.New("the head is cut off or damaged; copy or train it again")

// Parse reads the file of a head.
func Parse(file string) (*Head, error) {
	header, cells, _ := strings.Cut(file, "\n")
	var h Head
	err := json.Unmarshal([]byte(header), &h)
	if h.Format > Format {
		return nil, fmt.Errorf("the head has format %d, and this release reads up to %d; upgrade gattina", h.Format, Format)
	}
	if err != nil || h.Format < 1 || h.Task != HA && h.Task != NS {
		return nil, errDamaged
	}
	if h.Checksum != 0 && h.Checksum != crc32.ChecksumIEEE([]byte(cells)) {
		return nil, errDamaged
	}
	for _, t := range h.tables() {
		var whole bool
		if cells, whole = t.Take(cells); !whole {
			return nil, errDamaged
		}
	}
	if cells != "" || !h.consistent() {
		return nil, errDamaged
	}
	return &h, nil
}

func (h *Head) consistent() bool {
	if h.Task == HA {
		features := h.Features(nil, nil, &Article{})
		return h.Match.reads(len(features.Match)) && h.Tricks.reads(len(features.Tricks)) &&
			(h.Encoder == "" || h.Reworded.reads(len(features.Match)))
	}
	for _, e := range h.Experts {
		if len(e.Meaning) != h.Dimensions() {
			return false
		}
	}
	return len(h.Experts) > 0 && (h.Encoder != "" || h.Dimensions() == 0)
}

// Dimensions is the length of the embeddings that an NS head reads.
func (h *Head) Dimensions() int { return len(h.Experts[0].Meaning) }

// Hash identifies the file of a head.
func Hash(file string) string {
	sum := sha256.Sum256([]byte(file))
	return hex.EncodeToString(sum[:])
}
