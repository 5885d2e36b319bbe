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
	"strings"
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
// its two tables, which are used where they lie.
type Head struct {
	Format int    `json:"format"`
	Task   string `json:"task"`
	// The hash of the encoder's weights and where it came from; both empty if the head reads words alone.
	Encoder     string `json:"encoder,omitempty"`
	EncoderName string `json:"encoder_name,omitempty"`

	Grammar Table `json:"grammar"`         // weights of [GrammarFeatures]
	Words   Table `json:"words"`           // HA: how common each stem is. NS: weights of [StyleFeatures]
	Net     Net   `json:"net"`             // HA: over [Features.Fit]. NS: over the embedding
	Tricks  Net   `json:"tricks,omitzero"` // HA: over [Features.Tricks]
}

// Marshal returns the head's file.
func (h *Head) Marshal() (string, error) {
	header, err := json.Marshal(h)
	return string(header) + "\n" + h.Grammar.cells + h.Words.cells, err
}

// Parse reads the file of a head.
func Parse(file string) (*Head, error) {
	header, cells, _ := strings.Cut(file, "\n")
	var h Head
	err := json.Unmarshal([]byte(header), &h)
	switch {
	case h.Format > Format:
		return nil, fmt.Errorf("the head has format %d, and this release reads up to %d; upgrade gattina", h.Format, Format)
	case err != nil || h.Format < 1:
		return nil, errors.New("not a head that gattina train wrote")
	case !h.Grammar.valid() || !h.Words.valid() || len(cells) != h.Grammar.size()+h.Words.size():
		return nil, errDamaged
	}
	h.Grammar.cells, h.Words.cells = cells[:h.Grammar.size()], cells[h.Grammar.size():]
	if !h.netsFit() {
		return nil, errDamaged
	}
	return &h, nil
}

var errDamaged = errors.New("the head is cut off or damaged; copy or train it again")

func (h *Head) netsFit() bool {
	if h.Task == HA {
		features := h.Features(nil, nil, &Article{})
		return h.Net.reads(len(features.Fit)) && h.Tricks.reads(len(features.Tricks))
	}
	return h.Net.reads(len(h.Net.Linear)) && (h.Encoder != "" || len(h.Net.Linear) == 0)
}

// Hash identifies the file of a head.
func Hash(file string) string {
	sum := sha256.Sum256([]byte(file))
	return hex.EncodeToString(sum[:])
}
