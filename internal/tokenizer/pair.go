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
	before, between, after := t.roundPair[0], t.roundPair[1], t.roundPair[2]
	room := max(limit-len(before)-len(between)-len(after), 0)
	shorter, longer := &first, &second
	if len(first) > len(second) {
		shorter, longer = longer, shorter
	}
	*shorter = (*shorter)[:min(len(*shorter), room/2)]
	*longer = (*longer)[:min(len(*longer), room-len(*shorter))]

	p := Pair{IDs: slices.Concat(before, first, between, second, after)}
	p.First = Range{len(before), len(before) + len(first)}
	p.Second = Range{p.First.End + len(between), len(p.IDs) - len(after)}
	if t.typesSecond {
		p.SecondType = p.Second.Start
	}
	return p
}
