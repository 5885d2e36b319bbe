package check

import (
	"math"
	"slices"

	"gattina/internal/italian"
)

// numbers finds the headline's amounts that the article does not support.
func (p *pair) numbers() (faults []fault) {
	claims := italian.Amounts(p.head.text, p.head.tokens)
	figures := italian.Amounts(p.body.text, p.body.tokens)
	for _, c := range claims[:min(len(claims), maxSearches)] {
		if c.Weak || c.Bound == italian.Several || slices.ContainsFunc(figures, func(f italian.Amount) bool { return math.Abs(f.Base()-c.Base()) <= c.Step*c.Size/2 }) {
			continue
		}
		at := extent{c.Start, c.End}
		f := fault{Number, at, p.closest(c.First), numberAbsent, []any{p.head.slice(at)}}
		if i := slices.IndexFunc(figures, func(f italian.Amount) bool { return !f.Weak && f.Unit == c.Unit && f.Noun == c.Noun }); i >= 0 {
			f = fault{Number, at, p.sentence(figures[i].First), numberDiffers, []any{p.body.text[figures[i].Start:figures[i].End], p.head.slice(at)}}
		}
		faults = append(faults, f)
	}
	return faults
}
