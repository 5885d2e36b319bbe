// Package head holds our own HA and NS models: the features that they read,
// their weights, and the file that stores them. Package train fits them, and
// package classifier runs them.
//
// Users keep the heads that they trained, and weights mean something only under
// the features that they were fitted to. So a feature never changes: a better
// one gets a new name in inputs.go, or a new [Format].
package head

import "gattina/internal/lexical"

// Format is the version of the file, and of the way in which its parts make a score.
const Format = 2

// The tasks of a head.
const (
	HA = "ha"
	NS = "ns"
)

// A Head is a fitted model.
type Head struct {
	Format int    `json:"format"`
	Task   string `json:"task"`
	// The hash of the encoder's weights and where it came from; both empty if the head reads words alone.
	Encoder     string `json:"encoder,omitempty"`
	EncoderName string `json:"encoder_name,omitempty"`
	// Checksum is the CRC-32 of the cells, since any bytes would pass for weights. A file need not have one.
	Checksum uint32 `json:"checksum,omitzero"`
	// Embedded is set in the heads that we ship, whose cells are in the program and not in their file.
	Embedded bool `json:"embedded,omitzero"`

	Grammar lexical.Table `json:"grammar"` // weights of [GrammarFeatures]

	// HA's parts.
	Substance
	Match    Net `json:"match,omitzero"`    // judges the pair as a whole
	Terms    Net `json:"terms,omitzero"`    // judges each word of the headline
	Reworded Net `json:"reworded,omitzero"` // only in format 1, with an encoder

	// NS's parts.
	Experts  []Expert `json:"experts,omitempty"`
	Blend    Blend    `json:"blend,omitzero"`
	Capitals Capitals `json:"capitals,omitzero"`

	// Tuning is nil for a head on a frozen encoder.
	Tuning *Tuning `json:"tuning,omitempty"`
}

// Substance is the part of HA that tells whether a headline says something. It
// depends on the language more than on the outlet, so a small archive can borrow it.
type Substance struct {
	Commonness lexical.Table `json:"commonness,omitzero"` // of each stem in articles
	InTitles   lexical.Table `json:"in_titles,omitzero"`  // the same in headlines
	Frames     lexical.Table `json:"frames,omitzero"`     // weights of [Pair.FrameFeatures]
	Tricks     Net           `json:"tricks,omitzero"`
}

// Dimensions is the length of the embeddings that an NS head reads.
func (h *Head) Dimensions() int { return max(len(h.Blend.Meaning), len(h.Experts[0].Meaning)) }
