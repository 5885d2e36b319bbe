package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A charsMap is SentencePiece's precompiled normalisation: a Darts double-array
// trie from characters to offsets in a list of replacements. Nil changes nothing.
type charsMap struct {
	trie         []byte // little-endian 32-bit units
	replacements string // each ends in a zero byte
}

func parseCharsMap(data []byte) (*charsMap, error) {
	if len(data) == 0 {
		return nil, nil
	}
	if len(data) >= 4 {
		size, rest := uint64(binary.LittleEndian.Uint32(data)), data[4:]
		if size <= uint64(len(rest)) && utf8.Valid(rest[size:]) {
			return &charsMap{rest[:size], string(rest[size:])}, nil
		}
	}
	return nil, errors.New("precompiled_charsmap is damaged")
}

func firstGrapheme(s string) string {
	if len(s) > 1 && s[0] != '\r' && s[0]|s[1] < utf8.RuneSelf { // in ASCII, only CR and LF join
		return s[:1]
	}
	grapheme, _, _, _ := uniseg.FirstGraphemeClusterInString(s, -1)
	return grapheme
}

// normalize follows Hugging Face where it departs from SentencePiece: a short
// grapheme is replaced whole, by the rule for its shortest prefix that has one.
func (c *charsMap) normalize(text string) string {
	if c == nil {
		return text
	}
	const short = 5
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		grapheme := firstGrapheme(text)
		text = text[len(grapheme):]
		if len(grapheme) <= short {
			if replacement, ok := c.find(grapheme); ok {
				out.WriteString(replacement)
				continue
			}
		}
		for _, r := range grapheme {
			if replacement, ok := c.find(string(r)); ok {
				out.WriteString(replacement)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

// find returns the replacement for the shortest prefix of key that has one.
func (c *charsMap) find(key string) (string, bool) {
	const isValue, hasLeaf, farOffset = 1 << 31, 1 << 8, 1 << 9
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & farOffset >> 6) }

	node := offset(c.unit(0))
	for _, b := range []byte(key) {
		node ^= uint32(b)
		unit := c.unit(node)
		if b == 0 || unit&(isValue|0xFF) != uint32(b) {
			break
		}
		node ^= offset(unit)
		if unit&hasLeaf != 0 {
			start := min(int(c.unit(node)&^isValue), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// unit is 0, which matches no byte, where a damaged trie points outside itself.
func (c *charsMap) unit(i uint32) uint32 {
	if uint64(i) >= uint64(len(c.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.trie[4*i:])
}
