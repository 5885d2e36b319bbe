package tokenizer

import "slices"

// A Pair is two texts in one sequence.
type Pair struct {
	IDs []int32
	// First and Second say where the pieces of each text lie in IDs.
	First, Second Range
	// SecondType is the index of the first token of the second type, or 0 if the tokenizer has only one.
	SecondType int
}

// A Range runs from Start to just before End.
type Range struct{ Start, End int }

// Join makes one sequence of at most limit tokens from the pieces of two texts. It cuts their
// ends as Hugging Face's "longest_first" does: the longer one gives way until they are even.
func (t *Tokenizer) Join(first, second []int32, limit int) Pair {
	room := max(limit-len(t.before)-len(t.between)-len(t.after), 0)
	shorter, longer := &first, &second
	if len(first) > len(second) {
		shorter, longer = longer, shorter
	}
	*shorter = (*shorter)[:min(len(*shorter), room/2)]
	*longer = (*longer)[:min(len(*longer), room-len(*shorter))]

	p := Pair{IDs: slices.Concat(t.before, first, t.between, second, t.after)}
	p.First = Range{len(t.before), len(t.before) + len(first)}
	p.Second = Range{p.First.End + len(t.between), len(p.IDs) - len(t.after)}
	if t.typesSecond {
		p.SecondType = p.Second.Start
	}
	return p
}
