package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode"
)

// A definition is the content of tokenizer.json, or as much of it as vocab.txt gives.
type definition struct {
	AddedTokens   []token `json:"added_tokens"`
	Normalizer    stage
	PreTokenizer  stage `json:"pre_tokenizer"`
	PostProcessor struct {
		Type          string
		Single, Pair  []templatePart
		SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
	} `json:"post_processor"`
	Model struct {
		Type         string
		Merges       json.RawMessage
		UnkToken     string `json:"unk_token"`
		UnkID        int32  `json:"unk_id"`
		Continuation string `json:"continuing_subword_prefix"`
		LongestWord  int    `json:"max_input_chars_per_word"`
		ByteFallback bool   `json:"byte_fallback"`
	}

	vocabulary vocabulary
	scores     []float64 // of a Unigram vocabulary, else nil
}

// A stage is a normaliser or a pre-tokeniser, or a sequence of them.
type stage struct {
	Type                       string
	Normalizers, Pretokenizers []stage

	CleanText    bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool

	CharsMap       []byte `json:"precompiled_charsmap"`
	Replacement    string
	AddPrefixSpace *bool  `json:"add_prefix_space"`
	PrependScheme  string `json:"prepend_scheme"`
	Split          *bool
}

// flat lists the stages that do the work, in order.
func (s stage) flat() (stages []stage) {
	if s.Type != "Sequence" && s.Type != "" {
		return []stage{s}
	}
	for _, inner := range slices.Concat(s.Normalizers, s.Pretokenizers) {
		stages = append(stages, inner.flat()...)
	}
	return stages
}

// parseLines reads vocab.txt, where a piece's id is its line.
func (d *definition) parseLines(data []byte) error {
	for line := range bytes.Lines(data) {
		d.vocabulary.add(bytes.TrimRightFunc(line, unicode.IsSpace), int32(len(d.vocabulary.entries)))
	}
	return nil
}

// parseJSON reads tokenizer.json. The vocabulary is nearly all of the file, and
// encoding/json would spend most of a cold start on it, so it gets only the rest.
func (d *definition) parseJSON(data []byte) error {
	start, err := seek(data, "model", "vocab")
	if err != nil {
		return err
	}
	s := scanner{rest: data[start:]}
	s.expect(':')
	if s.accept('[') {
		d.scanScored(&s)
	} else {
		d.scanNumbered(&s)
	}
	if s.failed {
		return fmt.Errorf("the vocabulary is damaged near byte %d", len(data)-len(s.rest))
	}
	return json.Unmarshal(slices.Concat(data[:start], []byte(":0"), s.rest), d)
}

// scanScored reads Unigram's [["piece", score], ...], after its first bracket.
func (d *definition) scanScored(s *scanner) {
	n := bytes.Count(s.rest, []byte("["))
	d.vocabulary.entries, d.scores = make([]entry, 0, n), make([]float64, 0, n)
	for more := true; more; more = s.accept(',') {
		s.expect('[')
		d.vocabulary.add(s.text(), int32(len(d.scores)))
		s.expect(',')
		d.scores = append(d.scores, s.number())
		s.expect(']')
	}
	s.expect(']')
}

// scanNumbered reads WordPiece's {"piece": id, ...}.
func (d *definition) scanNumbered(s *scanner) {
	s.expect('{')
	for more := true; more; more = s.accept(',') {
		piece := s.text()
		s.expect(':')
		id := s.number()
		s.require(0 <= id && id < math.MaxInt32)
		d.vocabulary.add(piece, int32(id))
	}
	s.expect('}')
}

// seek returns the offset just after the last key of a path through nested objects.
func seek(data []byte, path ...string) (int, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	for _, want := range path {
		if open, _ := decoder.Token(); open != json.Delim('{') {
			return 0, errors.New("not a tokenizer in JSON")
		}
		for key, _ := decoder.Token(); key != want; key, _ = decoder.Token() {
			if _, isKey := key.(string); !isKey || decoder.Decode(new(json.RawMessage)) != nil {
				return 0, fmt.Errorf("damaged, or without %q", want)
			}
		}
	}
	return int(decoder.InputOffset()), nil
}

// A scanner reads JSON values. Once it has failed, it accepts nothing.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

func (s *scanner) expect(c byte) { s.require(s.accept(c)) }

func (s *scanner) accept(c byte) bool {
	s.skipSpace()
	if s.failed || len(s.rest) == 0 || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) skipSpace() {
	for len(s.rest) > 0 && s.rest[0] <= ' ' {
		s.rest = s.rest[1:]
	}
}

func (s *scanner) text() []byte {
	s.skipSpace()
	quoted, escaped := s.rest, false
	s.expect('"')
	for i := 1; i < len(quoted) && !s.failed; i++ {
		switch quoted[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			s.rest = quoted[i+1:]
			if !escaped {
				return quoted[1:i]
			}
			var text string
			s.require(json.Unmarshal(quoted[:i+1], &text) == nil)
			return []byte(text)
		}
	}
	s.failed = true
	return nil
}

func (s *scanner) number() float64 {
	s.skipSpace()
	n := 0
	for n < len(s.rest) && ('-' <= s.rest[n] && s.rest[n] <= '9' || s.rest[n] == '+' || s.rest[n]|' ' == 'e') {
		n++
	}
	value, err := strconv.ParseFloat(string(s.rest[:n]), 64)
	s.require(err == nil)
	s.rest = s.rest[n:]
	return value
}

// A templatePart is a special token, or else the place of a text.
type templatePart struct {
	SpecialToken *struct{ ID string }
	Sequence     *struct {
		Type int `json:"type_id"`
	}
}
