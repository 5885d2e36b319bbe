// Package tokenizer turns text into the ids that Hugging Face's AutoTokenizer
// gives for a BERT (WordPiece) or XLM-R (Unigram) model folder.
package tokenizer

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	scheme scheme
	// Added tokens, such as a typed [SEP], are found before the scheme splits
	// the text: some in the text as typed, the others once it is normalised.
	typed, normalized addedTokens
	before, after     []int32
	roundPair         [3][]int32 // before, between and after the texts of a pair
	typesSecond       bool       // the second text of a pair has a token type of its own
	size, maxLength   int
}

// A scheme is one family's way from text to ids.
type scheme interface {
	normalize(text string) string
	appendIDs(ids []int32, normalized string) []int32
	// spelling returns the normalised text that an id stands for, or "" for the unknown token.
	spelling(id int32) string
}

// Pieces returns the ids of text, without the tokens that [Tokenizer.Wrap]
// adds. Unless limit is negative it stops after that many, and reports whether
// there were more. Bytes that are not UTF-8 count as U+FFFD.
func (t *Tokenizer) Pieces(text string, limit int) (ids []int32, cut bool) {
	for text != "" {
		n := t.nextStop(text)
		ids = t.typed.appendIDs(ids, strings.ToValidUTF8(text[:n], "\uFFFD"), t.appendOrdinary)
		if limit >= 0 && len(ids) > limit {
			return ids[:limit], true
		}
		text = text[n:]
	}
	return ids, false
}

func (t *Tokenizer) appendOrdinary(ids []int32, text string) []int32 {
	return t.normalized.appendIDs(ids, t.scheme.normalize(text), t.scheme.appendIDs)
}

// nextStop finds a place, some way into text, where a break changes no id: a
// space after an ASCII character, which no word or grapheme reaches across.
func (t *Tokenizer) nextStop(text string) int {
	const stride = 512
	if !t.typed.spansWords && !t.normalized.spansWords {
		for i := stride; i < len(text); i++ {
			if text[i] == ' ' && text[i-1] < utf8.RuneSelf {
				return i
			}
		}
	}
	return len(text)
}

// Wrap returns a copy of pieces between the tokens that open and close a
// sequence: [CLS] and [SEP], or <s> and </s>.
func (t *Tokenizer) Wrap(pieces []int32) []int32 {
	return slices.Concat(t.before, pieces, t.after)
}

// Size is the highest id plus one.
func (t *Tokenizer) Size() int { return t.size }

// MaxLength is the folder's model_max_length, which counts the tokens of
// [Tokenizer.Wrap]. It is math.MaxInt32 where the folder sets no limit.
func (t *Tokenizer) MaxLength() int { return t.maxLength }

// LowerCased returns a tokenizer that first lower-cases all but typed special
// tokens, as do_lower_case in sentence_bert_config.json asks.
func (t *Tokenizer) LowerCased() *Tokenizer {
	lower := *t
	lower.scheme, lower.normalized = lowerCased{t.scheme}, addedTokens{}
	for _, added := range slices.Concat(t.normalized.byFirstByte[:]...) {
		lower.normalized.add(toLower(added.text), added.id)
	}
	return &lower
}

type lowerCased struct{ scheme }

func (l lowerCased) normalize(text string) string { return l.scheme.normalize(toLower(text)) }

// toLower minds İ, the one letter whose lower case is two characters.
func toLower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }
