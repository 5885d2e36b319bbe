package bert

import (
	"errors"
	"fmt"
	"math/bits"
)

// maxMarks is the number of bits in a token's marks.
const maxMarks = 32

// An Input is one sequence of tokens: a text, or a pair of texts.
type Input struct {
	IDs []int32
	// Second is the index of the first token of the second type, or 0 if there is none.
	Second int
	// Wanted is the number of leading tokens whose states the caller needs, or 0 for all.
	// The others are spared most of the last layer.
	Wanted int
	// Marks has, for each token, a bit for each of the adapter's marks that it bears. It may be nil.
	Marks []uint32
	Links []Link
}

// A Link draws the attention of one token to another, by the adapter's bonus for its kind.
type Link struct{ From, To, Kind int }

func (m *Model) check(inputs []Input) error {
	for i, in := range inputs {
		if err := m.checkInput(in); err != nil {
			return fmt.Errorf("text %d %w", i, err)
		}
	}
	return nil
}

func (m *Model) checkInput(in Input) error {
	c, tokens := m.config, len(in.IDs)
	switch {
	case tokens == 0 || tokens > c.MaxTokens():
		return fmt.Errorf("has %d tokens, and the model takes 1 to %d", tokens, c.MaxTokens())
	case in.Second > 0 && c.TokenTypes < 2:
		return errors.New("has tokens of a second type, and the model has only one")
	case in.Wanted > tokens || in.Marks != nil && len(in.Marks) != tokens:
		return errors.New("has fewer tokens than are wanted or marked")
	}
	for _, id := range in.IDs {
		if id < 0 || int(id) >= c.Vocabulary {
			return fmt.Errorf("has token id %d, and the model has %d embeddings", id, c.Vocabulary)
		}
	}
	for _, marks := range in.Marks {
		if bits.Len32(marks) > m.marks.Rows {
			return errors.New("has a mark that the adapter lacks")
		}
	}
	for _, link := range in.Links {
		if min(link.From, link.To, link.Kind) < 0 || max(link.From, link.To) >= tokens || link.Kind >= m.layers[0].bonus.Cols {
			return errors.New("has a link that the adapter or the text lacks")
		}
	}
	return nil
}
