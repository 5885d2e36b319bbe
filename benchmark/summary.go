package benchmark

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrMixedSignatures is the error for rows that were scored under different models or settings.
var ErrMixedSignatures = errors.New("scores with different signatures cannot be compared")

// A Summary totals rows by model. The zero value is ready to use.
type Summary struct {
	// MeansOnly keeps memory constant, by giving up the medians of AR.
	MeansOnly bool
	// Signature is that of every result added.
	Signature string
	// Rows counts all the rows. Failed counts those among them that have no result,
	// and Unchecked those whose facts [Check] had no article for.
	Rows, Failed, Unchecked int
	// FirstError is that of the first failed row.
	FirstError string
	// Notes counts the rows with each code of note.
	Notes map[string]int
	Gaps

	signedAt string // the first row with that signature
	models   groups
}

// Add counts a row. It refuses a result whose signature differs from the others'.
func (s *Summary) Add(scored Scored) error {
	if err := s.admit(scored); err != nil {
		return err
	}
	s.models.get(scored.Row.Model, func(m measure) bool { return !s.MeansOnly && isRatio(m) }).add(measuresOf(scored))
	return nil
}

// admit counts a row in all but its model's totals.
func (s *Summary) admit(scored Scored) error {
	row, signature := scored.Row, scored.Result.Signature
	if s.Signature == "" && signature != "" {
		s.Signature, s.signedAt = signature, row.Where()
	}
	if signature != "" && signature != s.Signature {
		return fmt.Errorf("%w: %s has %q, but %s has %q", ErrMixedSignatures, s.signedAt, s.Signature, row.Where(), signature)
	}
	if s.Rows++; row.Failed() {
		s.Failed, s.FirstError = s.Failed+1, cmp.Or(s.FirstError, row.Error)
	}
	if scored.unchecked {
		s.Unchecked++
	}
	if s.Notes == nil {
		s.Notes = map[string]int{}
	}
	for _, note := range scored.Result.Notes {
		s.Notes[note.Code]++
	}
	s.Inspect(row.File)
	return nil
}

// Models returns each model's means, in order of first appearance. They have no intervals.
func (s *Summary) Models() []Standing { return s.models.standings() }
