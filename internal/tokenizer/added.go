package tokenizer

import (
	"slices"
	"strings"
)

// addedTokens are whole strings with an id of their own, wherever they stand.
type addedTokens struct {
	byFirstByte [256][]addedToken // longest first
	spansWords  bool
}

type addedToken struct {
	text string
	id   int32
}

func (a *addedTokens) add(text string, id int32) {
	if text == "" {
		return
	}
	rivals := a.byFirstByte[text[0]]
	at, _ := slices.BinarySearchFunc(rivals, len(text), func(t addedToken, n int) int { return n - len(t.text) })
	a.byFirstByte[text[0]] = slices.Insert(rivals, at, addedToken{text, id})
	a.spansWords = a.spansWords || strings.Contains(text, " ")
}

// appendIDs appends the added tokens of text, leftmost and longest first, and
// leaves what lies between them to ordinary.
func (a *addedTokens) appendIDs(ids []int32, text string, ordinary func([]int32, string) []int32) []int32 {
	done := 0
	for i := 0; i < len(text); i++ {
		for _, token := range a.byFirstByte[text[i]] {
			if strings.HasPrefix(text[i:], token.text) {
				ids = append(ordinary(ids, text[done:i]), token.id)
				done = i + len(token.text)
				i = done - 1
				break
			}
		}
	}
	return ordinary(ids, text[done:])
}
