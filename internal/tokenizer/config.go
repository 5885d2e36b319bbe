package tokenizer

import (
	"encoding/json"
	"strings"
)

// config is tokenizer_config.json.
type config struct {
	Class          string        `json:"tokenizer_class"`
	MaxLength      float64       `json:"model_max_length"` // 1e30 stands for no limit
	TruncationSide string        `json:"truncation_side"`
	LowerCase      bool          `json:"do_lower_case"`
	StripAccents   *bool         `json:"strip_accents"`
	Chinese        bool          `json:"tokenize_chinese_chars"`
	AddPrefixSpace bool          `json:"add_prefix_space"`
	SplitSpecial   bool          `json:"split_special_tokens"`
	AddedTokens    map[int]token `json:"added_tokens_decoder"`
	specialTokens
}

// specialTokens is special_tokens_map.json, and a part of the config.
type specialTokens struct {
	BOS        token   `json:"bos_token"`
	EOS        token   `json:"eos_token"`
	Unknown    token   `json:"unk_token"`
	Separator  token   `json:"sep_token"`
	Padding    token   `json:"pad_token"`
	CLS        token   `json:"cls_token"`
	Mask       token   `json:"mask_token"`
	Additional []token `json:"additional_special_tokens"`
}

func (s specialTokens) all() []token {
	return append([]token{s.BOS, s.EOS, s.Unknown, s.Separator, s.Padding, s.CLS, s.Mask}, s.Additional...)
}

// defaultConfig is what transformers assumes for the family of a vocabulary.
func defaultConfig(d *definition) config {
	special := func(text string) token { return token{Content: text, Special: true} }
	c := config{LowerCase: true, Chinese: true, AddPrefixSpace: true}
	if d.scores == nil {
		c.Unknown, c.Padding, c.Mask = special("[UNK]"), special("[PAD]"), special("[MASK]")
		c.CLS, c.Separator = special("[CLS]"), special("[SEP]")
	} else {
		c.Unknown, c.Padding, c.Mask = special("<unk>"), special("<pad>"), special("<mask>")
		c.BOS, c.EOS = special("<s>"), special("</s>")
	}
	return c
}

func (c config) class() string { return strings.TrimSuffix(c.Class, "Fast") }

// A token is an added token as a file describes it. Its lstrip and rstrip are
// not read: they drop spaces that both schemes drop anyway.
type token struct {
	ID         int
	Content    string
	Special    bool
	Normalized bool
	SingleWord bool `json:"single_word"`
}

// UnmarshalJSON reads an object, or the bare string of a special token.
func (t *token) UnmarshalJSON(data []byte) error {
	type fields token
	if data[0] == '{' {
		*t = token{}
		return json.Unmarshal(data, (*fields)(t))
	}
	*t = token{Special: true}
	return json.Unmarshal(data, &t.Content)
}
