package tokenizer

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// wordMark stands for the space before a word.
const wordMark = "▁"

// unigram is SentencePiece's scheme: each word is split into the pieces whose
// log-probabilities have the highest sum (Kudo, 2018).
type unigram struct {
	*charsMap
	vocabulary   *vocabulary
	scores       []float64 // by id
	unknown      int32
	unknownScore float64
	markWords    bool
}

// A step is the last piece of the best split of a word's first bytes.
type step struct {
	score      float64
	length, id int32
}

func (u *unigram) appendIDs(ids []int32, text string) []int32 {
	word := make([]byte, 0, 64)
	for field := range strings.FieldsSeq(text) {
		field, marked := strings.CutPrefix(field, wordMark)
		marked = marked || u.markWords
		for part := range strings.SplitSeq(field, wordMark) {
			word = word[:0]
			if marked {
				word = append(word, wordMark...)
			}
			word = append(word, part...)
			ids, marked = u.appendWord(ids, word), true
		}
	}
	return ids
}

func (u *unigram) spelling(id int32) string {
	if id == u.unknown {
		return ""
	}
	return strings.TrimPrefix(u.vocabulary.piece(id), wordMark)
}

// appendWord finds the best split with Viterbi's algorithm.
func (u *unigram) appendWord(ids []int32, word []byte) []int32 {
	best := append(make([]step, 0, 64), make([]step, len(word)+1)...)
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; best[end].length == 0 || score > best[end].score {
			best[end] = step{score, int32(end - start), id}
		}
	}
	for start := 0; start < len(word); start = nextCharacter(word, start) {
		for end, n := start, 0; end < len(word) && n < u.vocabulary.longest; n++ {
			end = nextCharacter(word, end)
			if id, ok := u.vocabulary.find(word[start:end]); ok {
				offer(start, end, id, u.scores[id])
			} else if n == 0 {
				offer(start, end, u.unknown, u.unknownScore)
			}
		}
	}

	first := len(ids)
	for end := len(word); end > 0; end -= int(best[end].length) {
		// A run of unknown characters is one token.
		if id := best[end].id; id != u.unknown || len(ids) == first || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}

func nextCharacter(text []byte, at int) int {
	_, size := utf8.DecodeRune(text[at:])
	return at + size
}
